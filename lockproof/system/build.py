"""The files that a tool is given, as a list of digests.

Their contents lie in the cache's store, once for all the builds that share them. So a build is
small whatever it holds, and its own digest serves as a key.
"""

import functools
import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from lockproof.system import cache
from lockproof.system.paths import cache_folder, read_text


def _keep(store: Path, data: bytes) -> str:
    """A damaged copy is written again."""
    path = store / hashlib.sha256(data).hexdigest()
    if not path.is_file() or path.read_bytes() != data:
        cache.write_whole(path, data)
    return path.name


@functools.lru_cache(maxsize=8192)
def _keep_text(store: Path, text: str) -> str:
    return _keep(store, text.encode(errors="surrogateescape"))


@dataclass(frozen=True)
class Build(Mapping[str, str]):
    """As a mapping it gives each file's text, which it reads when it is asked."""

    digests: Mapping[str, str]  # by relative path

    @staticmethod
    def of(texts: Mapping[str, str], names: Iterable[str]) -> "Build":
        store = cache_folder("store")
        return Build({name: _keep_text(store, texts[name]) for name in sorted(names)})

    def __getitem__(self, name: str) -> str:
        return read_text(cache_folder("store") / self.digests[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.digests)

    def __len__(self) -> int:
        return len(self.digests)

    @property
    def digest(self) -> str:
        return cache.digest([repr(self.digests)])

    def place(self, folder: Path, as_links: bool = False) -> None:
        """Links will do only for a tool that writes nothing."""
        store = cache_folder("store")
        for parent in {(folder / name).parent for name in self.digests}:
            parent.mkdir(parents=True, exist_ok=True)
        for name, digest in self.digests.items():
            if as_links:
                (folder / name).symlink_to(store / digest)
            else:
                shutil.copyfile(store / digest, folder / name)

    def contents(self) -> list[bytes]:
        """For another machine, which passes them to `receive`."""
        store = cache_folder("store")
        return [(store / digest).read_bytes() for digest in set(self.digests.values())]


def receive(contents: Iterable[bytes]) -> None:
    for data in contents:
        _keep(cache_folder("store"), data)
