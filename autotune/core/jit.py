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
from numba.core import caching, event
from numba.core.runtime import nrt

F = TypeVar("F", bound=Callable[..., Any])
_PACKAGE = Path(__file__).parent.parent


@cache
def source_hash() -> str:
    """Numba misses an edit to a kernel that another file calls, so all sources key the cache."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    shared = [Path(__file__), Path(__file__).with_name("random.py")]
    for path in [*shared, *sorted(_PACKAGE.glob("*/kernels/*.py"))]:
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

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first set up its whole compiler, which takes half a second.
        nrt.rtsys.initialize(context)
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, code)


def _compile(function: F, **options: Any) -> F:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    if folder := cache_folder():
        compiled._cache = _Cache(function, folder)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function that may allocate arrays."""
    return _compile(function)


def hot(function: F) -> F:
    """Compile a function that allocates nothing, and so needs no reference counting."""
    return _compile(function, _nrt=False, fastmath={"contract"})


def inner(function: F) -> F:
    """Like `hot`, for a function that only other kernels call: it compiles sooner."""
    return _compile(function, _nrt=False, fastmath={"contract"}, no_cpython_wrapper=True)


def for_numbers(function: F, numbers: Any) -> F:
    """The kernel for floats; for an array of fractions, the same code run by Python."""
    return cast(F, getattr(function, "py_func", function)) if numbers.dtype == object else function


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """Says why there is a wait, and has our kernels' neighbouring sums share vector registers."""

    def __init__(self) -> None:
        self.told = False
        self.settings: list[int] = []

    def on_start(self, started: Any) -> None:
        self.settings.append(numba.config.SLP_VECTORIZE)
        if started.data["dispatcher"].py_func.__module__.startswith("autotune."):
            numba.config.SLP_VECTORIZE = 1
            if not self.told:
                self.told = True
                logging.getLogger("autotune").info("Compiling for this machine. This happens once.")

    def on_end(self, ended: Any) -> None:
        numba.config.SLP_VECTORIZE = self.settings.pop()


event.register("numba:compile", _WhileCompiling())
