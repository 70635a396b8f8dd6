"""What a kernel asks of its compiler, and which compiler is used."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numba

from autotune.core.errors import InputError

SETTING = "AUTOTUNE_KERNELS"
# The releases of numba whose internals are known to suit. To add one, run tests/core/ on it.
CHECKED_RELEASES = frozenset(f"0.{minor}" for minor in range(62, 69))


class Mode(StrEnum):
    TUNED = "tuned"  # numba, with our changes to its internals
    STOCK = "stock"  # numba as it comes
    PYTHON = "python"  # not compiled, so that a debugger can step through it


@dataclass(frozen=True)
class KernelOptions:
    called_by_python: bool = True  # or else by other kernels, as a rule
    allocates: bool = False
    sums_in_any_order: bool = False
    always_inlined: bool = False

    def for_numba(self) -> dict[str, object]:
        """Those that numba documents. One left out would be taken from the first caller."""
        fastmath = {"contract", "reassoc"} if self.sums_in_any_order else {"contract"}
        return {
            "nogil": True,
            "error_model": "numpy",
            "fastmath": False if self.allocates else fastmath,
            "forceinline": self.always_inlined,
        }


def mode_for(variables: Mapping[str, str], numba_version: str) -> Mode:
    release = ".".join(numba_version.split(".")[:2])
    usual = Mode.TUNED if release in CHECKED_RELEASES else Mode.STOCK
    asked = variables.get(SETTING) or usual
    if asked not in list(Mode):
        raise InputError("", SETTING, f"can't be {asked!r}.", "Use tuned, stock or python.")
    # Numba as it comes would leave the kernels as Python, which they aren't fit for unaided.
    if asked == Mode.STOCK and variables.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return Mode.PYTHON
    return Mode(asked)


MODE = mode_for(os.environ, numba.__version__)
