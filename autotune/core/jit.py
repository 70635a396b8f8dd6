"""Compiling the kernels. The user's own numba code is compiled as if we weren't here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from llvmlite.binding import ModuleRef, create_new_function_pass_manager
from numba.core import cgutils, codegen, compiler, extending, registry
from numba.core.compiler_lock import global_compiler_lock

from autotune.core.arrays import Numbers
from autotune.core.code_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])
_LARGE = 1_000  # instructions, before any optimizing: some 15 lines
_APART: set[str] = set()  # functions that are never inlined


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


@contextmanager
def _numba_settings(**ours: int) -> Iterator[None]:
    """Numba compiles one thing at a time, under this lock, so no other code is made with these."""
    with global_compiler_lock:
        theirs = {name: getattr(numba.config, name) for name in ours}
        vars(numba.config).update(ours)
        try:
            yield
        finally:
            vars(numba.config).update(theirs)


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """It is compiled even under NUMBA_DISABLE_JIT, which is for debugging the user's own code.

    Python can't run every kernel: some work with addresses, or let whole numbers wrap around.
    """

    def compile(self, signature: object) -> object:
        # Neighbouring sums share vector registers. But the loops of the rules' machine are so
        # short that preparing vectors would only slow them.
        vectors = int("rules" not in self.py_func.__module__.split("."))
        with _numba_settings(DISABLE_JIT=0, SLP_VECTORIZE=vectors, LOOP_VECTORIZE=vectors):
            return super().compile(signature)

    def get_call_template(self, kinds: list[object], named: dict[str, object]) -> object:
        """Numba would compile a function anew for each constant that another kernel passes."""
        return super().get_call_template(
            [numba.types.unliteral(kind) for kind in kinds],
            {name: numba.types.unliteral(kind) for name, kind in named.items()},
        )


def _compile(function: F, called_by_python: bool = True, **options: object) -> F:
    shared = {
        "nopython": True,
        "nogil": True,
        "boundscheck": None,  # as NUMBA_BOUNDSCHECK says
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": not called_by_python,
    }
    pipeline = _pipeline(_Code if called_by_python else _CodeToLink)
    compiled = _Kernel(function, targetoptions=shared | options, pipeline_class=pipeline)
    if called_by_python:
        compiled._cache = KernelCache(function)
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
