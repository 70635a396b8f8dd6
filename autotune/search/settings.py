"""What every goal file has, whether its game is solved or played."""

from dataclasses import dataclass
from typing import Any

from autotune.core.files import Document
from autotune.core.section import Section
from autotune.objective.goals import Objective


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    file: str
    document: Document
    objective: Objective
    seed: int
    seconds: float
    boards: int


def read_settings(top: Section, *more_keys: str) -> dict[str, Any]:
    run = top.table("run").only("seed", "seconds", "boards", *more_keys)
    return {
        "file": top.file,
        "document": top.data,
        "seed": run.whole("seed", 1, 0, 2**62),
        "seconds": float(run.positive("seconds", 60)),
        "boards": run.whole("boards", 10, 1),
    }
