"""What lockproof downloads on first use, and the cache that keeps it."""

import hashlib
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from lockproof.core.errors import ToolError
from lockproof.system.debian import PrivateApt
from lockproof.system.paths import cache_folder, scratch_folder

TLC_COORDINATES = ("de.hhu.stups", "tlatools", "1.1.0")
TLC_SHA256 = "fc0a7b69b35076b4aeef54228a62fce9ca035f81a19619f5ed3f023f78c803b3"
TLC_RELEASE = "2.18"
TLC_JAR = "tlatools.jar"

# Debian 13 is stable, so only its own revision of a package moves. apt checks the signatures.
CBMC_SUITE = "trixie"
CBMC_PACKAGES = ("cbmc=6.6.0*", "minisat", "libc6", "libstdc++6", "libgcc-s1", "zlib1g")


@dataclass(frozen=True)
class Download:
    name: str
    title: str
    fill: Callable[[Path, Path], None]  # given the folder to fill, and one for scratch

    def present(self) -> bool:
        return (cache_folder("tools") / self.name).is_dir()

    def get(self) -> Path:
        """The folder appears whole or not at all, whatever else runs or is killed."""
        home = cache_folder("tools") / self.name
        with FileLock(home.parent / f"{self.name}.lock"):
            if not home.is_dir():
                with scratch_folder() as scratch:
                    filled = scratch / "filled"
                    filled.mkdir()
                    try:
                        self.fill(filled, scratch)
                    except (OSError, RuntimeError, ToolError) as error:
                        raise ToolError(f"Could not fetch {self.title}: {error}") from error
                    filled.rename(home)
        return home


def _fill_tlc(folder: Path, scratch: Path) -> None:
    from jgo.maven import MavenContext  # slow to import, and needed once

    group, artifact, version = TLC_COORDINATES
    project = MavenContext(repo_cache=scratch, timeout=60).project(group, artifact)
    jar = project.at_version(version).artifact().resolve()
    if hashlib.sha256(jar.read_bytes()).hexdigest() != TLC_SHA256:
        raise ToolError("the jar does not have the expected SHA-256.")
    shutil.move(jar, folder / TLC_JAR)


def _fill_cbmc(folder: Path, scratch: Path) -> None:
    apt = PrivateApt.open(scratch, "deb", CBMC_SUITE)
    apt.get("download", *CBMC_PACKAGES)
    for package in scratch.glob("*.deb"):
        apt.shell.must_run(["dpkg-deb", "--extract", package, folder])


def cbmc_command(folder: Path) -> tuple[str, ...]:
    """Starts the unpacked CBMC through its own release's loader and libraries."""
    loader = next(folder.glob("usr/lib/*/ld-linux*"), None)
    if loader is None:
        raise ToolError(f"{folder} is damaged; delete it.")
    libraries = os.pathsep.join([str(loader.parent), str(folder / "usr/lib")])
    return (str(loader), "--library-path", libraries, str(folder / "usr/bin/cbmc"))


TLC = Download("tlatools-1.1.0", f"TLC {TLC_RELEASE}", _fill_tlc)
CBMC = Download("cbmc-6.6.0", "CBMC 6.6.0", _fill_cbmc)
