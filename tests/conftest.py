import tarfile

import pytest
from hypothesis import settings
from support import Copy

from lockproof.tools.debian import PrivateApt
from lockproof.tools.downloads import Download

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


def _fill_postgres(folder, scratch):
    # Only Debian's unstable release has 18, and it keeps just the latest minor version.
    PrivateApt.open(scratch, "deb-src", "sid").get("source", "--download-only", "postgresql-18")
    with tarfile.open(next(scratch.glob("postgresql-18_*.orig.tar.*"))) as archive:
        archive.extractall(folder, filter="data")


@pytest.fixture(scope="session")
def postgres():
    """PostgreSQL 18's source, from lockproof's cache. Tests must not write to it."""
    return next(Download("postgresql-18", "PostgreSQL 18", _fill_postgres).get().iterdir())
