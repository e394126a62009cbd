"""Which kernels this installation has, and which one a search gets."""

from ..errors import InputError
from ..wording import quote
from . import compiled
from .budget import Kernel


def available_kernels() -> tuple[Kernel, ...]:
    """The kernels that can run here, the fastest first."""
    return (Kernel.COMPILED, Kernel.PYTHON) if compiled.IS_BUILT else (Kernel.PYTHON,)


def choose_kernel(name: str | None = None) -> Kernel:
    """The kernel of this name, or the fastest. Raises `InputError` if it is not there."""
    if not name:
        return available_kernels()[0]
    if name not in tuple(Kernel):
        raise InputError(f"there is no kernel {quote(name)}", "Choose compiled or python.")
    if name not in available_kernels():
        raise InputError(
            "the compiled kernel was not built when cardlog was installed",
            "Install a C compiler and Python's headers, and then cardlog again. With uv, first run"
            " `uv cache clean cardlog`, or it will use the same build.",
        )
    return Kernel(name)
