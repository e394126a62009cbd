"""The solver's compiled kernel. Everything else about the package is in pyproject.toml."""

import sys
from pathlib import Path

from setuptools import Extension, setup

SOURCE = Path("engine/solver/c")

setup(
    ext_modules=[
        Extension(
            "cardlog.engine.solver._kernel",
            sources=sorted(path.as_posix() for path in SOURCE.glob("*.c")),
            depends=sorted(path.as_posix() for path in SOURCE.glob("*.h")),
            extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-fvisibility=hidden"],
            py_limited_api=True,
            # A failed build is a warning: the search in Python takes over.
            optional=True,
        )
    ]
)
