"""A diff, and what its subject and its file's name say of its place in a series."""

import re
from dataclasses import dataclass, replace

Version = tuple[int, ...]  # empty if none is given

_VERSION = re.compile(r"(?i)(?:(?<![a-z0-9])|(?<=patch))v(\d{1,14}(?:\.\d{1,4})*)(?![a-z0-9])")
_PART = re.compile(r"(?<![\d/])(\d{1,3}) ?(?:/| of ) ?(\d{1,3})(?![\d/])")
_FILE_NUMBER = re.compile(r"(?<!\d)0\d{3}(?!\d)|^[-_]?\d{1,3}(?=[-_. ]|$)")
_ENDINGS = re.compile(r"(?i)(\.(patch|diff|txt|eml|mbox|tar|zip|t?gz|t?bz2|t?xz))+$")
_PREFIX = re.compile(r"\s*(?:\[([^]]*)\]|(?i:fwd?)\s*:|((?i:re|aw|sv|antw|回复|答复))\s*[:\uff1a])")


@dataclass(frozen=True)
class Label:
    version: Version = ()
    number: int | None = None  # 0 for a cover letter
    total: int | None = None
    titles: frozenset[str] = frozenset()

    def within(self, outer: "Label") -> "Label":
        """With what it lacks taken from the mail or the file that holds nothing else."""
        counted = self if self.total or outer.number is None else outer
        return Label(
            self.version or outer.version, counted.number, counted.total, self.titles | outer.titles
        )


@dataclass(frozen=True)
class Origin:
    """The mail or the folder that a diff came in."""

    serial: int  # in the order of reading
    thread: frozenset[str] = frozenset()  # origins that share one of these belong together
    sent: float | None = None
    in_mbox: bool = False  # it is one of several mails in a file


@dataclass(frozen=True)
class Diff:
    name: str  # for the report, so with no local path
    text: bytes  # empty for a cover letter, or a mail that lacks the patch that it announces
    origin: Origin
    label: Label = Label()
    levels: int | None = None  # to strip from its names, if a series file says
    reverse: bool = False

    def labelled(self, label: Label) -> "Diff":
        return replace(self, label=label)

    def versioned(self, version: Version) -> "Diff":
        return self.labelled(replace(self.label, version=version))


@dataclass(frozen=True)
class Subject:
    label: Label
    topic: str
    is_reply: bool
    announces_patch: bool


def spelled(version: Version) -> str:
    return "v" + ".".join(map(str, version))


def _version(match: re.Match[str] | None) -> Version:
    return tuple(map(int, match[1].split("."))) if match else ()


def _title(text: str) -> str:
    """The same for a subject and for the file name that git makes of it."""
    return re.sub(r"[\W_]", "", text.casefold())


def of_file(name: str) -> Label:
    stem = _ENDINGS.sub("", name)
    version = _version(_VERSION.search(stem))
    stem = _VERSION.sub("", stem, count=1)
    number = _FILE_NUMBER.search(stem)
    title = _title(_FILE_NUMBER.sub("", stem, count=1))
    titles = frozenset([title] if title or version else [])
    return Label(version, int(number[0].lstrip("-_")) if number else None, None, titles)


def of_subject(subject: str) -> Subject:
    tags, is_reply = "", False
    while prefix := _PREFIX.match(subject):
        tags += f" {prefix[1] or ''}"
        is_reply |= prefix[2] is not None
        subject = subject[prefix.end() :]
    part = _PART.search(tags)
    announces = bool(part or re.search(r"(?i)patch", tags))
    version = _version(_VERSION.search(tags))
    # Without a tag, a subject may end in its version. With one, "protocol v3" is just a title.
    if not announces and (ending := _VERSION.search(subject)):  # noqa: SIM102
        if not _title(subject[ending.end() :]):
            version, subject = _version(ending), subject[: ending.start()]
    topic = _title(subject)
    titles = frozenset([topic] if version or (announces and topic) else [])
    number, total = map(int, part.groups()) if part else (None, None)
    label = Label(version) if is_reply else Label(version, number, total, titles)
    return Subject(label, topic, is_reply, announces and not is_reply)
