"""The decorators that make a function a kernel. AUTOTUNE_KERNELS says how kernels are run."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any, TypeVar, cast

from autotune.core.arrays import Numbers
from autotune.core.compiling.options import MODE, KernelOptions

F = TypeVar("F", bound=Callable[..., Any])
_INNER = KernelOptions(called_by_python=False)
# Only this one is imported, since another numba may lack what the tuned one imports.
_compiler = import_module(f"autotune.core.compiling.{MODE}")

prefetch: Callable[[Numbers, int], None] = _compiler.prefetch  # an entry that will soon be read


def _prepare(function: F, options: KernelOptions) -> F:
    return cast(F, _compiler.prepare(function, options))


def kernel(function: F) -> F:
    """Compile a function that may allocate arrays."""
    return _prepare(function, KernelOptions(allocates=True))


def hot(function: F) -> F:
    """Compile a function that allocates nothing, and so needs no reference counting."""
    return _prepare(function, KernelOptions())


def summing(function: F) -> F:
    """Like `hot`, for long sums of chances, which may be added in any order, and so abreast."""
    return _prepare(function, KernelOptions(sums_in_any_order=True))


def inline_summing(function: F) -> F:
    """Both `inline` and `summing`."""
    return _prepare(function, replace(_INNER, sums_in_any_order=True, always_inlined=True))


def inner(function: F) -> F:
    """Like `hot`, for a function that only other kernels call: it compiles far sooner."""
    return _prepare(function, _INNER)


def inline(function: F) -> F:
    """Like `inner`, for a step of a hot loop, where passing tables to a call would cost most."""
    return _prepare(function, replace(_INNER, always_inlined=True))


def in_python(function: F) -> F:
    """A kernel's own code, run by Python. It must call no other kernel."""
    return cast(F, getattr(function, "py_func", function))


def for_numbers(function: F, numbers: Numbers) -> F:
    """The kernel for floats; for an array of fractions, the same code run by Python."""
    return in_python(function) if numbers.dtype == object else function
