"""The options that write results for a browser or a CI system."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lockproof.commands.run import Command, output_option
from lockproof.core.model import Check
from lockproof.core.results import ClaimResult
from lockproof.render import html_report, junit
from lockproof.review.review import Review
from lockproof.run.pool import Task


@dataclass(frozen=True)
class Reports:
    html_folder: str | None
    junit_file: str | None

    def write(
        self,
        results: Sequence[ClaimResult],
        task: Callable[[Check], Task],
        status: int,
        review: Review | None = None,
    ) -> None:
        if self.junit_file:
            Path(self.junit_file).write_bytes(junit.document(results, status))
        if self.html_folder:
            page = html_report.page(results, lambda c: task(c).order().files, status, review)
            Path(self.html_folder).mkdir(exist_ok=True)
            Path(self.html_folder, "index.html").write_text(page, encoding="utf-8")


def reporting(command: Command) -> Command:
    @output_option("--html", folder=True, purpose="Write index.html here.")
    @output_option("--junit", purpose="Write JUnit XML here.")
    @functools.wraps(command)
    def with_reports(*first: Any, html: str | None, junit: str | None, **arguments: Any) -> int:
        return command(*first, Reports(html, junit), **arguments)

    return with_reports
