"""Chooses, among the diffs of one thread or folder, those of the last version, in their order.

To leave a diff out is to risk a false pass. So one is left out only if another plainly replaces
it, and where that is in doubt the input is refused.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from lockproof.core.errors import InputError
from lockproof.patching.labels import Diff, Origin, Version, spelled
from lockproof.patching.notes import listed

_ADVICE = "give just the patches that you mean, each as a file"


@dataclass
class _Posting:
    """One version of one series, as it was sent."""

    place: int  # in the order of applying
    version: Version
    total: int | None
    origin: Origin
    diffs: list[Diff]
    replaces: bool = False
    carried: list[Diff] = field(default_factory=list)  # over from earlier ones, into its diffs

    @property
    def parts(self) -> list[Diff]:
        return [it for it in self.diffs if it.text or it.label.number != 0]

    @property
    def has_cover(self) -> bool:
        return len(self.parts) < len(self.diffs)

    @property
    def numbers(self) -> set[int]:
        return {it.label.number for it in self.parts if it.label.number is not None}

    @property
    def missing(self) -> list[int]:
        return sorted(set(range(1, (self.total or 0) + 1)) - self.numbers)

    def takes(self, diff: Diff) -> bool:
        if (diff.label.version, diff.label.total) != (self.version, self.total):
            return False
        if self.total:
            return all(it.label.number != diff.label.number for it in self.diffs)
        return diff.origin == self.origin


def choose(diffs: Sequence[Diff], notes: list[str]) -> list[Diff]:
    postings = _postings(diffs)
    dated = all(it.origin.sent is not None for it in postings)

    def time(posting: _Posting) -> tuple[float, int]:
        return (posting.origin.sent or 0) if dated else 0, posting.origin.serial

    # What is sent again with no version goes on from the version that it follows.
    for old, new in combinations(sorted(postings, key=time), 2):
        unversioned = not any(it.label.version for it in new.diffs)
        if unversioned and time(old) < time(new) and _share_a_title(old.diffs, new.diffs):
            new.version = max(old.version, new.version)

    kept: list[_Posting] = []
    for new in sorted(postings, key=lambda it: (it.version, time(it))):
        for old in [it for it in reversed(kept) if _replaces(new, it, time(it) < time(new))]:
            kept.remove(old)
            _carry_over(old, new)
            new.place, new.replaces = min(old.place, new.place), True
        kept.append(new)
    kept.sort(key=lambda it: it.place)
    for posting in kept:
        _require_all_parts(posting)
    chosen = _with_text(_in_order([it for each in kept for it in _in_order(each.parts)]), notes)
    notes += _account(diffs, chosen, kept)
    return chosen


def _postings(diffs: Sequence[Diff]) -> list[_Posting]:
    postings: list[_Posting] = []
    for diff in diffs:
        if posting := next((it for it in reversed(postings) if it.takes(diff)), None):
            posting.diffs.append(diff)
        else:
            label = diff.label
            postings.append(
                _Posting(len(postings), label.version, label.total, diff.origin, [diff])
            )
    return postings


def _share_a_title(some: Iterable[Diff], others: Iterable[Diff]) -> bool:
    titles = {title for it in some for title in it.label.titles}
    return any(titles & it.label.titles for it in others)


def _builds_on(new: _Posting, old: _Posting) -> bool:
    """git's `index` lines name each file's contents before and after."""

    def contents(posting: _Posting, side: int) -> set[bytes]:
        pattern = rb"(?m)^index (\w{7})\w*\.\.(\w{7})"
        return {pair[side] for it in posting.diffs for pair in re.findall(pattern, it.text)}

    return bool((contents(old, 1) - contents(old, 0)) & (contents(new, 0) - contents(new, 1)))


def _files(posting: _Posting) -> set[bytes]:
    names = (re.findall(rb"(?m)^(?:---|\+\+\+) (\S+)", it.text) for it in posting.diffs)
    return {name.rpartition(b"/")[2] for own in names for name in own}


def _replaces(new: _Posting, old: _Posting, is_later: bool) -> bool:
    """The new one's version is no lower."""
    same_title = _share_a_title(old.diffs, new.diffs)
    follows = is_later and bool(old.origin.thread & new.origin.thread)
    fills_in = bool(new.missing) and new.total == old.total
    if not (same_title or follows or fills_in) or (not new.total and _builds_on(new, old)):
        return False
    if new.version > old.version:
        return same_title or fills_in or new.version > (1,)
    if not new.total and not _files(old) & _files(new):  # two commits that are both called "wip"
        return False
    if same_title and old.origin == new.origin and old.total == new.total:
        raise InputError(
            f"{old.diffs[0].name} and {new.diffs[0].name} are one patch, and nothing says which "
            f"is the later: {_ADVICE}"
        )
    return is_later and (same_title or (follows and fills_in))


def _carry_over(old: _Posting, new: _Posting) -> None:
    """A new version of some parts of a series leaves its other parts standing."""
    if new.has_cover or (new.total and not new.missing):
        return
    if new.total or min(new.numbers, default=1) > 1:
        if (new.total or old.total) == (old.total or new.total):
            standing = [it for it in old.parts if it.label.number not in new.numbers]
            new.diffs += standing
            new.carried += standing
            new.total = new.total or old.total
    elif len(new.parts) < len(old.parts) and _share_a_title(old.parts, new.parts):
        others = [it.name for it in old.parts if not _share_a_title([it], new.parts)]
        raise InputError(
            f"{new.parts[0].name} replaces part of a series, and does not say whether the rest "
            f"({listed(others or [old.parts[-1].name])}) still stands: {_ADVICE}"
        )


def _require_all_parts(posting: _Posting) -> None:
    """Someone may save or attach just the start or the end of a series, and mean it."""
    numbers, missing = posting.numbers, posting.missing
    if not missing or not (numbers or posting.replaces):
        return
    has_gap = any(min(numbers, default=0) < it < max(numbers, default=0) for it in missing)
    if has_gap or posting.has_cover or posting.origin.in_mbox:
        lacking = listed([f"{number}/{posting.total}" for number in missing])
        raise InputError(f"the series of {posting.diffs[0].name} lacks {lacking}: {_ADVICE}")


def _in_order(diffs: list[Diff]) -> list[Diff]:
    """Those with numbers are sorted among their own places, if they can be of one series."""
    numbered = [it for it in diffs if it.label.number is not None]
    totals = {it.label.total for it in numbered} - {None}
    if len({it.label.number for it in numbered}) < len(numbered) or len(totals) > 1:
        return diffs
    ordered = iter(sorted(numbered, key=lambda it: it.label.number or 0))
    return [it if it.label.number is None else next(ordered) for it in diffs]


def _with_text(diffs: list[Diff], notes: list[str]) -> list[Diff]:
    for place, diff in enumerate(diffs):
        if not diff.text:
            # A first mail that only introduces the patch, or forgot it.
            if diff.label.total or not any(it.text for it in diffs[place:]):
                raise InputError(f"{diff.name} announces a patch, but has no diff in it")
            notes.append(f"There is no diff in {diff.name}, though its subject announces one.")
    return [it for it in diffs if it.text]


def _account(diffs: Sequence[Diff], chosen: list[Diff], kept: list[_Posting]) -> Iterator[str]:
    if left := [it.name for it in diffs if it.text and not any(it is own for own in chosen)]:
        newest = max((it for it in kept if it.replaces), key=lambda it: it.version)
        versions = sorted({it.label.version for it in diffs} - {()})
        own = {it.label.version for it in newest.parts}
        taken = spelled(newest.version) if max(own, default=()) else "the last"
        several = f"versions {listed(list(map(spelled, versions)))}"
        yield (
            f"The input has {several if versions[1:] else 'more than one version'}, "
            f"and {taken} was taken."
        )
        if older := [it.name for it in newest.carried]:
            yield f"It replaces only some parts, so these stay from before: {listed(older)}."
        yield f"Replaced, and so not applied: {listed(left)}."
    if left or len({(it.version, it.origin) for it in kept}) > 1:
        yield f"Applied, in this order: {listed([it.name for it in chosen])}."


def remarks(diffs: Sequence[Diff]) -> Iterator[str]:
    """On all that is applied, from whichever arguments."""
    for total in sorted({it.label.total for it in diffs if it.label.total}):
        given = {it.label.number for it in diffs if it.label.total in (total, None)}
        if missing := [f"{n}/{total}" for n in range(1, total + 1) if n not in given]:
            yield f"The input is part of a series, and lacks {listed(missing)}."
    if not any(it.label.total for it in diffs):
        numbers = {it.label.number for it in diffs if it.label.number is not None}
        span = range(min(numbers, default=0), max(numbers, default=0))
        if missing := [str(n) for n in span if n not in numbers]:
            yield f"The patches are numbered, and none has the number {listed(missing, 'or')}."
    for old, new in combinations(diffs, 2):
        if old.label.version != new.label.version and _share_a_title([old], [new]):
            yield f"Both {old.name} and {new.name} were applied, yet look like two versions."
            break
