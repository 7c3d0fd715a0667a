"""Builds the stepper round a scenario of a test's own, and runs it."""

import os
import shutil
from dataclasses import replace
from unittest.mock import patch

from support import ROOT

from lockproof.adapters import stepper
from lockproof.adapters.job import Job, Sources
from lockproof.core.model import Check, Program, Scenario, Tier
from lockproof.system.process import Shell
from lockproof.system.toolchain import Toolchain

SCENARIOS = ROOT / "tests/stepper"
SECONDS = 120
TOOLS = Toolchain(fetch=False, say=print)


def job_for(folder, file, library="", racy=(), **defines):
    """`library` is C, of whose variables each backend has its own copy."""
    scenario = (SCENARIOS / file).read_text()
    for name in ("c_ref", "harness"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(SCENARIOS / "case.h", folder)
    for name, text in {"scenario.c": scenario, "library.c": library, "glue.c": ""}.items():
        (folder / name).write_text(text)
    program = Program("test", Scenario("test", "test", "scenario.c", defines), memory="rc11")
    check = Check("test/stepper", "stepper", Tier.QUICK, program, frozenset(), {}, 1)
    sources = Sources("library.c", "glue.c", racy=racy)
    return Job(check, TOOLS.find("stepper"), Shell(folder, SECONDS), sources=sources)


class Built:
    """One binary, which may hold many cases. It reads which to run from the variable CASE."""

    def __init__(self, job):
        self.job = job
        stepper.build(job)

    def search(self, case, *settings):
        command = ["./stepper", "search", *stepper.settings(self.job), *settings]
        return stepper.parse(Shell(self.job.root, SECONDS).run(command, env={"CASE": case}))

    def outcome(self, case, schedule=None):
        """As a check has it, with each violation replayed for its trace."""
        job = replace(self.job, shell=Shell(self.job.root, SECONDS), schedule=schedule)
        with patch.dict(os.environ, CASE=case), patch.object(stepper, "build") as build:
            build.return_value = job.check.target
            return stepper.run(job)


def last_outcomes(report):
    """A scenario gives each as a measure, whose value is the last pass that came to it.

    Only the last pass counts, as the short ones before it could hide its gaps.
    """
    last = max(report.measures.values())
    return {name for name, number in report.measures.items() if number == last}


def line_of(file, comment):
    """Where a scenario has this comment, as a report gives it."""
    lines = (SCENARIOS / file).read_text().splitlines()
    [number] = [n for n, line in enumerate(lines, 1) if f"/* {comment} */" in line]
    return f"scenario.c:{number}"
