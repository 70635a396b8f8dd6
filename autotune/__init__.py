"""Balance a dice game: write the goals in a file, and get boards that meet them.

The names in `__all__` are the public API. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autotune.core.errors import InputError
    from autotune.formats.load import load_game
    from autotune.games.game import Game
    from autotune.metrics.analysis import Analysis, analyze
    from autotune.metrics.goals import GoalResult, Objective, Verdict
    from autotune.models.model import Model
    from autotune.report.pictures.draw import draw
    from autotune.report.tables import table
    from autotune.search.checking import load_objective
    from autotune.search.run import Progress
    from autotune.tuning import Result, tune

__all__ = [
    "Analysis",
    "Game",
    "GoalResult",
    "InputError",
    "Model",
    "Objective",
    "Progress",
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
    "tuning": ("Progress", "Result", "tune"),
    "core.errors": ("InputError",),
    "games.game": ("Game",),
    "formats.load": ("load_game",),
    "models.model": ("Model",),
    "metrics.analysis": ("Analysis", "analyze"),
    "metrics.goals": ("GoalResult", "Objective", "Verdict"),
    "search.checking": ("load_objective",),
    "report.pictures.draw": ("draw",),
    "report.tables": ("table",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"autotune.{home}"), name)
    raise AttributeError(f"module 'autotune' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
