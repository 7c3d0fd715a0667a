"""What `doctor` reports."""

import shlex
import shutil

from lockproof.core.errors import ToolMissingError
from lockproof.render import text
from lockproof.system.paths import cache_folder, suite_root
from lockproof.system.toolchain import TOOL_NAMES, Toolchain

REVIEW_PROGRAMS = ("git", "make", "nm", "perl")


def report(toolchain: Toolchain) -> list[str]:
    rows = []
    for name in TOOL_NAMES:
        try:
            tool = toolchain.find(name)
            rows += [(name, "found", tool.version), ("", "", shlex.join(tool.command))]
        except ToolMissingError as error:
            rows.append((name, "missing", str(error)))
    for name in REVIEW_PROGRAMS:
        path = shutil.which(name)
        rows.append((name, "found", path) if path else (name, "missing", "`review` needs it."))
    rows += [("suite", "", str(suite_root())), ("cache", "", str(cache_folder("")))]
    return text.columns(rows)
