"""Gets the diffs out of whatever they came in: a file, a folder, gzip, a mail or an mbox."""

import gzip
import io
import mailbox
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import matches

MOST_MEGABYTES = 20
STANDARD_INPUT = Path("-")

_PATCH_NAMES = ("*.patch", "*.diff", "*.patch.*", "*.diff.*")
_MAIL = re.compile(rb"From .*\n[\w-]+:|(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?i:from|mime-version):")
_DIFF = re.compile(rb"^(?:diff -|@@ -\d|--- .*\n\+\+\+ |\*{15}(?: |$))", re.MULTILINE)


@dataclass(frozen=True)
class Diff:
    name: str  # for messages
    text: bytes


class Reader:
    """Counts all that it reads against one limit."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._left = MOST_MEGABYTES * 2**20

    def diffs(self, path: Path) -> Iterator[Diff]:
        if path.name == "series" or path.is_dir():
            for member in self._series(path):
                yield from self._in_file(member)
        else:
            yield from self._in_file(path)

    def _series(self, path: Path) -> list[Path]:
        listing = path / "series" if path.is_dir() else path
        if listing.is_file():
            lines = self._read(listing).decode(errors="replace").splitlines()
            names = [line.partition("#")[0].strip().partition(" -p")[0] for line in lines]
            members = [listing.parent / name for name in names if name]
        else:
            members = sorted(
                it
                for it in path.glob("*")
                if matches(it.name, (*_PATCH_NAMES, "*.eml")) and "cover-letter" not in it.name
            )
        if not members:
            raise InputError(f"{path} has no patches")
        return members

    def _take(self, stream: io.BufferedIOBase, name: str) -> bytes:
        data = stream.read(self._left + 1)
        self._left -= len(data)
        if self._left < 0:
            raise InputError(f"{name} is too large: the limit is {MOST_MEGABYTES} MB, unpacked")
        return data

    def _read(self, path: Path) -> bytes:
        try:
            if path == STANDARD_INPUT:
                return self._take(
                    io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False)), "-"
                )
            with path.open("rb") as file:
                return self._take(file, str(path))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error

    def _plain(self, data: bytes, name: str) -> bytes:
        if data.startswith(b"\x1f\x8b"):
            try:
                data = self._take(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(f"{name} is a damaged gzip file: {error}") from error
        return b"".join(line + b"\n" for line in data.splitlines())

    def _in_file(self, path: Path) -> list[Diff]:
        name = "standard input" if path == STANDARD_INPUT else str(path)
        found = list(self._in_text(self._plain(self._read(path), name), name))
        if not found:
            raise InputError(f"{name} is empty, or has no diff in it")
        return found

    def _in_text(self, text: bytes, name: str) -> Iterator[Diff]:
        if not _MAIL.match(text):
            yield from [Diff(name, text)] if _DIFF.search(text) else []
            return
        file = self._scratch / "mbox"
        file.write_bytes(text if text.startswith(b"From ") else b"From -\n" + text)
        box = mailbox.mbox(file)
        messages = list(box)
        box.close()
        number = 0
        for message in messages:
            number += "From" in message  # or it is the rest of a text with a line that starts so
            yield from self._in_mail(message, f"{name}, mail {number}" if messages[1:] else name)

    def _in_mail(self, message: Message, name: str) -> list[Diff]:
        """Attachments, if any has a diff, since the body may then quote one."""
        attached: list[Diff] = []
        inline: list[Diff] = []
        parts = [it for it in message.walk() if it.get_content_type() != "text/html"]
        names = [it.get_filename() or "" for it in parts]
        if all(re.search(r"\d{4}-", it) for it in names if it):  # a series, attached in any order
            parts.sort(key=lambda part: part.get_filename() or "")
        for part in parts:
            if not isinstance(data := part.get_payload(decode=True), bytes):
                continue
            file = part.get_filename()
            text = self._plain(data, file or name)
            if part.get_param("format") == "flowed":
                text = re.sub(rb"(?m)^ ", b"", text)
            if not file:
                inline += [Diff(name, text)] if _DIFF.search(text) else []
            elif own := list(self._in_text(text, f"{name}, {file}")):
                attached += own
            elif matches(file, _PATCH_NAMES) and "cover-letter" not in file:
                raise InputError(f"{name}: the attachment {file} has no diff that can be read")
        return attached or inline
