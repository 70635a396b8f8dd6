"""Keeping compiled code between runs. A cache that can't be read or written only costs time.

Numba's own cache won't do. It misses an edit to a kernel that another file calls. And it finds code
through an index, which stays damaged once it is, and in which two processes can swap their entries.
Here each piece of code is one file, named after what it is for and the sources that it came from.
"""

import hashlib
import logging
import os
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding

from autotune.core.bundles import brought_in
from autotune.core.compiling.options import MODE, KernelOptions, Mode
from autotune.core.sources import COMPILER, compiled_sources, fingerprint, is_edited, sources_of

_CODE = ".code"
_ONLY_A_CHECKSUM = 0  # zlib's level. Damaged machine code would crash, so it must be noticed
_COMPILING = "Compiling for this machine. This happens once."
_NOT_KEPT = (
    "The compiled code can't be kept, so each run has to compile it again. "
    "Free some space, or set AUTOTUNE_CACHE to a folder that can be written."
)


def _short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _processor() -> tuple[object, ...]:
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # some systems don't tell, and numba then uses none
        features = ""
    asked = (numba.config.CPU_NAME, numba.config.CPU_FEATURES, numba.config.ENABLE_AVX)
    return binding.get_process_triple(), binding.get_host_cpu_name(), features, asked


def _folder_name(files: Iterable[Path]) -> str:
    """A hash of what decides all the code. Installations that agree in it share a folder."""
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    settings = (numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT)
    return _short_hash(repr((_processor(), versions, settings)).encode() + fingerprint(files))


def _writable_folder(name: str) -> Path | None:
    """The first that is ours and writable; None means compiling in every run."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    for root in (
        Path(os.environ.get("AUTOTUNE_CACHE") or platformdirs.user_cache_dir("autotune")),
        Path(tempfile.gettempdir(), f"autotune-{user}"),
    ):
        with suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The cache holds code, so it is never taken from a folder of another user's.
            if root.stat().st_uid in (user, 0):
                folder = root.absolute() / name
                folder.mkdir(exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return folder
    return None


@cache
def cache_folder() -> Path | None:
    """For the tuned kernels. There is none if they aren't in use."""
    return _writable_folder(_folder_name(COMPILER)) if MODE == Mode.TUNED else None


@cache
def stock_folder() -> Path | None:
    """For numba's own cache. Any edit makes it another folder, so that none is missed."""
    return _writable_folder(_folder_name(compiled_sources()))


@cache
def players_folder() -> Path | None:
    """For what strong play has learned. Another processor or compiler would round otherwise."""
    return _writable_folder(f"players-{MODE}-{_folder_name(COMPILER)}")


@cache
def _say_once(notice: str) -> None:
    logging.getLogger("autotune").info(notice)


def keep(path: Path, data: bytes) -> None:
    """Other processes may be reading the file, or writing it too, so each has its own draft."""
    draft = path.with_name(f"{uuid4().hex}.part")
    try:
        path.parent.mkdir(exist_ok=True)  # a cleaner may have removed it
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        if not os.path.isfile(path):  # Windows won't replace a file that another process reads
            _say_once(_NOT_KEPT)


class KeptCode:
    """The files of one kernel: one for each signature."""

    def __init__(self, function: Callable[..., Any], options: KernelOptions) -> None:
        self._name = function.__name__
        line = function.__code__.co_firstlineno
        self._purpose = f"{function.__module__}.{self._name}:{line}{options}"
        # A name can't tell apart the kernels that one function makes from different values.
        self._folder = None if function.__closure__ else cache_folder()
        self._own_sources = sources_of(function.__module__)

    def _sources(self, signature: Any) -> tuple[frozenset[Path], list[str]]:
        """The files that the code can depend on, and the kernels that its bundles bring in."""
        files = self._own_sources
        while True:
            modules, kernels = brought_in(signature, files)
            more = files.union(*map(sources_of, modules))
            if more == files:
                return files, kernels
            files = more

    def _file_name(self, signature: object) -> str:
        files, kernels = self._sources(signature)
        purpose = f"{self._purpose}{signature}{kernels}".encode()
        return f"{self._name}-{_short_hash(purpose + fingerprint(files))}{_CODE}"

    def load(self, signature: object) -> bytes | None:
        if not self._folder:
            _say_once(_NOT_KEPT)
            return None
        try:
            return zlib.decompress((self._folder / self._file_name(signature)).read_bytes())
        except (OSError, zlib.error):
            _say_once(_COMPILING)
            return None

    def save(self, signature: object, code: bytes) -> None:
        files, _ = self._sources(signature)
        if self._folder and not is_edited(files):
            keep(self._folder / self._file_name(signature), zlib.compress(code, _ONLY_A_CHECKSUM))


def _with_size(path: Path) -> str:
    return f"{path.name} {path.stat().st_size}"


def _list_name(kernels: str) -> str:
    return f"{kernels}-{_short_hash(fingerprint(compiled_sources()))}.list"


def mark_complete(kernels: str) -> None:
    """Note that the cache has all of a set of kernels, by listing the files that are there."""
    with suppress(OSError):
        if folder := cache_folder():
            lines = map(_with_size, folder.glob(f"*{_CODE}"))
            keep(folder / _list_name(kernels), "\n".join(lines).encode())


def is_complete(kernels: str) -> bool:
    """Whether that was noted, and no file has gone or been cut short since."""
    with suppress(OSError, ValueError):
        if folder := cache_folder():
            listed = (folder / _list_name(kernels)).read_text("utf-8").splitlines()
            found = [_with_size(folder / line.rpartition(" ")[0]) for line in listed]
            return bool(listed) and found == listed
    return False
