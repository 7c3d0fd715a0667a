"""Shows that the checks can fail: each must catch its seeded bugs, by the property's name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lockproof import results
from lockproof.errors import InputError
from lockproof.model import Bug, Suite, Verdict, matches, require_matches
from lockproof.paths import SUITE_FOLDERS, copy_suite
from lockproof.pool import Options, Task, Watcher, run_tasks
from lockproof.results import NOT_SELECTED, CheckResult


@dataclass(frozen=True)
class Mutant:
    bug: Bug
    checks: tuple[CheckResult, ...]

    def checks_with(self, *verdicts: Verdict) -> list[str]:
        return [result.check.id for result in self.checks if result.verdict in verdicts]


def select(suite: Suite, patterns: tuple[str, ...]) -> list[Bug]:
    """A pattern names bugs by their own ids, or by the claims whose checks must catch them."""
    names = {
        bug.id: [
            bug.id,
            *(
                claim.id
                for claim in suite.claims
                if claim.property == bug.property and any(c in claim.checks for c in bug.checks)
            ),
        ]
        for bug in suite.bugs
    }
    require_matches(patterns, [name for own in names.values() for name in own], "seeded bug")
    return [
        bug for bug in suite.bugs if any(matches(name, patterns or ["*"]) for name in names[bug.id])
    ]


def under_cheapest(bug: Bug, options: Options) -> Bug:
    check = min(bug.checks, key=lambda check: (not options.selects(check), check.seconds))
    return replace(bug, checks=(check,))


def edited(bug: Bug, root: Path) -> dict[Path, str]:
    texts: dict[Path, str] = {}
    for edit in bug.edits:
        inside = edit.file.parts[0] in SUITE_FOLDERS and ".." not in edit.file.parts
        if not inside or not (root / edit.file).is_file():
            raise InputError(f"seeded bug {bug.id}: {edit.file} is no file of the suite")
        text = texts.get(edit.file, (root / edit.file).read_text())
        if (count := text.count(edit.find)) != 1:
            raise InputError(f"seeded bug {bug.id}: {edit.file} has {edit.find!r} {count} times")
        texts[edit.file] = text.replace(edit.find, edit.replace)
    return texts


def plant(texts: Mapping[Path, str], root: Path, copy: Path) -> None:
    """What no edit touches is a link, as there are hundreds of copies to make."""
    copy.mkdir(parents=True)
    for entry in root.iterdir():
        inner = {Path(*f.parts[1:]): text for f, text in texts.items() if f.parts[0] == entry.name}
        if not inner:
            (copy / entry.name).symlink_to(entry)
        elif entry.is_dir():
            plant(inner, entry, copy / entry.name)
        else:
            (copy / entry.name).write_text(inner[Path()])


def run(
    root: Path, bugs: Sequence[Bug], options: Options, scratch: Path, watcher: Watcher
) -> list[Mutant]:
    tasks = []
    unchanged = scratch / "unchanged"
    copy_suite(root, unchanged)
    for bug in bugs:
        texts, copy = edited(bug, root), scratch / "mutants" / bug.id
        if chosen := [check for check in bug.checks if options.selects(check)]:
            plant(texts, unchanged, copy)
            tasks += [Task(f"{bug.id} under {c.id}", c, copy, only=bug.property) for c in chosen]
    outcomes = run_tasks(tasks, options, scratch, watcher)
    mutants = []
    for bug in bugs:
        own = [(c, outcomes.get(f"{bug.id} under {c.id}", NOT_SELECTED)) for c in bug.checks]
        checks = tuple(
            CheckResult(c, outcome, outcome.verdict_on(bug.property)) for c, outcome in own
        )
        mutants.append(Mutant(bug, checks))
    return mutants


def exit_status(mutants: Sequence[Mutant], strict: bool) -> int:
    checks = [check for mutant in mutants for check in mutant.checks]
    return results.exit_status(any(c.verdict is Verdict.HOLDS for c in checks), checks, strict)
