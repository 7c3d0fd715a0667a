"""Applies a diff whole or not at all, to copies of just the files that it names."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.patching import diffs, placing, tools
from lockproof.patching.labels import Diff
from lockproof.patching.notes import listed
from lockproof.patching.tree import Tree
from lockproof.system.paths import read_text, write_files
from lockproof.system.process import Completed, Shell


def apply(tree: Tree, diff: Diff, shell: Shell, notes: list[str]) -> Tree:
    try:
        sections = list(diffs.sections(diffs.unwrap(diff.text), diff.name, notes))
        for section in reversed(sections) if diff.reverse else sections:
            own = replace(shell, folder=Path(tempfile.mkdtemp(dir=shell.folder)))
            tree = tree.changed(_changes(tree, diff, section, own, notes))
    except InputError as error:
        raise InputError(f"{diff.name} does not apply: {error}") from error
    return tree


def _changes(
    tree: Tree, diff: Diff, section: diffs.Section, shell: Shell, notes: list[str]
) -> dict[str, str | None]:
    (path := shell.folder / "diff").write_bytes(section.text)
    place = placing.place(section, path, tree, shell, diff.levels, diff.reverse)
    before = {n: old for own in place.names for n in own if (old := tree.read(n)) is not None}
    copy = shell.folder / "tree"
    (copy / place.folder).mkdir(parents=True)
    write_files(copy, before)
    unsure = _unverified(section, place, before, diff.reverse)
    _run(
        section, path, place, replace(shell, folder=copy / place.folder), diff.reverse, bool(unsure)
    )

    after: dict[str, str | None] = dict.fromkeys(before)
    for written in copy.rglob("*"):
        name = written.relative_to(copy).as_posix()
        if written.is_symlink():
            raise InputError(f"it makes {name} a symbolic link")
        if written.is_file():
            if name not in before and tree.has(name):
                raise InputError(f"it creates {name}, which exists")
            after[name] = read_text(written)

    if place.folder:
        notes.append(f"The names in {diff.name} were taken to start from {place.folder}.")
    if unsure:
        notes.append(
            f"With no context to go by, the lines that {diff.name} adds to {listed(unsure)} were "
            "placed by their numbers alone."
        )
    if same := [min(own) for own in place.names if all(before.get(n) == after.get(n) for n in own)]:
        notes.append(
            f"At most the mode of {listed(same)} is changed by {diff.name}, and is ignored."
        )
    return after


def _unverified(
    section: diffs.Section, place: placing.Place, before: dict[str, str], reverse: bool
) -> list[str]:
    """The files that get lines with no context, and are not known to be those the diff is of."""
    unsure = []
    for file, names in zip(section.files, place.names, strict=True):
        name = min(names & before.keys(), default=None)
        if name is None or not (file.bare if reverse else file.is_blind):
            continue
        if not file.blobs:
            unsure.append(name)
        elif not _is_blob(before[name], file.blobs[reverse]):
            applied = _is_blob(before[name], file.blobs[not reverse])
            raise InputError(
                "it is already applied"
                if applied
                else f"it adds lines with no context, and was made from another version of {name}"
            )
    return unsure


def _is_blob(text: str, start: str) -> bool:
    data = text.encode(errors="surrogateescape")
    blob = b"blob %d\0%s" % (len(data), data)
    return any(hashlib.new(it, blob).hexdigest().startswith(start) for it in ("sha1", "sha256"))


def _run(
    section: diffs.Section,
    path: Path,
    place: placing.Place,
    shell: Shell,
    reverse: bool,
    blind: bool,
) -> None:
    bare = {(number, hunk) for number, file in enumerate(section.files) for hunk in file.bare}

    def run(reverse: bool, trial: bool) -> Completed:
        options = [f"-p{place.levels}", *["--reverse"] * reverse]
        if section.is_context:
            return tools.patch(shell, path, *options, *["--dry-run"] * trial)
        options += ["--unidiff-zero"] * bool(bare) + ["--check"] * trial
        return tools.git_apply(shell, path, *options)

    backward = run(not reverse, trial=True)
    forward = run(reverse, trial=False)
    moved, moved_back = tools.moved_hunks(forward), tools.moved_hunks(backward)
    # A patch that is already in may apply again: further on, to code that looks the same, or
    # anywhere if it has no context. But to undo a removal with no context shows nothing.
    again = forward.status != 0 or len(moved_back) < len(moved)
    if backward.status == 0 and (blind and not moved_back if bare else again):
        raise InputError("it is already applied")
    if forward.status != 0 or "garbage" in forward.output:
        raise InputError(tools.causes(forward))
    # In reverse, git goes through the files from the last.
    if moved & bare or (reverse and moved and bare):
        raise InputError("a hunk with no context does not fit at the line that it names")
