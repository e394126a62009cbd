"""Reading pickles as plain data. Loading one would run whatever code it names; this runs nothing.

A class or a function is only a name here, and calling one only makes an `Instance`.
"""

import io
from collections.abc import Iterator
from typing import Any

import attrs

MAX_STEPS = 400_000
MAX_STACK = 100_000
MAX_INT_BITS = 4096

_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_TUPLES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
# How many values each takes to name or to call something.
_CALLS = {"GLOBAL": 0, "STACK_GLOBAL": 2, "REDUCE": 2, "NEWOBJ": 2, "NEWOBJ_EX": 3}
_LITERALS = ("INT", "LONG", "FLOAT", "STRING", "UNICODE", "BYTES")


class BadPickleError(Exception):
    """The bytes are not pickles."""


class PickleLimitError(BadPickleError):
    """The pickles are beyond a limit, which the message gives."""


@attrs.define(eq=False, repr=False)
class Instance:
    """What would have been an object, and the `state` that it would have been given."""

    state: object = None

    def get(self, key: str) -> object:
        # An object with slots has a pair of states.
        states = self.state if isinstance(self.state, tuple) else (self.state,)
        return next((s[key] for s in states if isinstance(s, dict) and key in s), None)


def pickles(data: bytes) -> Iterator[object]:
    """The value of each pickle in a row. They share one memo, as those of one `Pickler` do."""
    from pickletools import genops

    stream, machine, steps = io.BytesIO(data), _Machine(), 0
    try:
        while stream.tell() < len(data):
            for opcode, argument, _ in genops(stream):
                machine.run(opcode.name, argument)
                steps += 1
                if steps > MAX_STEPS or len(machine.stack) + len(machine.marks) > MAX_STACK:
                    raise PickleLimitError(f"{MAX_STEPS:,} opcodes, and {MAX_STACK:,} values open")
            yield machine.stack.pop()
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, Warning):
        ended = stream.tell() >= len(data)
        raise BadPickleError("it is cut off" if ended else f"see byte {stream.tell():,}") from None


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self.marks: list[int] = []
        self.memo: dict[int, object] = {}

    def run(self, name: str, argument: Any) -> None:
        stack = self.stack
        match name:
            case "PROTO" | "FRAME" | "STOP":
                pass
            case "MARK":
                self.marks.append(len(stack))
            case "MEMOIZE":
                self.memo[len(self.memo)] = stack[-1]
            case "PUT" | "BINPUT" | "LONG_BINPUT":
                if not 0 <= argument <= MAX_STEPS:
                    raise ValueError(argument)
                self.memo[argument] = stack[-1]
            case "GET" | "BINGET" | "LONG_BINGET":
                stack.append(self.memo[argument])
            case "EMPTY_LIST" | "EMPTY_SET":
                stack.append([])
            case "EMPTY_DICT":
                stack.append({})
            case "LIST" | "FROZENSET":
                stack.append(self._marked())
            case "TUPLE":
                stack.append(tuple(self._marked()))
            case "DICT":
                stack.append(_entries(self._marked()))
            case "APPEND" | "APPENDS" | "ADDITEMS":
                items = self._top(1) if name == "APPEND" else self._marked()
                if not isinstance(stack[-1], Instance):
                    stack[-1].extend(items)
            case "SETITEM" | "SETITEMS":
                items = self._top(2) if name == "SETITEM" else self._marked()
                if not isinstance(stack[-1], Instance):
                    stack[-1].update(_entries(items))
            case "OBJ" | "INST":
                self._marked()
                stack.append(Instance())
            case "BUILD":
                state = stack.pop()
                stack[-1].state = state
            case "POP":
                stack.pop()
            case "POP_MARK":
                self._marked()
            case "DUP":
                stack.append(stack[-1])
            case _:
                stack.append(self._value(name, argument))

    def _value(self, name: str, argument: object) -> object:
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name in _TUPLES:
            return tuple(self._top(_TUPLES[name]))
        if name in _CALLS:
            self._top(_CALLS[name])
            return Instance()
        if isinstance(argument, int) and argument.bit_length() > MAX_INT_BITS:
            raise PickleLimitError(f"{MAX_INT_BITS:,} bits in a number")
        if not any(kind in name for kind in _LITERALS):
            raise ValueError(name)
        # Python 2's strings are bytes, which `genops` gives a character each.
        if "STRING" in name and isinstance(argument, str):
            return argument.encode("latin-1").decode(errors="replace")
        return argument

    def _top(self, count: int) -> list[object]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def _marked(self) -> list[object]:
        return self._top(len(self.stack) - self.marks.pop())


def _entries(items: list[object]) -> dict[str, object]:
    """Only text is kept as a key: hashing anything nested could take for ever."""
    pairs = zip(items[::2], items[1::2], strict=True)
    return {key: value for key, value in pairs if isinstance(key, str)}
