"""Keeps what takes long to work out, under a digest of all that went into it.

An entry appears whole or not at all, and one that is damaged is as good as absent.
"""

import hashlib
import tempfile
from collections.abc import Iterable
from pathlib import Path

from lockproof.system.paths import cache_folder


def digest(parts: Iterable[str]) -> str:
    total = hashlib.sha256()
    for part in parts:
        encoded = part.encode(errors="surrogateescape")
        total.update(b"%d:" % len(encoded) + encoded)
    return total.hexdigest()


def write_whole(path: Path, data: bytes) -> Path:
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    return Path(file.name).replace(path)


def put(kind: str, key: str, text: str) -> None:
    write_whole(cache_folder(kind) / key, f"{digest([key, text])}\n{text}".encode())


def get(kind: str, key: str) -> str | None:
    try:
        seal, _, text = (cache_folder(kind) / key).read_text("utf-8").partition("\n")
    except (OSError, UnicodeDecodeError):
        return None
    return text if seal == digest([key, text]) else None
