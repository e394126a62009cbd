"""Turning the crash that a wrong argument causes into an error that says what is wanted."""

import inspect
from collections.abc import Callable
from functools import wraps
from types import NoneType, UnionType
from typing import IO, Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from .errors import CardlogError, InputError

P = ParamSpec("P")
T = TypeVar("T")


class ArgumentError(InputError, TypeError):
    """An argument is not of the type that the call takes."""


def explains_arguments(function: Callable[P, T]) -> Callable[P, T]:
    """If the call crashes, and an argument does not fit its annotation, raise `ArgumentError`.

    Nothing is checked until then, so a call that works is neither slowed nor refused.
    """

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except Exception as error:
            _blame_an_argument(error, function, args, kwargs)
            raise

    @wraps(function)
    def stream(*args: Any, **kwargs: Any) -> Any:
        try:
            yield from function(*args, **kwargs)  # type: ignore[misc]
        except Exception as error:
            _blame_an_argument(error, function, args, kwargs)
            raise

    return stream if inspect.isgeneratorfunction(function) else call


def methods_explain_arguments(kind: type[T]) -> type[T]:
    """`explains_arguments` for each public method of a class."""
    for name, method in inspect.getmembers(kind, inspect.isfunction):
        if not name.startswith("_"):
            setattr(kind, name, explains_arguments(method))
    return kind


def _blame_an_argument(error: Exception, function: Any, args: Any, kwargs: Any) -> None:
    # An inner call's `ArgumentError` is worded again, for the call that the user made.
    if isinstance(error, CardlogError) and not isinstance(error, ArgumentError):
        return
    signature, hints = inspect.signature(function), get_type_hints(function)
    try:
        given = signature.bind(*args, **kwargs).arguments
    except TypeError:  # too few or too many, which Python's own error says
        return
    for name, value in given.items():
        is_many = signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL
        for one in value if is_many else (value,):
            if name in hints and not _fits(one, hints[name]):
                called = function.__qualname__.removesuffix(".__init__")
                wanted = " or ".join(_names(hints[name]))
                raise ArgumentError(
                    f"{called}() takes {wanted} for {name}, not {_type_of(one)}"
                ) from error


def _fits(value: object, hint: Any) -> bool:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind is Literal:
        return value in parts
    if kind is IO:  # which no real stream derives from
        return hasattr(value, "read")
    if len(parts) == 1 and isinstance(value, list | tuple) and isinstance(value, kind):
        return all(_fits(item, parts[0]) for item in value)
    return kind is bool or isinstance(value, int | float if kind is float else kind)


def _names(hint: Any) -> list[str]:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return [name for part in parts for name in _names(part)]
    if kind is Literal:
        return list(map(repr, parts))
    items = f"[{' | '.join(_names(parts[0]))}]" if len(parts) == 1 else ""
    return ["None" if kind is NoneType else kind.__name__ + items]


def _type_of(value: object) -> str:
    """Never the value itself, which may be a whole log."""
    items = {type(item).__name__ for item in value} if isinstance(value, list | tuple) else ()
    return type(value).__name__ + (f"[{' | '.join(sorted(items))}]" if items else "")
