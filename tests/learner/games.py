"""Small games, and strong play in them at a small effort."""

import tomllib

from autotune.answers.answers import answers_of
from autotune.metrics.analysis import describe
from autotune.metrics.stars import find_metrics
from tests.helpers import GAMES, game

EFFORT = 0.02


def strongly(source, **play):
    """From TOML text or from tables, with these added to [play]."""
    tables = tomllib.loads(source) if isinstance(source, str) else source
    usual = {"style": "strong", "effort": EFFORT}
    return game(tables | {"play": usual | tables.get("play", {}) | play})


def pig(goal=12):
    tables = tomllib.loads((GAMES / "pig.toml").read_text())
    return tables | {"numbers": {"goal": goal, "head_start": 0}}


def lesson_in(loaded):
    return answers_of(loaded).strong.lesson


def is_about(loaded, name, expected, games=20_000):
    """Whether a sampled figure is within twice its 95% interval of this."""
    found = describe(loaded, answers_of(loaded, games=games), find_metrics([name], loaded, "", ""))
    low, high = found.intervals[name]
    return abs(found.metrics[name] - expected) <= high - low
