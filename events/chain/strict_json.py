"""JSON with one reading and one spelling."""

import json
from collections import Counter
from typing import Any, NoReturn

from ...engine.wording import quote
from ..errors import BadEventError


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quote(key)} appears twice")
    return found


def _not_whole(number: str) -> NoReturn:
    raise ValueError(f"{quote(number)} is not a whole number")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_not_whole, parse_constant=_not_whole
)
_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def dumps(value: object) -> str:
    """The canonical spelling: keys sorted, no spaces, only the escapes that JSON requires."""
    return _ENCODER.encode(value)


def loads(text: str) -> dict[str, Any]:
    """A JSON object with no repeated key, fraction, NaN or lone surrogate."""
    try:
        # A stored body has no white space around it, and looking for some takes as long again.
        value, end = _DECODER.raw_decode(text) if text.startswith("{") else (None, -1)
        value = value if end == len(text) else _DECODER.decode(text)
        if "\\u" in text or not text.isascii():
            dumps(value).encode()
    except RecursionError:
        raise BadEventError("the JSON is nested too deeply") from None
    except UnicodeEncodeError:
        raise BadEventError("the JSON holds a lone surrogate") from None
    except json.JSONDecodeError as error:
        raise BadEventError(f"this is not JSON (it breaks at column {error.colno})") from None
    except ValueError as error:
        raise BadEventError(str(error).partition(";")[0]) from None
    if not isinstance(value, dict):
        raise BadEventError("this is not a JSON object")
    return value
