"""Gets the diffs out of whatever they came in, and accounts for everything else in it."""

import itertools
import os
import re
from dataclasses import replace
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.patching import archives, diffs, folders, labels, mail, versions
from lockproof.patching.labels import Diff, Label, Origin, Version
from lockproof.patching.notes import listed

_PATCH_NAME = re.compile(r"(?i)\.(patch|diff)(\.(?!asc$|sig$|sha\d*$|md5$)|$)")
_PATCH_KINDS = ("text/x-patch", "text/x-diff", "application/x-patch")
_HTML = re.compile(rb"(?i)\s*<(!doctype html|html|head|body|pre|div)\b")
_ENCODED = re.compile(
    rb"(?im)^(content-transfer-encoding: *(base64|quoted)|begin(-base64)? \d{3} )"
)


class Reader:
    def __init__(self, notes: list[str]) -> None:
        self._notes = notes
        self._unpacker = archives.Unpacker()
        self._serials = itertools.count()
        self._newest: Version = ()  # in a subject so far
        self._without_diff: list[str] = []
        self.piped: dict[Path, bytes] = {}  # what cannot be read a second time

    def diffs(self, path: Path) -> list[Diff]:
        """What one argument holds. It is empty only for a cover letter."""
        name = "standard input" if path == archives.STANDARD_INPUT else path.absolute().name
        origin = Origin(next(self._serials))
        self._newest, self._without_diff = (), []
        try:
            found = self._in_argument(path, name, origin)
        except RecursionError:
            raise InputError(f"{name} is nested too deeply") from None
        if not found:
            what = "has no patches" if path.is_dir() else "is empty, or has no diff in it"
            raise InputError(f"{name} {what}")
        if self._without_diff:
            self._notes.append(f"No diff was found in {listed(self._without_diff)}.")
        return versions.choose(found, self._notes)

    def _in_argument(self, path: Path, name: str, origin: Origin) -> list[Diff]:
        if path != archives.STANDARD_INPUT and path.is_dir():
            return self._in_folder(folders.on_disk(path, self._unpacker), name, origin)
        if path.name == folders.SERIES:
            beside = [it.name for it in path.parent.glob("*") if _PATCH_NAME.search(it.name)]
            folder = folders.Folder(beside, lambda it: self._unpacker.read(path.parent / it))
            return self._in_series(folder, path.absolute().parent.name, origin)
        data = self._unpacker.read(path)
        if path == archives.STANDARD_INPUT or not path.is_file():
            self.piped[path] = data
            return self._in_data(data, name, origin)
        return _named(self._in_data(data, name, origin), path.name)

    def _in_folder(self, folder: folders.Folder, name: str, origin: Origin) -> list[Diff]:
        if folders.SERIES in folder.files:
            return self._in_series(folder, name, origin)
        found: list[Diff] = []
        for entry in folder.entries():
            own = f"{name}/{entry}"
            if folders.is_bookkeeping(entry):
                self._notes.append(f"The backup or bookkeeping in {own} was not read.")
                continue
            if entry in folder.files:
                found += self._in_file(mail.Part(folder.read(entry), entry), own, origin)
            if (inner := folder.inner(entry)).files:
                label, inside = labels.of_file(entry), origin
                if label.version:  # so that v3/ follows v2/, whatever their files are called
                    thread = origin.thread | {f"{name}/{title}" for title in label.titles}
                    inside = replace(origin, serial=next(self._serials), thread=thread)
                found += _versioned(self._in_folder(inner, own, inside), label.version)
        return found

    def _in_series(self, folder: folders.Folder, name: str, origin: Origin) -> list[Diff]:
        """The list settles what is applied and in what order, so the labels are taken off."""
        lines = list(folders.series(folder.read(folders.SERIES), f"{name}/{folders.SERIES}"))
        found: list[Diff] = []
        for line in lines:
            own = f"{name}/{Path(line.file).name}"
            if not (inside := self._in_data(folder.read(line.file), own, origin)):
                raise InputError(f"{own} is empty, or has no diff in it")
            chosen = versions.choose(inside, self._notes)[:: -1 if line.reverse else 1]
            found += [
                Diff(it.name, it.text, origin, Label(), line.levels, line.reverse) for it in chosen
            ]
        used = {folders.SERIES, *(os.path.normpath(line.file) for line in lines)}
        if unlisted := sorted(set(folder.files) - used):
            self._notes.append(f"The series file leaves out {listed(unlisted)}.")
        return found

    def _in_file(self, part: mail.Part, name: str, origin: Origin) -> list[Diff]:
        """One file among others, in a folder or attached."""
        file = part.file or ""
        if part.kind == "text/html" or file.lower().endswith((".htm", ".html")):
            self._in_html(part.data, name, b"")
        elif found := self._in_data(part.data, name, origin):
            return _named(found, file)
        if (_PATCH_NAME.search(file) or part.kind in _PATCH_KINDS) and "cover-letter" not in file:
            raise InputError(f"{name} has no diff that can be read")
        self._without_diff += [name] * (part.kind != "margin")
        return []

    def _in_data(self, data: bytes, name: str, origin: Origin) -> list[Diff]:
        data = self._unpacker.expanded(data, name)
        if archives.is_archive(data):
            members = self._unpacker.members(data, name)
            return self._in_folder(folders.in_archive(members, name), name, origin)
        if b"\0" in data[:200] and diffs.has_diff(data.replace(b"\0", b"").lstrip(b"\xff\xfe")):
            raise InputError(f"{name} is in UTF-16, or has NUL bytes: save it as UTF-8")
        text = mail.with_newlines(data)
        if _HTML.match(text):
            self._in_html(text, name, b"")
            return []
        pieces = list(itertools.islice(mail.split(text), archives.MOST_FILES + 1))
        several = sum(isinstance(it, mail.Mail) for it in pieces) > 1
        found: list[Diff] = []
        numbers = itertools.count(1)
        for piece in pieces:
            self._unpacker.count(name)
            if isinstance(piece, bytes):
                found += self._in_text(piece, name, origin)
            elif several:
                own = replace(origin, serial=next(self._serials), in_mbox=True)
                found += self._in_mail(piece, f"{name}, mail {next(numbers)}", own)
            else:
                found += self._in_mail(piece, name, origin)
        return found

    def _in_text(self, text: bytes, name: str, origin: Origin) -> list[Diff]:
        if _ENCODED.search(text):
            raise InputError(f"{name} has an encoded mail or file pasted into it: save that apart")
        if diffs.quotes_diff(text):
            self._notes.append(f"The diff that is quoted in {name} was not applied.")
        return [Diff(name, text, origin)] if diffs.has_diff(text) else []

    def _in_html(self, data: bytes, name: str, plain: bytes) -> None:
        """HTML does not keep a diff's lines, so one is taken only from the plain text beside it."""
        text = mail.html_text(data)
        own = re.sub(rb"(?m)^>.*", b"", text)
        if diffs.headings(own) - diffs.headings(plain):
            raise InputError(f"{name} has a diff only as HTML: save it as plain text")
        if diffs.headings(text) - diffs.headings(plain):
            self._notes.append(f"The diff that is quoted in {name} was not applied.")

    def _in_mail(self, letter: mail.Mail, name: str, origin: Origin) -> list[Diff]:
        subject = labels.of_subject(letter.header("subject"))
        # A reply repeats the version that it answers. Only a new one is its own.
        repeated = subject.is_reply and subject.label.version <= self._newest
        label = Label() if repeated else subject.label
        self._newest = max(self._newest, label.version)
        if not letter.is_commit:
            thread = origin.thread | letter.ids | ({subject.topic} - {""})
            origin = Origin(next(self._serials), thread, letter.sent, origin.in_mbox)

        inline, attached = self._in_parts(letter, name, origin)
        if inline and (attached or label.number == 0):
            why = "has a diff attached" if attached else "is a cover letter"
            self._notes.append(f"The diff in the body of {name} was not applied, as that {why}.")
            inline = []
        found = attached or inline
        if not found:
            return [Diff(name, b"", origin, label)] if subject.announces_patch else []
        if len(found) == 1 and label.number != 0:
            return [found[0].labelled(found[0].label.within(label))]
        return _versioned(found, label.version)

    def _in_parts(
        self, letter: mail.Mail, name: str, origin: Origin
    ) -> tuple[list[Diff], list[Diff]]:
        """The diffs in the body, and those attached."""
        parts = list(mail.parts(letter.message, name))
        body = b"\n".join(it.data for it in parts if isinstance(it, mail.Part) and it.file is None)
        inline: list[Diff] = []
        attached: list[Diff] = []
        for number, part in enumerate(parts, 1):
            if isinstance(part, mail.Mail):
                self._unpacker.count(name)
                attached += self._in_mail(part, f"{name}, part {number}", origin)
            elif part.file is None:
                inline += self._in_data(part.data, name, origin)
            elif part.kind == "text/html" and not part.file:
                self._in_html(part.data, name, body)
            elif not part.kind.endswith("-signature"):
                own = f"{name}, {part.file or f'part {number}'}"
                attached += self._in_file(part, own, replace(origin, in_mbox=False))
        return inline, attached


def _versioned(found: list[Diff], version: Version) -> list[Diff]:
    """The version of what holds them counts only if they give none."""
    own = any(it.label.version for it in found)
    return found if own else [it.versioned(version) for it in found]


def _named(found: list[Diff], file: str) -> list[Diff]:
    """A file is renamed more readily than its subject is edited, so its name's version wins."""
    label = labels.of_file(file)
    if len(found) != 1:
        return _versioned(found, label.version)
    [diff] = found
    return [diff.labelled(diff.label.within(label)).versioned(label.version or diff.label.version)]
