import tarfile

import pytest
from hypothesis import settings
from support import Copy
from toy_review import Toy

from lockproof.system.debian import PrivateApt
from lockproof.system.downloads import Download

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


def _source(major, release):
    """From lockproof's cache. Tests must not write to it. Debian keeps only the latest minor."""
    name = f"postgresql-{major}"

    def fill(folder, scratch):
        PrivateApt.open(scratch, "deb-src", release).get("source", "--download-only", name)
        with tarfile.open(next(scratch.glob(f"{name}_*.orig.tar.*"))) as archive:
            archive.extractall(folder, filter="data")

    return next(Download(name, f"PostgreSQL {major}", fill).get().iterdir())


@pytest.fixture(scope="session")
def postgres():
    return _source(18, "sid")


@pytest.fixture(scope="session")
def postgres15():
    return _source(15, "bookworm")


@pytest.fixture(scope="session")
def _toy(postgres, tmp_path_factory):
    return Toy(postgres, tmp_path_factory.mktemp("toy"))


@pytest.fixture
def toy(_toy):
    _toy.reset()
    return _toy
