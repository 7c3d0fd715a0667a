"""Finds where hunks begin and end, to see what git and patch would pass over in silence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from lockproof.core.errors import InputError
from lockproof.patching.notes import listed

_LINE_STARTS = (b" ", b"\t", b"+", b"-", b"\\", b"@@ ", b"diff ", b"Index: ", b"Only in ")
_HUNK = re.compile(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_CONTEXT_HALF = re.compile(rb"--- (\d{1,9})(?:,(\d{1,9}))? ----")
_HEADING = rb"@@+ -\d+(?:,\d+)? [-+]\d+|\*\*\* \d+(?:,\d+)? \*\*\*\*|diff --git "
_NORMAL = rb"\d+(?:,\d+)?[acd]\d+(?:,\d+)?\n[<>]"
_DIFF = re.compile(
    rb"(?m)^(?:(?:[ \t]|\xc2\xa0|\x1b\[[\d;]*m)*(?:%s)|@@ -\d|diff --c|--- .*\n\+\+\+ |%s"
    rb"|Binary files .* differ$)" % (_HEADING, _NORMAL)
)
_UNREAD = {
    rb"\x1b\[[\d;]*m(?:%s)" % _HEADING: "it is in colour: make it again with --color=never",
    rb"@@@+ -\d|diff --c(?:c|ombined) ": "it is the combined diff of a merge",
    _NORMAL: "it is in diff's default format, with no context: make it again with diff -u",
    rb"(?:[ \t]|\xc2\xa0)+(?:%s)" % _HEADING: "it holds a diff that is indented",
    rb"@@ -\d|\*\*\* \d+(?:,\d+)? \*\*\*\*": "corrupt patch: a stray hunk heading",
}
_LACKING = re.compile(
    rb"Only in .*: .*|(?:Binary files|Files?|Symbolic links) .* (differ|while .*)"
)
_CHANGE = re.compile(rb"\+|! |-(?!-+( |$))")
_CODE = re.compile(rb"[-+!](?:\t| {3}| ?#\w|.*[;{}]$)")
_ABSENT = re.compile(rb"/dev/null|.*\s(?:1970-01-01|1969-12-31|Thu Jan  1 [\d:]+ 1970)")
_SUMMARY = re.compile(rb" (\d{1,9}) files? changed(?:, (\d{1,9}) ins[^,]*)?(?:, (\d{1,9}) del.*)?")


@dataclass
class File:
    """One file's part of a diff."""

    start: int  # its first line
    names: tuple[bytes, ...] = ()  # as its two heading lines give them
    is_context: bool = False  # in the format of `diff -c`
    is_new: bool = False
    is_deleted: bool = False
    blobs: tuple[str, ...] = ()  # git's abbreviated hashes of it, before and after
    hunks: int = 0
    changed_lines: int = 0
    growth: int = 0
    bare: list[int] = field(default_factory=list)  # the numbers of its hunks that have no context
    is_blind: bool = False  # one of those only inserts, so that it would fit anywhere


@dataclass(frozen=True)
class Section:
    """A stretch that one tool can apply."""

    text: bytes
    files: list[File]

    @property
    def is_context(self) -> bool:
        return self.files[0].is_context


def has_diff(text: bytes) -> bool:
    """Even one that is damaged, or in a form that will be refused."""
    return _DIFF.search(text) is not None


def quotes_diff(text: bytes) -> bool:
    return re.search(rb"(?m)^ *[>|][>| \t]*(?:%s)" % _HEADING, text) is not None


def headings(text: bytes) -> set[bytes]:
    return set(re.findall(_HEADING + b"|" + _NORMAL, text))


def unwrap(diff: bytes) -> bytes:
    """Rejoins the lines of a diff that an archive wrapped, leaving a space at each break.

    The rest of a line is known by not starting as a diff's line must. So a sound patch is left
    as it is, and a break that this misses leaves a hunk of the wrong length, which is refused.
    """
    is_context = re.search(rb"(?m)^\*{15}.*\n(?:.*\n)?\*\*\* \d", diff)
    starts = (*_LINE_STARTS, b"! ", b"***") if is_context else _LINE_STARTS
    lines: list[bytes] = []
    in_diff = False
    for line in diff.split(b"\n"):
        broken = in_diff and lines[-1].endswith(b" ") and lines[-1] != b" "
        if broken and line and not line.startswith(starts):
            lines[-1] += line
        else:
            lines.append(line)
            in_diff = line.startswith((b"diff ", b"@@ ", b"*** ")) or (in_diff and line != b"-- ")
    return b"\n".join(lines)


def sections(text: bytes, name: str, notes: list[str]) -> Iterator[Section]:
    scan = _Scan(text.removesuffix(b"\n").split(b"\n"))
    notes += scan.remarks(name)
    groups = [list(files) for _, files in groupby(scan.files, lambda it: it.is_context)]
    if not groups:
        raise InputError("it has no hunk that can be read")
    starts = [0, *(files[0].start for files in groups[1:]), len(scan.lines)]
    for files, start, end in zip(groups, starts, starts[1:], strict=False):
        yield Section(b"".join(line + b"\n" for line in scan.lines[start:end]), files)


def _shown(line: bytes) -> str:
    return " ".join(line.decode(errors="replace").split())[:80]


class _Scan:
    def __init__(self, lines: list[bytes]) -> None:
        self.lines = lines
        self.files: list[File] = []
        self._at = 0
        self._in_header = False  # of git's, which the two lines with the names may follow
        self._past_hunk = False  # and not yet at a signature
        self._in_interdiff = False
        self._strays: list[bytes] = []
        self._lacking: list[bytes] = []
        self._promised: list[tuple[int, int]] = []  # files and lines, by each summary
        while self._at < len(lines):
            if not (self._header() or self._hunk()):
                self._prose()

    def _line(self, ahead: int = 0) -> bytes:
        return self.lines[self._at + ahead] if self._at + ahead < len(self.lines) else b""

    def _header(self) -> bool:
        line, second = self._line(), self._line(1)
        is_context = line[:4] == b"*** " and second[:4] == b"--- " and self._line(2)[:9] == b"*" * 9
        if line.startswith(b"diff --git "):
            self.files.append(File(self._at))
            self._in_header, self._past_hunk, self._in_interdiff = True, False, False
        elif is_context or (line[:4] == b"--- " and second[:4] == b"+++ "):
            if not self._in_header:
                self.files.append(File(self._at))
            file = self.files[-1]
            file.names, file.is_context = (line[4:], second[4:]), is_context
            file.is_new, file.is_deleted = (bool(_ABSENT.match(it)) for it in file.names)
            self._in_header = self._past_hunk = self._in_interdiff = False
            self._at += 1
        elif self._in_header and (blobs := re.match(rb"index (\w+)\.\.(\w+)", line)):
            self.files[-1].blobs = tuple(it.decode() for it in blobs.groups())
        elif self._in_header and re.match(rb"(new|old|deleted|rename|copy|\w*similarity) ", line):
            self.files[-1].is_new |= line.startswith(b"new file")
        else:
            self._in_header = False
            return False
        self._at += 1
        return True

    def _hunk(self) -> bool:
        if not self.files or not self.files[-1].names:
            return False
        file = self.files[-1]
        if file.is_context and self._line().startswith(b"*" * 15):
            marks = self._context_hunk()
        elif not file.is_context and (heading := _HUNK.match(self._line())):
            marks = self._unified_hunk(heading, file)
        else:
            return False
        file.hunks += 1
        file.changed_lines += sum(mark in b"+-!" for mark in marks)
        if b" " not in marks and not (file.is_new or file.is_deleted):
            file.bare.append(file.hunks)
            file.is_blind |= set(marks) == {b"+"}
        self._past_hunk = True
        self._require_end(marks)
        return True

    def _marks(self) -> Iterator[bytes]:
        """How each further line starts. A mailer may strip the space from an empty one."""
        while self._at < len(self.lines):
            self._at += 1
            if (mark := self.lines[self._at - 1][:1]) != b"\\":
                yield mark.strip() or b" "
        raise InputError("corrupt patch: it ends in the middle of a hunk")

    def _unified_hunk(self, heading: re.Match[bytes], file: File) -> list[bytes]:
        old_start, old, new_start, new = (int(it or 1) for it in heading.groups())
        # A side with no lines gives the number of the line before, yet git starts to look there.
        old_start, new_start = old_start + (not old), new_start + (not new)
        if not (old and new) and min(old_start, new_start) > 1:
            self.lines[self._at] = b"@@ -%d,%d +%d,%d @@" % (old_start, old, new_start, new)
        agree = old_start + file.growth == new_start  # git goes by the second alone
        file.growth += new - old
        self._at += 1
        marks, following = [], self._marks()
        while old > 0 or new > 0:
            marks.append(mark := next(following))
            old, new = old - (mark != b"+"), new - (mark != b"-")
            if mark not in b" +-" or min(old, new) < 0:
                raise InputError(f"corrupt patch at line {self._at}: {_shown(self._line(-1))}")
        if b" " not in marks and not agree:
            raise InputError(f"{_shown(heading[0])} has no context, and its numbers disagree")
        return marks

    def _context_hunk(self) -> list[bytes]:
        self._at += 2
        marks, following = [], self._marks()
        while not (half := _CONTEXT_HALF.match(self._line())):
            marks.append(next(following))
        self._at += 1
        if not marks or b"!" in marks or self._second_half_is_given(half):
            count = int(half[2] or half[1]) - int(half[1]) + 1
            marks += [next(following) for _ in range(count)]
        return marks

    def _second_half_is_given(self, half: re.Match[bytes]) -> bool:
        """It is left out if it adds nothing."""
        ahead = range(min(int(half[2] or half[1]) - int(half[1]) + 1, len(self.lines)))
        first = next((it for it in map(self._line, ahead) if it[:2].strip()), b"")
        return first.startswith(b"+")

    def _require_end(self, marks: list[bytes]) -> None:
        """The tools take for prose whatever follows the lines that a hunk's heading counts."""
        ahead = 0
        while self._line(ahead).startswith((b" ", b"\t", b"\\")):
            ahead += 1
        if _CHANGE.match(self._line(ahead)):
            raise InputError(f"a hunk runs on past its length, at {_shown(self._line(ahead))}")
        known = rb"$|[-\\]|@@ |\*\*\*|diff |Index: |===|___|```|From |commit |Common sub"
        line = self._line()
        if marks[-1:] == [b"+"] and not (re.match(known, line) or _LACKING.fullmatch(line)):
            raise InputError(
                f"a hunk's last line may be wrapped, as it is followed by {_shown(line)}"
            )

    def _prose(self) -> None:
        line = self._line()
        self._in_interdiff |= line.startswith((b"Interdiff", b"Range-diff"))
        self._past_hunk &= line != b"-- " and not line.startswith((b"From ", b"commit "))
        for pattern, cause in _UNREAD.items():
            if re.match(pattern, line + b"\n" + self._line(1)) and not self._in_interdiff:
                raise InputError(f"{cause} (line {self._at + 1})")
        if self._past_hunk and _CODE.match(line) and not re.match(rb"- \w", line):  # a list item
            raise InputError(f"a changed line is outside every hunk: {_shown(line)}")
        if _CODE.match(line) or (self._past_hunk and _CHANGE.match(line)):
            self._strays.append(line)
        elif _LACKING.fullmatch(line):
            self._lacking.append(line)
        elif summary := _SUMMARY.fullmatch(line):
            files, added, removed = (int(it or 0) for it in summary.groups())
            self._promised.append((files, added + removed))
        self._at += 1

    def remarks(self, name: str) -> Iterator[str]:
        if self._strays:
            first = _shown(self._strays[0])
            yield f"Lines of {name} that are in no hunk were taken for prose, such as '{first}'."
        if self._lacking:
            # Such a line gives the folder that was compared, which may be a local path.
            ends = (re.split(rb"/|: ", it.removesuffix(b" differ"))[-1] for it in self._lacking)
            files = list(map(_shown, ends))
            yield f"The diff in {name} names files whose changes it does not hold: {listed(files)}."
        files_held, lines_held = len(self.files), sum(it.changed_lines for it in self.files)
        if any(files > files_held or lines > lines_held for files, lines in self._promised):
            if not {b"-- ", b"--"} & set(self.lines[self.files[-1].start if self.files else 0 :]):
                raise InputError("it seems cut short: its summary counts more changes than it has")
            yield f"The summary in {name} counts more changes than its diff has."
