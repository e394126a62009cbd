"""A saved mail (`.eml`) as the files in it: its text, and each attachment."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING

import attrs

from ....engine.wording import quote
from .headers import known_key
from .interface import malformed

if TYPE_CHECKING:
    from email.message import Message

MAX_MAIL_BYTES = 50_000_000
MOST_PARTS = 1000

_HEADER = re.compile(r"\*?([A-Za-z][\w-]*):")
_SHOWN = {"from", "to", "cc", "bcc", "date", "sent", "subject", "reply-to", "importance"}
# Only a mail program writes these. Without one, the headers were pasted, and so is the text.
_TECHNICAL = {"mime-version", "content-type", "content-transfer-encoding", "message-id"}
_TECHNICAL |= {"received", "return-path", "delivered-to"}
_NEXT_MAIL = re.compile(rb"^From \S+ .*\d:\d\d.*\n?", re.M)
_PADDED_BREAK = re.compile(r"=[ \t]+(?=\r?\n)")
_HIDDEN = re.compile(r"<(head|style|script)\b.*?(?:</\1>|\Z)", re.I | re.S)
_TAG = re.compile(r"<(/?\w*+)[^<>]*+>")


@attrs.frozen
class Part:
    """`name` is how a message speaks of it."""

    name: str
    data: bytes
    attached: bool


def header_names(lines: Iterable[str]) -> set[str]:
    return {match[1].lower() for text in lines if (match := _HEADER.match(text.lstrip()))}


def is_mail_header(text: str) -> bool:
    """Whether a line is one of the headers that a mail program shows."""
    return bool(header_names([text]) & _SHOWN)


def is_mail(head: str) -> bool:
    """Whether a file that starts with this text is a saved mail."""
    block = list(takewhile(str.strip, head.lstrip("\ufeff \r\n").splitlines()))
    if not block or not (_HEADER.match(block[0]) or block[0].startswith("From ")):
        return False
    ours = any(known_key(text) in ("variant", "deal") for text in block)
    return not ours and not header_names(block).isdisjoint(_TECHNICAL)


def parts_of(data: bytes) -> list[Part]:
    """The parts of a mail, or of a mailbox's mails, in order."""
    from email import message_from_bytes
    from email.errors import MessageError

    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    mails = (mail.lstrip() for mail in _NEXT_MAIL.split(data.removeprefix(b"\xef\xbb\xbf")))
    try:
        parts = [part for mail in mails if mail for part in _parts(message_from_bytes(mail))]
    except (MessageError, RecursionError, ValueError, LookupError, TypeError):
        raise malformed("this mail is damaged", hint="Save the game in it as a file.") from None
    if len(parts) > MOST_PARTS:
        raise malformed(f"a mail has at most {MOST_PARTS:,} parts")
    return parts


def _parts(message: "Message") -> Iterator[Part]:
    if message.is_multipart():
        inner = [part for part in message.get_payload() if not isinstance(part, str)]
        if message.get_content_subtype() == "alternative":
            # The same text twice, the plainer first; but only the richer may have attachments.
            yield from (part for first in inner[:1] for part in _parts(first))
            yield from (part for rich in inner[1:] for part in _parts(rich) if part.attached)
        else:
            yield from (part for each in inner for part in _parts(each))
        return
    _mend_padding(message)
    payload, name = message.get_payload(decode=True), message.get_filename()
    data = payload if isinstance(payload, bytes) else b""
    attached = bool(name) or message.get_content_disposition() == "attachment"
    if attached or message.get_content_maintype() != "text":
        yield Part(f"the attachment {quote(name)}" if name else "an attachment", data, True)
    else:
        yield Part("the mail's text", _text(message, data), False)


def _mend_padding(message: "Message") -> None:
    """Lines may gain spaces on their way, which the standard library does not allow for."""
    if encoding := str(message.get("content-transfer-encoding", "")).strip().lower():
        message.replace_header("content-transfer-encoding", encoding)
    if encoding == "quoted-printable" and (encoded := str(message.get_payload())).isascii():
        message.set_payload(_PADDED_BREAK.sub("=", encoded))


def _text(message: "Message", data: bytes) -> bytes:
    text = data.decode(errors="surrogateescape")
    with suppress(LookupError, ValueError):  # mail does lie about its encoding
        text = data.decode(message.get_content_charset() or "utf-8")
    text = text.replace("\r\n", "\n")
    if message.get_content_subtype() == "html":
        text = _as_shown(text)
    elif str(message.get_param("format")).lower() == "flowed":
        text = _unwrapped(text, "" if str(message.get_param("delsp")).lower() == "yes" else " ")
    return text.encode(errors="surrogateescape")


def _unwrapped(text: str, joint: str) -> str:
    """In flowed text, a line that ends in a space goes on in the next of the same depth."""
    lines: list[list[str]] = []
    marks, flows = "", False
    for line in text.split("\n"):
        body = line.lstrip(">")
        depth, body = line[: len(line) - len(body)], body.removeprefix(" ")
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
        return "\n" if tag[1].lower() in ("br", "/p", "/div", "/tr", "/li", "/pre") else ""

    markup = _HIDDEN.sub("", markup)
    return unescape(_TAG.sub(shown, markup if "<pre" in markup else markup.replace("\n", " ")))
