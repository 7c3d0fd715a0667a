"""Gives each of a config's properties a verdict, in as few runs of TLC as will do.

TLC stops at the first violation or error, and does not name a failed temporal property. So the
first run has the invariants and one PROPERTY, and each other PROPERTY has a run of its own. What
a run leaves undecided is run again, if a claim wants it.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from lockproof.adapters.tlc.output import ParseError
from lockproof.core.errors import LimitError, ToolError
from lockproof.core.model import Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.source.tlc_config import ASSUMPTIONS, Config

Group = tuple[str, ...]
Search = Callable[[Config], Outcome]


@dataclass
class _Findings:
    violations: list[Violation] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    causes: dict[str, list[str]] = field(default_factory=dict)  # with the properties of each
    complete: Outcome | None = None  # a search that got to its end

    def fail(self, names: Iterable[str], error: Exception) -> None:
        for name in names:
            self.verdicts[name] = (
                Verdict.UNKNOWN if isinstance(error, LimitError) else Verdict.ERROR
            )
            self.causes.setdefault(str(error), []).append(name)

    def outcome(self, names: Group) -> Outcome:
        refuted = {it.property for it in self.violations}
        rest = {self.verdicts.get(name) for name in names if name not in refuted}
        if self.complete and rest <= {Verdict.HOLDS} and refuted <= set(names):
            return replace(self.complete, violations=tuple(self.violations))
        details = [
            cause if len(own) == len(names) else f"{', '.join(own)}: {cause}"
            for cause, own in self.causes.items()
        ]
        if self.violations and (None in rest or not details):
            details.append(Outcome.stopped_by(*self.violations).detail)
        complete = self.complete or Outcome(Verdict.UNKNOWN)
        return replace(
            complete,
            others=Verdict.ERROR if Verdict.ERROR in rest else Verdict.UNKNOWN,
            violations=tuple(self.violations),
            detail="\n".join(filter(None, [*details, complete.detail])),
            apart=self.verdicts,
        )


def decide(config: Config, claimed: frozenset[str], search: Search) -> Outcome:
    """With nothing claimed, the first violation or error ends it, as in a hunt for mutants."""
    whole = config.deadlock if config.has_behavior else ASSUMPTIONS
    first = (*[whole] * (whole in claimed), *config.invariants, *config.properties[:1])
    todo = deque([first, *((name,) for name in config.properties[1:])])
    unsupported = config.sections.get("POSTCONDITION", ())
    names = tuple(dict.fromkeys(name for group in (*todo, unsupported) for name in group))
    found = _Findings()
    found.fail(unsupported, ToolError("lockproof does not check a POSTCONDITION"))

    def run(group: Group) -> Outcome:
        part = config.with_only(group)
        if config.deadlock in claimed and config.deadlock not in group:
            part = Config({**part.sections, "CHECK_DEADLOCK": ("FALSE",)})
        outcome = search(part)
        # In a part of the config, a deadlock may have the name of an invariant that is left out.
        named = (
            replace(it, property=whole) if it.property == part.deadlock else it
            for it in outcome.violations
        )
        return replace(outcome, violations=tuple(named))

    try:
        while todo:
            try:
                outcome = run(todo[0])
            except ParseError:
                raise
            except ToolError as error:
                parts = _parts(todo[0], config, run) if claimed and len(todo[0]) > 1 else []
                if not parts and not (claimed and names):
                    raise
                found.fail(() if parts else todo[0], error)
                todo.popleft()
                todo.extendleft(reversed(parts))
                continue
            group = todo.popleft()
            if not outcome.violations:
                found.complete = outcome
                found.verdicts |= dict.fromkeys(group, Verdict.HOLDS)
                continue
            [violation] = outcome.violations
            found.violations.append(violation)
            if not claimed or violation.property not in group:
                break
            rest = tuple(name for name in group if name != violation.property)
            todo.extendleft([rest] if claimed.intersection(rest) else [])
    except (LimitError, ToolError) as error:
        if not (found.violations or found.complete):
            raise
        found.fail([name for group in todo for name in group], error)
    return found.outcome(names)


def _parts(group: Group, config: Config, run: Callable[[Group], Outcome]) -> list[Group]:
    """After an error, the runs that show whose it is. Raises it if it is the spec's own."""
    if group[-1] in config.properties:
        return [group[:-1], group[-1:]]
    run(())
    return [(name,) for name in group]
