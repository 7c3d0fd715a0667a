"""That the findings have the shape which the docs give them."""

import json
import re

from support import ROOT, lockproof


def test_the_stock_writer_starves_asleep_behind_overlapping_readers(copy):
    [violation] = copy.outcome("lwlock/tlc-writer-not-starved-3").violations
    loop = violation.trace.steps[violation.trace.loop_start :]
    counts = [int(c.after) for step in loop for c in step.changes if c.name == "count"]
    before = violation.trace.steps[: violation.trace.loop_start]
    assert {step.backend for step in loop} == {"b1", "b2"}
    assert [step for step in before if step.backend == "b0"][-1].paused_at == "PGSemaphoreLock"
    assert set(counts) == {1, 2}


def test_the_table_of_release_costs_is_what_the_stepper_counts():
    done = lockproof("check", "*/release-cost-*", "--tier", "full", "--json", "-")
    counted = {
        check["id"]: check["explored"]["atomic_operations"]
        for claim in json.loads(done.stdout)["claims"]
        for check in claim["checks"]
    }
    page = (ROOT / "docs/lockless.md").read_text()
    stated = {}
    for asleep, arriving, *costs in re.findall(
        r"\| (\d+) \| (.+?) \| (\d+) \| (\d+) \| (\d+) \|", page
    ):
        suffix = "" if arriving == "nobody" else "-with-" + arriving.replace(" ", "-")
        for lock, cost in zip(["lwlock", "lockless-v1", "lockless"], costs, strict=True):
            stated[f"{lock}/stepper-cost-{asleep}{suffix}"] = int(cost)
    assert stated == counted


def test_a_trace_of_many_backends_names_them_and_fits_the_page():
    lines = lockproof("explain", "lockless/release-cost-ignores-arrivals").stdout.splitlines()
    rows = [line for line in lines if re.match(r" *b\d+ ", line)]
    assert ["b11", "LWLockQueueSelf"] in [row.split()[:2] for row in rows]
    assert max(map(len, rows)) <= 120
