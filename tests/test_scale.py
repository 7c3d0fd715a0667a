"""Shards, a cluster, and the benchmark."""

import json
import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest
from distributed import LocalCluster
from support import ROOT, assert_refused, lockproof

CLAIMS = ("lwlock/release-cost-*", "lwlock/readers-share", "--tool", "stepper")


def verdicts(text):
    claims = json.loads(text)["claims"]
    return {it["id"]: (it["verdict"], [c["verdict"] for c in it["checks"]]) for it in claims}


def test_shards_merge_into_the_whole_run_and_no_fewer_do(tmp_path, copy):
    files = [tmp_path / f"{number}.json" for number in (1, 2, 3)]
    for number, file in enumerate(files, 1):
        lockproof("check", *CLAIMS, "--shard", f"{number}/3", "--json", file)
    ran = [name for file in files for name in json.loads(file.read_text())["shard"]["outcomes"]]
    assert len(ran) == len(set(ran)) > 3
    merged = lockproof("merge", *files, "--json", "-")
    assert merged.returncode == 0
    assert verdicts(merged.stdout) == verdicts(lockproof("check", *CLAIMS, "--json", "-").stdout)

    assert_refused(lockproof("merge", *files[:2]), "shard 3/3 is given 0 times")
    assert_refused(lockproof("merge", *files, files[0]), "shard 1/3 is given 2 times")
    assert_refused(lockproof("merge", ROOT / "LICENSE"), "no shard's JSON")
    assert_refused(lockproof("check", "--shard", "4/3"), "K from 1 to N")
    copy.edit("c_ref/lwlock/list.h", "A doubly", "Another doubly")
    assert_refused(copy.run("merge", *files), "another suite")


@pytest.fixture
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as started:
        yield started


def test_a_cluster_gives_the_same_verdicts_though_a_worker_dies(cluster):
    workers = [psutil.Process(worker.pid) for worker in cluster.workers.values()]
    remote = ("--cluster", cluster.scheduler_address, "--no-cache")
    command = [sys.executable, "-m", "lockproof", "check", *CLAIMS, *remote, "--json", "-"]
    run = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT)
    while not workers[0].children():
        assert run.poll() is None
        time.sleep(0.01)
    workers[0].kill()
    found = run.communicate(timeout=300)[0]
    assert run.returncode == 0
    assert verdicts(found) == verdicts(lockproof("check", *CLAIMS, "--json", "-").stdout)
    assert lockproof("mutate", "lwlock/c-readers-exclude-readers", *remote).returncode == 0


def test_the_benchmark_counts_what_it_should(postgres, tmp_path):
    options = ("--backends", "1", "--backends", "2", "--seconds", "0.01", "--json", "-")
    plot = tmp_path / "plot.svg"
    done = lockproof(
        "bench", "lwlock", "pthread*", "--postgres", postgres, *options, "--plot", plot
    )
    assert done.returncode == 0, done.stderr
    points = json.loads(done.stdout)["points"]
    alone = {it["lock"]: it["atomic_operations"] for it in points if it["backends"] == 1}
    assert alone == {"lwlock": 2, "pthread_rwlock": None, "lwlock.c": 2}
    assert all(
        (it["longest_writer_wait_us"] is None) == (it["read_percent"] == 100) for it in points
    )
    assert len(ElementTree.parse(plot).findall(".//{*}polyline")) == 3 * 4 * 3


def test_the_benchmark_reports_a_lock_that_fails(copy):
    copy.edit("c_ref/lwlock/lwlock.c", "    (void)me;\n", "    if (me)\n        abort();\n")
    copy.edit(
        "c_ref/lwlock/lwlock.c",
        "    return LWLockAttemptLock_stock(lock, mode);",
        "    return (void)lock, (void)mode, true;",
    )
    done = copy.run("bench", "lwlock", "--backends", "2", "--seconds", "0.01")
    assert done.returncode == 3
    assert "a backend crashed" in done.stdout
