"""Remembering which rules are too large to list, since finding that out takes seconds."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from autotune.core import limits
from autotune.core.code_cache import cache_folder, keep
from autotune.core.sources import fingerprint, sources_of
from autotune.process.kernels import rules
from autotune.rules.program import Program


class Memo:
    """Of one listing. A board's own rules are no part of its Program, so it has none."""

    def __init__(self, program: Program, minds_seat: bool, most: int) -> None:
        folder = cache_folder()
        self._path: Path | None = None
        if folder and not program.hosted:
            room = (minds_seat, most, limits.ROWS, limits.EXPLORING)
            tables = (program.code, program.cells, program.dice, program.weights, program.live)
            contents = [np.asarray(table).tolist() for table in tables]
            facts = (room, contents, program.names, program.players, program.follows_styles)
            digest = hashlib.sha256(repr(facts).encode() + fingerprint(sources_of(rules.__name__)))
            self._path = folder / f"{digest.hexdigest()[:32]}.large"

    def why(self) -> str:
        """Nothing, unless it has been found too large."""
        with suppress(OSError, ValueError):
            return self._path.read_text("utf-8") if self._path else ""
        return ""

    def note(self, why: str) -> None:
        if self._path:
            keep(self._path, why.encode())
