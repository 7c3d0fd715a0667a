"""Where the suite's files are, and where lockproof may write."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from lockproof.core.errors import InputError

SUITE_FOLDERS = ("specs", "models", "c_ref", "harness", "proofs")


def suite_root() -> Path:
    """The folder that holds specs/: inside the package once installed, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "data" if (package / "data").is_dir() else package.parent


def cache_folder(name: str) -> Path:
    folder = platformdirs.user_cache_path("lockproof").resolve() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def scratch_folder(keep: bool = False) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(dir=cache_folder("runs"), prefix="run-"))
    try:
        yield folder
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)


def read_text(path: Path) -> str:
    """Whatever its bytes, so that write_files gives them back."""
    return path.read_bytes().decode(errors="surrogateescape")


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for parent in {(folder / name).parent for name in files}:
        parent.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))


def read_suite(root: Path) -> dict[str, str]:
    """Every file that a tool might be given."""
    return {
        f"{top}{folder.removeprefix(str(root / top))}/{name}": read_text(Path(folder, name))
        for top in SUITE_FOLDERS
        for folder, _, names in os.walk(root / top)
        for name in names
        if name.endswith((".tla", ".cfg", ".c", ".h", ".ld", "scenarios.toml"))
        and not name.startswith(".")
    }


def existing(files: Mapping[str, str], relative: Path) -> Path:
    if relative.as_posix() not in files:
        raise InputError(f"{relative} does not exist")
    return relative
