"""The code on one side of a patch, as the checks build it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property

from lockproof.core.model import Check, Files, matches
from lockproof.patching.tree import Tree
from lockproof.review import conditionals, inspection
from lockproof.review.changes import BUILDS, Absences
from lockproof.review.layout import Layout
from lockproof.review.subject import Subject, sources_of, without_assertions
from lockproof.run.pool import Pool, Task
from lockproof.source import c_source
from lockproof.suite.targets import Target, tree_facts


def _harness_macros(subject: Subject) -> set[str]:
    """The names that the headers round the file define as macros of their own."""
    flags = sources_of(subject.target).flags
    folders = tuple(f"{flag.removeprefix('-I')}/" for flag in flags if flag.startswith("-I"))
    own = (text for n, text in subject.harness.items() if n.startswith(folders) and n[-2:] == ".h")
    return {name for text in own for name in re.findall(r"(?m)^#define (\w+)", text)}


class Side:
    def __init__(
        self, tree: Tree, subjects: Mapping[Target, Subject], touched: Collection[str], pool: Pool
    ) -> None:
        self.tree, self.subjects, self._touched, self._pool = tree, subjects, touched, pool
        self.compiled: Files = {n: t for it in subjects.values() for n, t in it.compiled.items()}
        self._layouts: dict[str, Layout] = {}

    def subject_of(self, check: Check) -> Subject:
        return next(it for target, it in self.subjects.items() if target.runs(check))

    def task(self, check: Check, changed: Files, marked: bool = False) -> Task:
        """`changed` has texts to put in place of the tree's."""
        subject = self.subject_of(check)
        own = {name: text for name, text in changed.items() if name in subject.compiled}
        return replace(subject.changed(own), marked=marked).task(check)

    @cached_property
    def absences(self) -> Mapping[str, Absences]:
        """Of the targets' own files and the patched ones. A header counts if any target has it."""
        wanted = {*self._touched, *(target.facts.file for target in self.subjects)}
        found: dict[str, Counter[int]] = {}
        for subject in self.subjects.values():
            files = {name: subject.compiled[name] for name in wanted if name in subject.compiled}
            bare = subject.changed(without_assertions(subject.compiled))
            builds = [self._left_out(it, files) for it in (subject, bare)]
            for name in files:
                counts = Counter(line for build in builds for line in build[name])
                found[name] = found.get(name, counts) & counts
        return found

    def _left_out(self, subject: Subject, files: Files) -> conditionals.LeftOut:
        return conditionals.left_out(files, lambda it: inspection.macros(subject, it, self._pool))

    def layout(self, file: str) -> Layout:
        if file not in self._layouts:
            out = {n for n, count in self.absences.get(file, {}).items() if count == BUILDS}
            self._layouts[file] = Layout(file, self.compiled[file], out)
        return self._layouts[file]

    def runs_alone(self, file: str, function: str) -> bool:
        return any(it.facts.file == file and function in it.facts.alone for it in self.subjects)

    def is_shrunk(self, name: str) -> bool:
        return any(it.facts.shrink and name in it.facts.shrink.macros for it in self.subjects)

    def reason_unreached(self, file: str, function: str, code: str) -> str | None:
        for target in (it for it in self.subjects if file in self.subjects[it].compiled):
            for it in target.facts.unreached:
                fits = not it.code or any(part in " ".join(code.split()) for part in it.code)
                if fits and matches(function, it.functions):
                    return " ".join(it.because.split())
        return None

    @cached_property
    def stood_in_for(self) -> set[str]:
        return {name for it in self.subjects.values() for name in _harness_macros(it)}

    @cached_property
    def dropping_macros(self) -> set[str]:
        """Those that never evaluate one of their arguments, as in a build without debugging."""
        listings = (inspection.macros(it, {}, self._pool) for it in self.subjects.values())
        defines = (c_source.DEFINE.match(line) for text in listings for line in text.splitlines())
        return {
            it["name"]
            for it in defines
            if it and it["parameters"]
            for name in it["parameters"].replace("...", "__VA_ARGS__").split(",")
            if name.strip() not in it["body"]
        }

    @cached_property
    def _uncompiled(self) -> Files:
        tops = (it.name for it in self.tree.source.iterdir() if it.is_dir())
        code = [it for it in tops if not matches(f"{it}/", tree_facts().not_code)]
        found = (it for top in code for it in self.tree.select(top, "*.[chyl]", "*.cpp").items())
        return {
            name: text
            for name, text in sorted(found)
            if name not in self.compiled and not matches(name, tree_facts().not_code)
        }

    def user_elsewhere(self, name: str) -> str | None:
        """A file of the tree that no check compiles, and that has this name in its code."""
        files = self._uncompiled.items()
        return next((f for f, t in files if name in t and name in c_source.identifiers(t)), None)
