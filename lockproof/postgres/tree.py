"""Makes a private, patched and configured copy of the user's PostgreSQL tree."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lockproof.errors import InputError, ToolError
from lockproof.paths import cache_folder
from lockproof.postgres import patches
from lockproof.process import Shell
from lockproof.tools.toolchain import Tool

LWLOCK_C = "src/backend/storage/lmgr/lwlock.c"
SUPPORTED_MAJOR = 18

# Version control and the products of an earlier build.
_LEFT_BEHIND = shutil.ignore_patterns(
    *(".git", "*.o", "*.a", "*.so", "*.so.*", "*.bc", ".deps", "tmp_install", "tmp_check"),
    *("config.status", "config.cache", "*-stamp", "stamp-h", "pg_config_os.h"),
)

# Only headers are made, so the optional libraries and the parser generators are not needed.
# configure reads the fourth word of bison's answer as its version.
_CONFIGURE = (
    *("--enable-cassert", "--without-icu", "--without-readline", "--without-zlib"),
    *("BISON=echo no bison needed 99", "FLEX=echo"),
)


@dataclass(frozen=True)
class Tree:
    folder: Path
    version: str
    touched: tuple[str, ...]  # by the patches


def version_of(source: Path) -> str:
    if not source.is_dir():
        raise InputError(f"{source} is not a folder")
    for name in ("configure", LWLOCK_C):
        if not (source / name).is_file():
            raise InputError(f"{source} is not a PostgreSQL source tree: it has no {name}")
    script = (source / "configure").read_text(errors="replace")
    version = re.search(r"^PACKAGE_STRING='PostgreSQL ((\d+)[^']*)'", script, re.MULTILINE)
    if version is None:
        raise InputError(f"{source} is not a PostgreSQL source tree: its configure is another's")
    if int(version[2]) != SUPPORTED_MAJOR:
        raise InputError(f"{source} is PostgreSQL {version[1]}; review takes {SUPPORTED_MAJOR}")
    return version[1]


def _copy_file(source: str, target: str) -> None:
    shutil.copy2(source, target)
    Path(target).chmod(Path(target).stat().st_mode | 0o600)


def copy_and_patch(source: Path, patch_files: Sequence[Path], shell: Shell) -> Tree:
    """Fills the shell's folder. Links are followed, so that no write can reach the user's tree."""
    version = version_of(source)
    scratch = shell.folder.parent

    def left_behind(folder: str, names: list[str]) -> set[str]:
        paths = {name: Path(folder, name) for name in names}
        dangling_or_ours = {n for n, p in paths.items() if not p.exists() or p.resolve() == scratch}
        return _LEFT_BEHIND(folder, names) | dangling_or_ours

    try:
        shutil.copytree(source, shell.folder, ignore=left_behind, copy_function=_copy_file)
    except OSError as error:
        raise InputError(f"cannot copy {source}: {error}") from error
    finally:
        for folder, _, _ in os.walk(shell.folder):
            Path(folder).chmod(0o700)
    touched = [name for patch in patch_files for name in patches.apply(shell, patch)]
    return Tree(shell.folder, version, tuple(dict.fromkeys(touched)))


def configure(tree: Tree, compiler: Tool, shell: Shell) -> None:
    """Generates the tree's headers. configure's answers are kept for the next review."""
    script = (tree.folder / "configure").read_bytes()
    key = hashlib.sha256(script + repr((compiler, _CONFIGURE)).encode()).hexdigest()[:16]
    kept, answers = cache_folder("configure") / key, tree.folder / "config.cache"
    if kept.is_file():
        shutil.copyfile(kept, answers)
    # Nothing of the user's build settings may change what is checked, or spoil the kept answers.
    unset = ("CFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS", "CXXFLAGS", "CXX", "CPP", "PKG_CONFIG_PATH")
    env = dict.fromkeys((*unset, "MAKEFLAGS", "MAKELEVEL"), "")
    env["CC"] = shlex.join(compiler.command)
    try:
        shell.must_run(["sh", "configure", "--quiet", "--config-cache", *_CONFIGURE], env=env)
    except ToolError:
        kept.unlink(missing_ok=True)
        raise
    answers.replace(kept)
    done = shell.run(["make", "-s", "-C", "src/backend", "generated-headers"], env=env)
    if done.status != 0:
        raise InputError(f"the tree's generated headers cannot be made:\n{done.tail()}")
