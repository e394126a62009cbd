"""Which kernels this installation has, and which one a search gets."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..rules import Build, EmptyPile, Rules
from ..wording import quote
from . import tuned
from .budget import Kernel

if TYPE_CHECKING:
    from .kernel.weights import Weights

HOW_TO_COMPILE = (
    "Install a C compiler and Python's headers, and then cardlog again;"
    " `pip install -v` shows why a build fails. With uv, first run `uv cache clean cardlog`."
)


@cache
def available_kernels() -> tuple[Kernel, ...]:
    """The kernels that can run here, the fastest first."""
    try:
        import_module(".kernel._compiled", __package__)
    except ImportError:
        return (Kernel.PYTHON,)
    return Kernel.COMPILED, Kernel.PYTHON


@cache
def choose_kernel(name: str | None = None) -> Kernel:
    """The kernel of this name, or the fastest. Raises `InputError` if it is not there."""
    if not name:
        return available_kernels()[0]
    if name not in tuple(Kernel):
        raise InputError(f"there is no kernel {quote(name)}", "Choose compiled or python.")
    if name not in available_kernels():
        raise InputError("the solver was not compiled when cardlog was installed", HOW_TO_COMPILE)
    return Kernel(name)


@cache
def load(name: str | None) -> Any:
    """That kernel's module, which has the names in `kernel/uncompiled.py`."""
    is_compiled = choose_kernel(name) is Kernel.COMPILED
    return import_module(".kernel._compiled" if is_compiled else ".kernel.uncompiled", __package__)


@cache
def weights(name: str | None, rules: Rules, shortening: bool = False) -> "Weights":
    """That kernel's weights, as they were tuned for the variant that is most like these rules."""
    if rules.build in (Build.ALTERNATE_COLOURS, Build.ANY_SUIT):
        variant = "freecell"
    elif rules.decks == 2:
        variant = "bakers-two-deck"
    else:
        variant = "bakers-game" if rules.empty_pile is EmptyPile.ANY else "seahaven"
    table = tuned.SHORTENING if shortening else tuned.FINDING
    found: Weights = load(name).Weights(**table[variant])
    return found


def is_dug(rules: Rules) -> bool:
    """Whether digging is all there is to a game under these rules, as in Doublet Cell."""
    return (
        rules.decks == 1 and rules.build is Build.NEVER and rules.empty_pile is EmptyPile.FROM_CELL
    )
