"""Compiling with numba as it comes. It takes longer, and the code is slower."""

from collections.abc import Callable
from typing import Any

import numba

from autotune.core.code_cache import stock_folder
from autotune.core.compiling.options import KernelOptions


def prepare(function: Callable[..., Any], options: KernelOptions) -> Any:
    is_ours = function.__module__.startswith("autotune.")
    folder = stock_folder() if options.called_by_python and is_ours else None
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or theirs)  # numba reads it only here
    try:
        return numba.njit(function, cache=bool(folder), **options.for_numba())
    finally:
        numba.config.CACHE_DIR = theirs


@numba.njit  # type: ignore[untyped-decorator]
def prefetch(array: object, index: int) -> None:
    """It is only a hint, so nothing is lost but speed."""
