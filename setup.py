"""Compiling the solver's kernel. Everything else about the package is in pyproject.toml."""

import ast
import os
import subprocess
import sys
import sysconfig
from distutils.ccompiler import new_compiler
from distutils.sysconfig import customize_compiler
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError, CompileError

KERNEL = Path("engine/solver/kernel")
HEADERS = Path(sysconfig.get_path("include"))
# The limited API lets one build serve every later Python, but free-threaded ones do not have it.
LIMITED = not sysconfig.get_config_var("Py_GIL_DISABLED")
DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "wraparound": False,
    "initializedcheck": False,
    "auto_pickle": False,
    "boundscheck": bool(os.environ.get("CARDLOG_BOUNDS_CHECKS")),
    "freethreading_compatible": True,  # searches share nothing
}
# Counting a set's cards is one instruction on any 64-bit PC since 2008, if the compiler may use it.
FLAGS = ["-O3", "-g0", *(["-mpopcnt"] if sysconfig.get_platform() == "linux-x86_64" else [])]
# A C compiler from the package index, for the platforms on which it has wheels.
ZIG = (
    "ziglang>=0.15; sys_platform in 'linux darwin win32'"
    " and platform_machine in 'x86_64 AMD64 aarch64 arm64 ARM64'"
)


def joined_kernel() -> str:
    """The kernel's modules as one, so that calls between them are direct and can be inlined."""
    bodies, imports = {}, TopologicalSorter[str]()
    for path in sorted(KERNEL.glob("[!_]*.py")):
        body = ast.parse(path.read_bytes()).body
        froms = [node for node in body if isinstance(node, ast.ImportFrom)]
        dropped = [node for node in froms if node.level == 1 or node.module == "__future__"]
        imports.add(path.stem, *(node.module for node in dropped if node.level))
        bodies[path.stem] = [node for node in body if node not in dropped]
    joined = ast.Module([node for name in imports.static_order() for node in bodies[name]], [])
    for node in ast.walk(joined):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            implied = (f"cython.{name}" for name in implied_decorators(node))
            node.decorator_list[:0] = [ast.parse(text, mode="eval").body for text in implied]
    return ast.unparse(joined)


def implied_decorators(definition: ast.ClassDef | ast.FunctionDef) -> list[str]:
    """What holds throughout the kernel, as its `__init__.py` says. Cython has no such defaults."""
    decorators = set(map(ast.unparse, definition.decorator_list))
    if "cython.cfunc" not in decorators:
        return ["final"] if "cython.cclass" in decorators else []
    nodes = list(ast.walk(definition))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names -= {n.arg for n in nodes if isinstance(n, ast.arg)}
    names -= {ast.unparse(n.target) for n in nodes if isinstance(n, ast.AnnAssign)}
    ints = [f"locals({name}=Int)" for name in sorted(names)]
    void = ["returns(cython.void)"] if ast.unparse(definition.returns) == "None" else []
    return ["inline", "nogil", "exceptval(check=False)", *ints, *void]


@cache
def needs_zig() -> bool:
    """Whether Python's headers are here, but no compiler that can use them."""
    compiler = new_compiler()
    customize_compiler(compiler)
    with TemporaryDirectory() as folder:
        (source := Path(folder, "trial.c")).write_text("#include <Python.h>\n")
        try:
            includes = [str(HEADERS), sysconfig.get_path("platinclude")]
            compiler.compile([str(source)], folder, include_dirs=includes)
        except (BaseError, CCompilerError):
            return (HEADERS / "Python.h").exists()
    return False


class BuildKernel(build_ext):
    def build_extension(self, extension: Extension) -> None:
        from Cython.Build import cythonize
        from Cython.Compiler.Errors import PyrexError

        source = Path(self.build_temp, "_compiled.py")
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(joined_kernel(), "utf-8")
        try:
            joined = Extension(extension.name, [str(source)])
            extension.sources = cythonize(joined, compiler_directives=DIRECTIVES)[0].sources
            if needs_zig():
                self.build_with_zig(extension)
            else:
                super().build_extension(extension)
        except (PyrexError, subprocess.CalledProcessError) as error:
            raise CompileError(error) from error  # which an optional extension may end with

    def build_with_zig(self, extension: Extension) -> None:
        built = Path(self.get_ext_fullpath(extension.name))
        built.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "ziglang", "cc", "-shared", "-fPIC", "-mcpu=baseline"]
        command += [*FLAGS, "-fwrapv", *extension.sources, "-o", str(built)]
        command += [f"-I{folder}" for folder in self.include_dirs]
        command += [f"-D{name}={value}" for name, value in extension.define_macros]
        if sys.platform == "darwin":
            command += ["-undefined", "dynamic_lookup"]
        elif sys.platform == "win32":
            library = "python3" if LIMITED else f"python3{sys.version_info.minor}t"
            command += [str(Path(sys.base_prefix, "libs", f"{library}.lib"))]
        caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), self.build_temp)
        subprocess.run(command, check=True, env=os.environ | caches)


setup(
    ext_modules=[
        Extension(
            "cardlog.engine.solver.kernel._compiled",
            sources=[],
            extra_compile_args=[] if sys.platform == "win32" else FLAGS,
            define_macros=[
                ("Py_LIMITED_API", "0x030B0000") if LIMITED else ("Py_GIL_DISABLED", "1")
            ],
            py_limited_api=LIMITED,
            optional=True,  # a failed build is a warning, and the source runs instead
        )
    ],
    cmdclass={"build_ext": BuildKernel},
    setup_requires=[ZIG] if needs_zig() else [],  # it is a large download
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if LIMITED else {},
)
