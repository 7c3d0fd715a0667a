"""Where the suite's files are, and where lockproof may write."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from lockproof.errors import InputError

SUITE_FOLDERS = ("specs", "models", "c_ref", "harness", "proofs")


def suite_root() -> Path:
    """The folder that holds specs/: inside the package once installed, else the checkout."""
    package = Path(__file__).resolve().parent
    return package / "suite" if (package / "suite").is_dir() else package.parent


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


def copy_suite(root: Path, target: Path, folders: tuple[str, ...] = SUITE_FOLDERS) -> None:
    for name in folders:
        shutil.copytree(root / name, target / name, copy_function=shutil.copyfile)


def existing(root: Path, relative: Path) -> Path:
    if not (root / relative).is_file():
        raise InputError(f"{relative} does not exist")
    return relative
