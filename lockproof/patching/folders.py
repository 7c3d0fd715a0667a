"""A folder on disk or in an archive, and the `series` file that may list its patches."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.patching.archives import Unpacker

SERIES = "series"

_OPTION = re.compile(r"\s+(?:(-R|--reverse)|(?:-p ?|--strip=)(\d{1,2}))$")


@dataclass(frozen=True)
class Folder:
    files: list[str]  # at any depth, with slashes
    read: Callable[[str], bytes]

    def inner(self, name: str) -> "Folder":
        files = [it.removeprefix(f"{name}/") for it in self.files if it.startswith(f"{name}/")]
        return Folder(files, lambda file: self.read(f"{name}/{file}"))

    def entries(self) -> list[str]:
        """Its own files and folders, by name, with 2 before 10."""
        names = {it.partition("/")[0] for it in self.files}
        return sorted(names, key=lambda it: (re.sub(r"\d+", lambda n: n[0].zfill(20), it), it))


@dataclass(frozen=True)
class Line:
    file: str
    levels: int | None = None
    reverse: bool = False


def is_bookkeeping(name: str) -> bool:
    """What git, quilt, an editor or macOS leaves beside the patches."""
    return name in (".git", ".hg", ".pc", "__MACOSX") or name[:2] == "._" or name[-1] == "~"


def on_disk(path: Path, unpacker: Unpacker) -> Folder:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    def read(file: str) -> bytes:
        if (path / file).exists() and not (path / file).is_file():
            raise InputError(f"{path / file} is not a plain file")
        return unpacker.read(path.absolute() / file)

    files = []
    for parent, inner, own in os.walk(path, onerror=refuse, followlinks=True):
        unpacker.count(parent)
        for name in [*own, *filter(is_bookkeeping, inner)]:
            unpacker.count(str(Path(parent, name)))
            files.append(Path(parent, name).relative_to(path).as_posix())
        inner[:] = [it for it in inner if not is_bookkeeping(it)]
    return Folder(files, read)


def in_archive(members: dict[str, bytes], name: str) -> Folder:
    def read(file: str) -> bytes:
        if (data := members.get(os.path.normpath(file))) is None:
            raise InputError(f"{name} has no {file}")
        return data

    return Folder(list(members), read)


def series(data: bytes, name: str) -> Iterator[Line]:
    for text in data.decode("utf-8-sig", errors="replace").splitlines():
        line = Line(re.sub(r"(^|\s)#.*", "", text).strip())
        while option := _OPTION.search(line.file):
            line = replace(line, file=line.file[: option.start()])
            line = (
                replace(line, reverse=True) if option[1] else replace(line, levels=int(option[2]))
            )
        if line.file and (re.search(r"^[+-]\S*\s|\s-\S", line.file) or re.search(r"#[+-]\w", text)):
            raise InputError(
                f"{name} has the line '{text.strip()}': only -pN and -R are understood, "
                "and no guards"
            )
        if line.file:
            yield line
