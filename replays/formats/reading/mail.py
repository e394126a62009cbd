"""A saved mail (`.eml`) or a mailbox as the files in it: each text, and each attachment."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count, takewhile
from typing import TYPE_CHECKING, Any

import attrs

from ....engine.wording import quote
from ..format import malformed, too_large
from ..headers import known_key
from .decoding import RawFile, as_declared, decode

if TYPE_CHECKING:
    from email.message import EmailMessage, MIMEPart

MAX_MAIL_BYTES = 50_000_000
MAX_MAIL_LINES = 1_000_000
MAX_PARTS = 1000
MAX_DEPTH = 30
# The `Content-` headers are the only ones that get parsed, and that is slow.
MAX_CONTENT_HEADER = 4000
MAX_CONTENT_HEADERS = 200_000

_HEADER = re.compile(r"\*?([A-Za-z][\w-]*):")
# Only a mail program writes these. Without one, the headers were pasted, and so is the text.
_TECHNICAL = {"mime-version", "content-type", "content-transfer-encoding", "message-id"}
_TECHNICAL |= {"received", "return-path", "delivered-to"}
_HIDDEN = re.compile(r"<(head|style|script)\b.*?(?:</\1>|\Z)", re.I | re.S)
_TAG = re.compile(r"</?(\w*+)[^<>]*+>")
# A vertical tab stands for a block's edge: however many meet, they make one line break.
_BLOCKS = "div p pre blockquote table tr ul ol li hr h1 h2 h3 h4 h5 h6"
_SHOWN_AS = {"br": "\n", "td": " ", "th": " "} | dict.fromkeys(_BLOCKS.split(), "\v")


@attrs.frozen
class MailPart:
    """`name` is how a message speaks of it."""

    name: str
    data: bytes
    attached: bool


def header_names(lines: Iterable[str]) -> set[str]:
    return {match[1].lower() for text in lines if (match := _HEADER.match(text.lstrip()))}


def is_mail(file: RawFile) -> bool:
    block = list(takewhile(str.strip, file.first_text.lstrip().splitlines()))
    if not block or not (_HEADER.match(block[0]) or block[0].startswith("From ")):
        return False
    ours = any(known_key(text) in ("variant", "deal") for text in block)
    return not ours and not header_names(block).isdisjoint(_TECHNICAL)


def parts_of(file: RawFile) -> list[MailPart]:
    """The parts of a mail, or of a mailbox's mails, in order."""
    data = file.whole(MAX_MAIL_BYTES, "a mail")
    # Each part has an encoding of its own, unless an editor has saved the whole mail as UTF-16.
    data = decode(data)[0].encode() if b"\0" in data[:10] else data
    data = data.removeprefix(BOM_UTF8).lstrip()
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    if data.count(b"\n") > MAX_MAIL_LINES:
        raise too_large(f"a mail has at most {MAX_MAIL_LINES:,} lines")
    # Lines may gain spaces on their way, which would spoil a soft line break or a header's value.
    data = re.sub(rb"(?im)(=|^content-transfer-encoding:[ \t]*[\w-]+)[ \t]++(?=\r?$)", rb"\1", data)
    parse = _parser()
    try:
        mails = _in_mailbox(data) if data.startswith(b"From ") else [data]
        return [part for mail in mails for part in _parts(parse(mail))]
    # `email` has no error of its own for most headers that it cannot parse.
    except (RecursionError, ValueError, LookupError, TypeError, AttributeError):
        raise malformed("this mail is damaged", hint="Save the game in it as a file.") from None


def _in_mailbox(data: bytes) -> list[bytes]:
    """The standard library's reader needs a file, and on Windows misreads Unix line endings."""
    if data.count(b"\nFrom ") >= MAX_PARTS:
        raise too_large(f"a mail has at most {MAX_PARTS:,} parts")
    mails: list[list[bytes]] = []
    for piece in re.split(rb"(?m)^(?=From )", data)[1:]:
        # A sentence that starts with From may be unescaped. No mail header follows it.
        block = takewhile(str.strip, piece.decode("latin-1").split("\n"))
        if not mails or not header_names(block).isdisjoint({"from", *_TECHNICAL}):
            mails.append([])
        mails[-1].append(piece)
    return [re.sub(rb"(?m)^>(>*From )", rb"\1", b"".join(pieces)) for pieces in mails]


def _parser() -> "Callable[[bytes], EmailMessage]":
    """`email`'s parser, which stops as soon as all that it has read passes a limit."""
    from email import message_from_bytes, policy
    from email.message import EmailMessage

    parts, header_size = count(1), 0

    class Limited(EmailMessage):
        depth = 0

        def attach(self, payload: Any) -> None:
            payload.depth = self.depth + 1
            if payload.depth > MAX_DEPTH:
                raise too_large(f"a mail's parts nest at most {MAX_DEPTH} deep")
            count_part()
            super().attach(payload)

        def set_raw(self, name: str, value: str) -> None:
            nonlocal header_size
            if name.lower().startswith("content-"):
                header_size += len(value)
                if len(value) > MAX_CONTENT_HEADER or header_size > MAX_CONTENT_HEADERS:
                    raise too_large(
                        f"a mail's Content- headers have at most {MAX_CONTENT_HEADER:,} characters"
                        f" each, and {MAX_CONTENT_HEADERS:,} in all"
                    )
                super().set_raw(name, value)

    def count_part() -> None:
        if next(parts) > MAX_PARTS:
            raise too_large(f"a mail has at most {MAX_PARTS:,} parts")

    def parse(data: bytes) -> EmailMessage:
        count_part()
        return message_from_bytes(data, Limited, policy=remembering)

    # The default policy would parse a header afresh each time that it is asked for.
    remembering = policy.default.clone(header_factory=cache(policy.default.header_factory))
    return parse


def _parts(message: "MIMEPart") -> Iterator[MailPart]:
    if message.is_multipart():
        for index, inner in enumerate(message.iter_parts()):
            # An alternative repeats the first, plainer text, but may add attachments.
            repeats = index > 0 and message.get_content_subtype() == "alternative"
            yield from (part for part in _parts(inner) if part.attached or not repeats)
        return
    name, data = message.get_filename(), message.get_payload(decode=True)
    assert isinstance(data, bytes)
    if message.get_content_maintype() == "text":
        # If the charset is missing or untrue, the bytes are decoded later, as any file's are.
        data = as_declared(data, message.get_content_charset())
    if name or message.is_attachment() or message.get_content_maintype() != "text":
        yield MailPart(f"the attachment {quote(name)}" if name else "an attachment", data, True)
        return
    text = data.decode(errors="surrogateescape").replace("\r\n", "\n")
    if message.get_content_subtype() == "html":
        text = _as_shown(text)
    elif str(message.get_param("format")).lower() == "flowed":
        text = _unflowed(text, "" if str(message.get_param("delsp")).lower() == "yes" else " ")
    yield MailPart("the mail's text", text.encode(errors="surrogateescape"), False)


def _unflowed(text: str, joint: str) -> str:
    """In flowed text, a line that ends in a space goes on in the next of the same depth."""
    lines: list[list[str]] = []
    marks, flows = "", False
    for row in text.split("\n"):
        body = row.lstrip(">")
        depth, body = row[: len(row) - len(body)], body.removeprefix(" ")
        if flows and depth == marks and body:
            lines[-1][-1] = lines[-1][-1][:-1] + joint
            lines[-1].append(body)
        else:
            lines.append([depth and f"{depth} ", body])
        marks, flows = depth, body.endswith(" ") and body != "-- "
    return "\n".join(map("".join, lines))


def _as_shown(markup: str) -> str:
    """The lines of a mail that came only as HTML."""
    from html import unescape

    def shown(tag: re.Match[str]) -> str:
        return _SHOWN_AS.get(tag[1].lower(), "")

    markup = _HIDDEN.sub("", markup)
    text = _TAG.sub(shown, markup if "<pre" in markup else markup.replace("\n", " "))
    return unescape(re.sub(r"\n?\v[\v ]*", "\n", text))
