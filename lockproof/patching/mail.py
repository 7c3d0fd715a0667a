"""Splits text into mails, and a mail into its parts."""

import email
import email.errors
import email.policy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from html.parser import HTMLParser

from lockproof.core.errors import InputError

_HEADERS = rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?i:from|subject|mime-version|content-type):"
_SEPARATOR = re.compile(rb"(?m)^(?:From .*|>+From \w{40,} .*)\n(?=%s)" % _HEADERS)
_COMMIT = re.compile(rb">*From \w{40,} ")
_ENCODINGS = ("", "7bit", "8bit", "binary", "base64", "quoted-printable", "x-uuencode", "uuencode")
_DAMAGE = (
    email.errors.CloseBoundaryNotFoundDefect,
    email.errors.StartBoundaryNotFoundDefect,
    email.errors.NoBoundaryInMultipartDefect,
    email.errors.InvalidBase64CharactersDefect,
    email.errors.InvalidBase64LengthDefect,
    email.errors.InvalidBase64PaddingDefect,
)


@dataclass(frozen=True)
class Mail:
    message: Message
    is_commit: bool = False  # as `git format-patch` wrote it, so its date is not of any sending

    def header(self, name: str) -> str:
        raw = next((text for key, text in self.message.raw_items() if key.lower() == name), "")
        return str(email.policy.default.header_fetch_parse("subject", raw))  # as free text

    @property
    def sent(self) -> float | None:
        date = parsedate_tz(self.header("date"))
        return mktime_tz(date) if date and 1970 <= date[0] <= 9999 and not self.is_commit else None

    @property
    def ids(self) -> set[str]:
        """Its own, and those of the mails that it answers."""
        headers = map(self.header, ("message-id", "in-reply-to", "references"))
        return set(re.findall(r"<[^<>]+>", " ".join(headers)))


@dataclass(frozen=True)
class Part:
    data: bytes
    file: str | None = None  # None in the body, and empty for an attachment with no name
    kind: str = "text/plain"


def with_newlines(data: bytes) -> bytes:
    return b"".join(line.removeprefix(b"\xef\xbb\xbf") + b"\n" for line in data.splitlines())


def split(text: bytes) -> Iterator[Mail | bytes]:
    """The mails in a text, and what comes before the first.

    A "From " line starts a mail only if headers follow, and not inside a mail that has parts or
    was saved on its own: there it belongs to the text.
    """
    if re.match(_HEADERS, text):
        yield Mail(_parsed(text))
        return
    separator = _SEPARATOR.search(text)
    yield text[: separator.start()] if separator else text
    while separator:
        following = _following(text, separator)
        own = text[separator.end() : following.start() if following else None]
        yield Mail(_parsed(own), bool(_COMMIT.match(separator[0])))
        separator = following


def _following(text: bytes, separator: re.Match[bytes]) -> re.Match[bytes] | None:
    start = separator.end()
    headers = _parsed(text[start : max(text.find(b"\n\n", start), start) + 1])
    if boundary := headers.get_boundary():
        start = max(text.find(f"\n--{boundary}--".encode(errors="replace"), start), start)
    # A commit that is pasted into an encoded body has to be decoded with it.
    encoded = "quoted" in str(headers.get("content-transfer-encoding")).lower()
    later = _SEPARATOR.finditer(text, start)
    return next((it for it in later if not (encoded and _COMMIT.match(it[0]))), None)


def _parsed(text: bytes) -> Message:
    return email.message_from_bytes(text, policy=email.policy.default)


def parts(message: Message, name: str) -> Iterator[Part | Mail]:
    """Every leaf, decoded, and every forwarded mail."""
    encoding = str(message.get("content-transfer-encoding", "")).strip().lower()
    data, kind = message.get_payload(decode=True), message.get_content_type()
    if any(isinstance(it, _DAMAGE) for it in message.defects):
        raise InputError(f"{name} is cut short or damaged: its parts cannot all be decoded")
    if encoding not in (_ENCODINGS[:4] if message.is_multipart() else _ENCODINGS):
        raise InputError(f"{name} has a part of type {kind} in {encoding}, which is not read")
    if kind in ("message/partial", "message/external-body", "multipart/encrypted"):
        raise InputError(f"{name} has a part of type {kind}, which is not read")
    if isinstance(data, bytes):
        attached = message.get_content_disposition() == "attachment" or kind != "text/plain"
        file = message.get_filename() or ("" if attached else None)
        yield Part(_unflowed(data, message), file, kind)
        return
    for inner in message.get_payload():
        if isinstance(inner, Message):
            yield from [Mail(inner)] if kind.startswith("message/") else parts(inner, name)
    for margin in (message.preamble, message.epilogue):
        if margin and margin.strip():
            yield Part(margin.lstrip("\n").encode(errors="surrogateescape"), "", "margin")


def _unflowed(data: bytes, message: Message) -> bytes:
    """RFC 3676. Breaks that keep their space are rejoined later, as an archive's are."""
    if str(message.get_param("format")).lower() != "flowed":
        return data
    data = re.sub(rb"(?m)^ ", b"", with_newlines(data))
    if str(message.get_param("delsp")).lower() == "yes":
        data = re.sub(rb"(?m)^(?!-- $)(.+) \n", rb"\1", data)
    return data


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self._quotes = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._quotes += tag == "blockquote"
        self.text += ["\n"] * (tag in ("br", "div", "p", "pre", "tr", "li", "blockquote"))

    def handle_endtag(self, tag: str) -> None:
        self._quotes -= tag == "blockquote"
        self.text += ["\n"] * (tag == "blockquote")

    def handle_data(self, data: str) -> None:
        data = data.replace("\xa0", " ")
        self.text.append(re.sub(r"(?m)^", "> ", data) if self._quotes > 0 else data)


def html_text(data: bytes) -> bytes:
    """Good enough to see that a page has a diff, and not to apply it."""
    page = _Page()
    page.feed(data.decode(errors="replace"))
    page.close()
    return "".join(page.text).encode()
