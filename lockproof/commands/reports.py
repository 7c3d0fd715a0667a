"""The options that write results for a browser or a CI system."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lockproof.commands.outputs import PAGE, output_option
from lockproof.commands.run import Command
from lockproof.core.model import Check
from lockproof.core.results import ClaimResult
from lockproof.render import html_report, junit
from lockproof.review.findings import Review
from lockproof.review.outcome import Conclusion
from lockproof.run.pool import Task


@dataclass(frozen=True)
class Reports:
    html_folder: str | None
    junit_file: str | None

    def write(
        self, results: Sequence[ClaimResult], task: Callable[[Check], Task], status: int
    ) -> None:
        self._write(
            lambda: junit.document(results, status),
            lambda: html_report.of_claims(results, status, lambda it: task(it).order().build),
        )

    def write_review(
        self, review: Review, conclusion: Conclusion, task: Callable[[Check], Task]
    ) -> None:
        self._write(
            lambda: junit.of_review(review.after, conclusion),
            lambda: html_report.of_review(review, conclusion, lambda it: task(it).order().build),
        )

    def _write(self, xml: Callable[[], bytes], page: Callable[[], str]) -> None:
        if self.junit_file:
            Path(self.junit_file).write_bytes(xml())
        if self.html_folder:
            Path(self.html_folder).mkdir(exist_ok=True)
            Path(self.html_folder, PAGE).write_text(page(), encoding="utf-8")


def reporting(command: Command) -> Command:
    @output_option("--html", folder=True, purpose="Write index.html here.")
    @output_option("--junit", purpose="Write JUnit XML here.")
    @functools.wraps(command)
    def with_reports(*first: Any, html: str | None, junit: str | None, **arguments: Any) -> int:
        return command(*first, Reports(html, junit), **arguments)

    return with_reports
