"""The little that the runner reads of TLA+ text without SANY."""

import re


def code_of(text: str) -> str:
    """The text with its comments blanked. All else stays where it was. Comments do not nest."""
    pattern = r'("[^"\n]*")|\\\*[^\n]*|\(\*.*?\*\)'
    return re.sub(pattern, lambda m: m[1] or re.sub(r"[^\n]", " ", m[0]), text, flags=re.DOTALL)


def definition_at(code: str, offset: int) -> str | None:
    """The definition, if the last line that starts in the first column starts one."""
    starts = re.findall(r"^\S.*", code[: code.index("\n", offset)], re.MULTILINE)
    heading = re.match(r"(\w+)(\(.*?\))? ==", starts[-1])
    return heading[1] if heading else None
