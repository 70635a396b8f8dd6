"""Compiling the kernels, and keeping the compiled code between runs."""

import hashlib
import logging
import os
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import ir
from llvmlite.binding import ModuleRef, create_new_function_pass_manager
from numba.core import caching, cgutils, codegen, compiler, event, extending
from numba.core.runtime import nrt

from autotune.core.arrays import Numbers

F = TypeVar("F", bound=Callable[..., Any])
_LARGE = 1_000  # instructions, before any optimizing: some 15 lines
_APART: set[str] = set()  # functions that are never inlined
_PACKAGE = Path(__file__).parent.parent
# Files outside the kernels' folders whose code or constants end up in compiled code.
_ALSO_COMPILED = (
    "core/bundles.py",
    "core/jit.py",
    "core/limits.py",
    "core/random.py",
    "metrics/goals.py",
    "process/names.py",
    "process/seats.py",
)


@cache
def source_hash() -> str:
    """Numba misses an edit to a kernel that another file calls, so all sources key the cache."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    shared = [_PACKAGE / name for name in _ALSO_COMPILED]
    for path in [*shared, *sorted(_PACKAGE.glob("**/kernels/*.py"))]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path | None:
    """The first folder that is ours and writable; None means compiling in every run."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    for root in (
        os.environ.get("AUTOTUNE_CACHE") or platformdirs.user_cache_dir("autotune"),
        Path(tempfile.gettempdir(), f"autotune-{user}"),
    ):
        folder = Path(root, source_hash())
        try:
            Path(root).mkdir(mode=0o700, parents=True, exist_ok=True)
            # The cache holds code, so it is never taken from a folder of another user's.
            if Path(root).stat().st_uid in (user, 0):
                folder.mkdir(exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return folder
        except OSError:
            continue
    return None


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, in our folder. A cache that can't be read or written only costs time."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = theirs

    def load_overload(self, signature: object, context: object) -> object:
        # Numba would first set up its whole compiler, which takes half a second.
        nrt.rtsys.initialize(context)
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: object, code: object) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, code)


class _Code(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Numba optimizes three times over, for the sake of reference counts. We have hardly any."""

    def add_ir_module(self, module: ir.Module) -> None:
        # Optimizing takes time with the square of a function's size, so large ones stay apart.
        for function in module.functions:
            is_large = sum(len(block.instructions) for block in function.blocks) > _LARGE
            is_large |= any(f"{len(name)}{name}B" in function.name for name in _APART)
            if is_large and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            passes = create_new_function_pass_manager()
            passes.add_sroa_pass()
            passes.run(function, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _CodeToLink(_Code):
    """Of a function that only kernels call. Each of them optimizes it, and makes its machine code.

    Numba would do both for the function alone too, and again for each caller on the way up.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> "_CodeToLink":
        return self

    def set_env(self, name: str, environment: object) -> None:
        """There is no machine code to hand Python objects to, and a kernel needs none."""


def _pipeline(library: type) -> type:
    class Pipeline(compiler.Compiler):  # type: ignore[misc]
        def compile_extra(self, function: object) -> object:
            self.state.library = library(self.state.targetctx.codegen(), "autotune")
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return Pipeline


def _compile(function: F, called_by_python: bool = True, **options: object) -> F:
    compiled = numba.njit(
        nogil=True,
        error_model="numpy",
        no_cfunc_wrapper=True,
        no_cpython_wrapper=not called_by_python,
        pipeline_class=_pipeline(_Code if called_by_python else _CodeToLink),
        **options,
    )(function)
    # Numba would compile a function anew for each constant that another kernel passes to it.
    template = compiled.get_call_template
    compiled.get_call_template = lambda types, named: template(
        [numba.types.unliteral(kind) for kind in types],
        {name: numba.types.unliteral(kind) for name, kind in named.items()},
    )
    if called_by_python and (folder := cache_folder()):
        compiled._cache = _Cache(function, folder)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function that may allocate arrays."""
    return _compile(function)


def hot(function: F) -> F:
    """Compile a function that allocates nothing, and so needs no reference counting."""
    return _compile(function, _nrt=False, fastmath={"contract"})


def summing(function: F) -> F:
    """Like `hot`, for long sums of chances, which may be added in any order, and so abreast."""
    return _compile(function, _nrt=False, fastmath={"contract", "reassoc"})


def inline_summing(function: F) -> F:
    """Both `inline` and `summing`."""
    return _compile(function, False, _nrt=False, fastmath={"contract", "reassoc"}, forceinline=True)


def inner(function: F) -> F:
    """Like `hot`, for a function that only other kernels call: it compiles far sooner."""
    return _compile(function, False, _nrt=False, fastmath={"contract"})


def apart(function: F) -> F:
    """Like `inner`, for a rare step of a hot loop, which would crowd the loop's registers."""
    _APART.add(function.__name__)
    return inner(function)


def inline(function: F) -> F:
    """Like `inner`, for a step of a hot loop, where passing tables to a call would cost most."""
    return _compile(function, False, _nrt=False, fastmath={"contract"}, forceinline=True)


@extending.intrinsic
def _prefetch(typing: object, array: object, index: object) -> object:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # to read; keep it near; it is data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *flags])

    return numba.types.void(array, index), write


prefetch = cast(Callable[[Numbers, int], None], _prefetch)  # an entry that will soon be read


def in_python(function: F) -> F:
    """A kernel's own code, run by Python. It must call no other kernel."""
    return cast(F, getattr(function, "py_func", function))


def for_numbers(function: F, numbers: Numbers) -> F:
    """The kernel for floats; for an array of fractions, the same code run by Python."""
    return in_python(function) if numbers.dtype == object else function


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """Says why there is a wait, and has our kernels' neighbouring sums share vector registers.

    The loops of the rules' machine are so short that preparing vectors would only slow them.
    """

    def __init__(self) -> None:
        self.told = False
        self.settings: list[tuple[int, int]] = []

    def on_start(self, started: event.Event) -> None:
        config, module = numba.config, started.data["dispatcher"].py_func.__module__.split(".")
        self.settings.append((config.SLP_VECTORIZE, config.LOOP_VECTORIZE))
        if module[0] == "autotune":
            config.SLP_VECTORIZE = config.LOOP_VECTORIZE = int("rules" not in module)
            if not self.told:
                self.told = True
                logging.getLogger("autotune").info("Compiling for this machine. This happens once.")

    def on_end(self, ended: event.Event) -> None:
        numba.config.SLP_VECTORIZE, numba.config.LOOP_VECTORIZE = self.settings.pop()


event.register("numba:compile", _WhileCompiling())
