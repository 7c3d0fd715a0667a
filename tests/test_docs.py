"""The docs' tables and links."""

import re
import runpy
import shutil
import subprocess
import sys

import pytest
from support import ROOT

from lockproof.core.model import Tier
from lockproof.core.results import judge
from lockproof.suite.targets import load_review

TABLES = runpy.run_path(ROOT / "ci/tables.py")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_tables_are_current(page):
    assert TABLES["current"](page.read_text()) == page.read_text(), "run ci/tables.py"
    assert "Not yet tried" not in page.read_text()


def test_every_table_is_on_one_page():
    shown = re.findall(r"<!-- table: (\w+)", "".join(page.read_text() for page in PAGES))
    assert sorted(shown) == sorted(TABLES["TABLES"])


def test_the_record_has_the_quick_tier_and_every_expected_verdict():
    outcomes = TABLES["OUTCOMES"]
    assert [c.id for c in TABLES["CHECKS"] if c.tier is Tier.QUICK and c.id not in outcomes] == []
    claims = TABLES["SUITE"].claims
    assert [it.id for it in claims if judge(it, outcomes).verdict != it.expected] == []


def test_a_changed_bound_leaves_no_verdict_until_it_is_run_again(copy):
    for name in ("ci", "docs"):
        shutil.copytree(ROOT / name, copy.root / name)

    def row():
        subprocess.run([sys.executable, "-m", "ci.tables"], cwd=copy.root, check=True)
        section = (copy.root / "docs/claims.md").read_text().partition("## lwlock\n")[2]
        return re.search(r"`writer-not-overtaken` \| (.*?) \| (.*?) \|", section).groups()

    assert row() == ("refuted", "TLC 2")
    writers = '{ Writers = "{b0, b1}"'
    copy.edit("specs/lwlock/claims.toml", writers, f'{writers}, Backends = "{{b2, b0, b1}}"')
    assert row() == ("not recorded; expected: refuted", "")
    assert copy.run("check", "lwlock/writer-not-overtaken", "--record").returncode == 0
    assert row() == ("refuted", "TLC 3")


def test_the_review_page_names_its_claims():
    page = (ROOT / "docs/review.md").read_text()
    for claim in load_review(ROOT).claims:
        protocol, name = claim.id.split("/")
        section = page.partition(f"## {protocol}\n")[2].partition("\n## ")[0]
        assert re.search(rf"(?m)^\|.*`{name}`.*\| {claim.expected} \|", section)


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                names = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
                assert anchor in names, f"{page.name}: {file}#{anchor}"
