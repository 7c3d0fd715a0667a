"""Reads files, and undoes compression and archives, all against one limit on size."""

import bz2
import gzip
import io
import lzma
import re
import stat
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from lockproof.core.errors import InputError

MOST_MEGABYTES = 20
MOST_FILES = 2000
STANDARD_INPUT = Path("-")

_Stream = IO[bytes] | io.BufferedIOBase
_COMPRESSED: dict[str, tuple[bytes, Callable[[io.BytesIO], _Stream]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
}
_UNREAD = {
    "a 7z archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "compressed with zstd": rb"\x28\xb5\x2f\xfd",
    "compressed with lz4": rb"\x04\x22\x4d\x18",
    "compressed with lzip or lzma": rb"LZIP|\x5d\0\0",
    "compressed with compress": rb"\x1f\x9d",
    "a git bundle": rb"# v\d git bundle",
    "in Outlook's own format": rb"\x78\x9f\x3e\x22",
    "encrypted": rb"\s*-----BEGIN PGP MESSAGE",
}
# zipfile raises RuntimeError for a password, or a method that it lacks.
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)


def is_archive(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") or data[257:263] in (b"ustar\0", b"ustar ")


class Unpacker:
    def __init__(self) -> None:
        self._bytes_left = MOST_MEGABYTES * 2**20
        self._files_left = MOST_FILES

    def count(self, name: str) -> None:
        self._files_left -= 1
        if self._files_left < 0:
            raise InputError(f"{name} is one too many: the limit is {MOST_FILES} files and mails")

    def _take(self, stream: _Stream, name: str) -> bytes:
        data = stream.read(self._bytes_left + 1)
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise InputError(f"{name} is too large: the limit is {MOST_MEGABYTES} MB, unpacked")
        return data

    def read(self, path: Path) -> bytes:
        try:
            if path == STANDARD_INPUT:
                return self._take(sys.stdin.buffer, "standard input")
            with path.open("rb") as file:
                return self._take(file, str(path))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error

    def expanded(self, data: bytes, name: str) -> bytes:
        for kind, (magic, opened) in _COMPRESSED.items():
            if re.match(magic, data):
                self.count(name)
                try:
                    data = self._take(opened(io.BytesIO(data)), name)
                except _DAMAGE as error:
                    raise InputError(f"{name} is a damaged {kind} file: {error}") from error
                return self.expanded(data, name)
        for what, magic in _UNREAD.items():
            if re.match(magic, data):
                raise InputError(f"{name} is {what}, which is not read: give the patches in it")
        return data

    def members(self, data: bytes, name: str) -> dict[str, bytes]:
        """An archive's files. They stay in memory, so their names can do no harm."""
        files: dict[str, bytes] = {}
        try:
            for member, stream in _zipped(data) if data.startswith(b"PK\3\4") else _tarred(data):
                own = "/".join(it for it in member.split("/") if it not in ("", "."))
                if stream is None or own in files:
                    raise InputError(f"{name} holds {member} twice, or not as a plain file")
                self.count(name)
                files[own] = self._take(stream, name)
        except (*_DAMAGE, zipfile.BadZipFile, tarfile.TarError) as error:
            raise InputError(f"{name} is an archive that cannot be read: {error}") from error
        return files


def _zipped(data: bytes) -> Iterator[tuple[str, _Stream | None]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for it in archive.infolist():
            if not it.is_dir():
                yield (
                    it.filename,
                    None if stat.S_ISLNK(it.external_attr >> 16) else archive.open(it),
                )


def _tarred(data: bytes) -> Iterator[tuple[str, _Stream | None]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for it in archive:
            if not it.isdir():
                yield it.name, archive.extractfile(it) if it.isfile() else None
        # tarfile stops in silence at a heading that is damaged or missing.
        if set(data[archive.offset :]) != {0}:
            raise tarfile.ReadError("it is cut short, or damaged")
