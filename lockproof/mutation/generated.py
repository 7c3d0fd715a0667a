"""Reads mutants.toml, and makes the mutants of the files that it names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import Check, Files, Program, Suite, checks_of, matches, require_matches
from lockproof.mutation import operators
from lockproof.mutation.seeded import Planter, planter
from lockproof.run.pool import Task
from lockproof.source import c_source
from lockproof.suite import records, schema

NAME = "mutants.toml"


@dataclass(frozen=True, eq=False)
class Generated:
    id: str
    file: str
    text: str  # of the file, without the change
    change: operators.Change
    checks: tuple[Check, ...]  # that could kill it
    harmless: str | None
    killer: schema.Killer | None  # last time
    plant: Planter
    reference: schema.Killer | None = None  # of a lost ordering, GenMC's, if it was not the first

    def task(self, check: Check) -> Task:
        task = self.plant(check, {self.file: self.change.applied_to(self.text)})
        return replace(task, name=f"{self.id} under {check.id}")

    def description(self) -> str:
        number = c_source.line_at(self.text, self.change.start)
        line = self.change.applied_to(self.text).split("\n")[number - 1].strip()
        old = " ".join(self.text[self.change.start : self.change.end].split())
        return f"{self.file}:{number} loses `{old}`, and reads `{line}`"


def _could_kill(check: Check, kind: str) -> bool:
    """Only weak memory can show a lost ordering, and GenMC's long checks are kept for that."""
    weak = isinstance(check.target, Program) and check.target.memory != "sc"
    is_kept = weak and check.tool != "stepper" and check.seconds > 5
    return weak if kind in operators.ORDERING else not is_kept


def _named(file: str, text: str, skip: Sequence[str]) -> Iterator[tuple[str, operators.Change]]:
    seen: Counter[str] = Counter()
    for change in (operators.in_tla if file.endswith(".tla") else operators.in_c)(text):
        if not matches(change.within, skip):
            place = f"{Path(file).name}:{change.within}:{change.kind}"
            seen[place] += 1
            yield f"{place}-{seen[place]}", change


def _reasons(entry: schema.MutantsFile, names: list[str]) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for harmless in entry.harmless:
        if unknown := set(harmless.mutants) - set(names):
            raise InputError(f"there is no mutant {min(unknown)}")
        reasons |= dict.fromkeys(harmless.mutants, " ".join(harmless.because.split()))
    return reasons


def count_harmless(folder: Path) -> int:
    """Without making the mutants, which can need a tree."""
    return sum(
        len(it.mutants) for it in schema.read_toml(folder / NAME, schema.MutantsFile).harmless
    )


def _listed(suite: Suite, path: Path, texts: Files, plant: Planter) -> list[Generated]:
    """The mutants that one mutants.toml asks for."""
    entry = schema.read_toml(path, schema.MutantsFile)
    protocol, record = path.parent.name, records.read(path.parent)
    refuting = {name for claim in suite.claims for name in claim.refuted_by}
    passing = [check for check in checks_of(suite.claims) if check.id not in refuting]
    try:
        require_matches(entry.files, list(texts), "file")
        require_matches(entry.under, [check.id for check in passing], "check that passes")
        files = [name for name in sorted(texts) if matches(name, entry.files)]
        made = [(file, *it) for file in files for it in _named(file, texts[file], entry.skip)]
        reasons = _reasons(entry, [name for _, name, _ in made])
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    under = [
        (check, {name.removeprefix("tree/") for name in plant(check, {}).order().build})
        for check in passing
        if check.is_named_by(entry.under) and check.tool in ("tlc", "genmc", "cbmc", "stepper")
    ]
    return [
        Generated(
            id=f"{protocol}/{name}",
            file=file,
            text=texts[file],
            change=change,
            checks=tuple(c for c, read in under if file in read and _could_kill(c, change.kind)),
            harmless=reasons.get(name),
            killer=record.killers.get(name),
            plant=plant,
            reference=record.references.get(name),
        )
        for file, name, change in made
    ]


def in_suite(suite: Suite) -> list[Generated]:
    return in_code(suite, suite.folders, suite.files, planter(suite.files))


def in_code(
    suite: Suite, protocols: Iterable[str], texts: Files, plant: Planter
) -> list[Generated]:
    """`texts` are the suite's own files, or a tree's."""
    paths = [suite.folders[protocol] / NAME for protocol in protocols]
    return [it for path in paths if path.exists() for it in _listed(suite, path, texts, plant)]
