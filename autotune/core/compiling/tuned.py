"""Compiling with our changes to numba's internals. No other file overrides any.

Each change is kept only for the time that it saves, and tests/core/ holds it against stock numba.
The user's own numba code is compiled as if we weren't here.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pickle import loads
from typing import Any

import numba
from llvmlite import ir
from llvmlite.binding import ModuleRef, create_new_function_pass_manager
from numba.core import caching, cgutils, codegen, compiler, extending, registry, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import nrt

from autotune.core.code_cache import KeptCode
from autotune.core.compiling.options import KernelOptions


class _Code(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Numba optimizes three times over, for the sake of reference counts. We have hardly any."""

    def _optimize_functions(self, module: ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            passes = create_new_function_pass_manager()
            passes.add_sroa_pass()
            passes.run(function, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        # Neighbouring sums share vector registers too, which numba leaves off.
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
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


def _pipeline(options: KernelOptions) -> type:
    class Pipeline(compiler.Compiler):  # type: ignore[misc]
        def compile_extra(self, function: object) -> object:
            kind = _Code if options.called_by_python else _CodeToLink
            library = kind(self.state.targetctx.codegen(), "autotune")
            library.enable_object_caching()
            self.state.library = library
            return super().compile_extra(function)

    return Pipeline


class _Cache(caching.NullCache):  # type: ignore[misc]
    """Numba asks this for a kernel's code before it compiles, and hands it the code afterwards."""

    def __init__(self, kept: KeptCode) -> None:
        self._kept = kept

    def load_overload(self, signature: Any, context: object) -> object:
        data = self._kept.load(signature)
        if data is None:
            return None
        nrt.rtsys.initialize(context)  # and not numba's whole compiler, which takes half a second
        return compiler.CompileResult._rebuild(context, *loads(data))

    def save_overload(self, signature: Any, code: Any) -> None:
        # Numba builds a large array into code by its address, which no other process could use.
        if not code.library.has_dynamic_globals:
            self._kept.save(signature, serialize.dumps(code._reduce()))


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], options: KernelOptions) -> None:
        undocumented = {
            "nopython": True,
            "boundscheck": None,  # as NUMBA_BOUNDSCHECK says
            "_nrt": options.allocates,
            "no_cfunc_wrapper": True,
            "no_cpython_wrapper": not options.called_by_python,
        }
        super().__init__(
            function,
            targetoptions=options.for_numba() | undocumented,
            pipeline_class=_pipeline(options),
        )
        self._options = options
        if options.called_by_python:
            self._cache = _Cache(KeptCode(function, options))

    def compile(self, signature: object) -> object:
        """Even under NUMBA_DISABLE_JIT, which is for debugging the user's own code."""
        with global_compiler_lock:  # so that none of theirs is compiled meanwhile
            theirs = numba.config.DISABLE_JIT
            numba.config.DISABLE_JIT = 0
            try:
                return super().compile(signature)
            finally:
                numba.config.DISABLE_JIT = theirs

    def get_call_template(self, kinds: list[object], named: dict[str, object]) -> object:
        """Numba would compile a function anew for each constant that another kernel passes."""
        return super().get_call_template(
            [numba.types.unliteral(kind) for kind in kinds],
            {name: numba.types.unliteral(kind) for name, kind in named.items()},
        )


class _InnerKernel(_Kernel):
    """It has no machine code of its own, so a call from Python goes to a twin that has."""

    @cached_property
    def _twin(self) -> _Kernel:
        return _Kernel(self.py_func, replace(self._options, called_by_python=True))

    def __call__(self, *arguments: object, **named: object) -> object:
        return self._twin(*arguments, **named)


def prepare(function: Callable[..., Any], options: KernelOptions) -> Any:
    return (_Kernel if options.called_by_python else _InnerKernel)(function, options)


@extending.intrinsic
def prefetch(typing: object, array: object, index: object) -> object:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # to read; keep it near; it is data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *flags])

    return numba.types.void(array, index), write
