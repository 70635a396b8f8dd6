"""Balance a dice game: write the goals in a file, and get boards that meet them.

The names in `__all__` are the public API. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autotune.api import Result, tune
    from autotune.core.errors import InputError
    from autotune.games.game import Game
    from autotune.games.load import load_game
    from autotune.models.model import Model
    from autotune.objective.analysis import Analysis, analyze
    from autotune.objective.goals import GoalResult, Objective, Verdict, load_objective
    from autotune.report.pictures.draw import draw
    from autotune.report.tables import table

__all__ = [
    "Analysis",
    "Game",
    "GoalResult",
    "InputError",
    "Model",
    "Objective",
    "Result",
    "Verdict",
    "analyze",
    "draw",
    "load_game",
    "load_objective",
    "table",
    "tune",
]

# Each is imported when first used, so that `autotune --help` doesn't wait for numba or pandas.
_HOMES = {
    "api": ("Result", "tune"),
    "core.errors": ("InputError",),
    "games.game": ("Game",),
    "games.load": ("load_game",),
    "models.model": ("Model",),
    "objective.analysis": ("Analysis", "analyze"),
    "objective.goals": ("GoalResult", "Objective", "Verdict", "load_objective"),
    "report.pictures.draw": ("draw",),
    "report.tables": ("table",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"autotune.{home}"), name)
    raise AttributeError(f"module 'autotune' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
