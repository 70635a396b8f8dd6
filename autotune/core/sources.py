"""Which files a kernel's code can depend on, so that an edit recompiles no more than it must."""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# Files outside the kernels' folders whose code or constants end up in compiled code.
_ALSO_COMPILED = (
    "core/arrays.py",
    "core/callbacks.py",
    "core/compiling/stock.py",
    "core/limits.py",
    "core/random.py",
    "core/records.py",
    "metrics/goals.py",
    "process/names.py",
    "process/seats.py",
)
# The files that say how to compile. Every kernel depends on them.
COMPILER = frozenset(
    PACKAGE / "core" / f"{name}.py"
    for name in ("bundles", "code_cache", "jit", "compiling/options", "compiling/tuned")
)
# Parsing the files would add a tenth of a second to each start.
_IMPORT = re.compile(r"from autotune([\w.]*) import (\([^)]*\)|.*)|import autotune([\w.]*)")


@cache
def compiled_sources() -> frozenset[Path]:
    others = (PACKAGE / name for name in _ALSO_COMPILED)
    return frozenset((*COMPILER, *others, *PACKAGE.glob("**/kernels/*.py")))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


_first_read = cache(_read)


@cache
def _hash(path: Path) -> bytes:
    return hashlib.sha256(_first_read(path)).digest()


def fingerprint(files: Iterable[Path]) -> bytes:
    """Of the files as this process first saw them, wherever they are installed."""
    return b"".join(sorted(map(_hash, files)))


def is_edited(files: Iterable[Path]) -> bool:
    """Since this process first saw them, so that it can't be sure what it has imported."""
    return any(_read(path) != _first_read(path) for path in files)


@cache
def _file_of(dotted: str) -> Path | None:
    """Of a name within the package, if that is a module's."""
    stem = PACKAGE.joinpath(*dotted.split("."))
    files = (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")
    return next((path for path in files if path.is_file()), None)


@cache
def _imported_by(path: Path) -> frozenset[Path]:
    """All that a file of kernels imports. Other files import much that is never compiled."""
    names = []
    for home, members, whole in _IMPORT.findall(_first_read(path).decode()):
        names.append(home or whole)
        if (PACKAGE / home.strip(".").replace(".", "/")).is_dir():
            names += [f"{home}.{member}" for member in re.findall(r"\w+", members)]
    files = frozenset(file for name in names if (file := _file_of(name)))
    return files if path.parent.name == "kernels" else files & compiled_sources()


def file_of_module(module: str) -> Path | None:
    name = getattr(sys.modules.get(module), "__file__", None)
    return Path(name) if name else None


@cache
def sources_of(module: str) -> frozenset[Path]:
    """A module's own file and those that it imports, and so on. A stranger may use any of ours."""
    own = file_of_module(module)
    waiting = {own} if own else set()
    if not (own and own.is_relative_to(PACKAGE)):
        waiting |= compiled_sources()
    found: set[Path] = set()
    while waiting:
        path = waiting.pop()
        found.add(path)
        waiting |= _imported_by(path) - found
    return frozenset(found)
