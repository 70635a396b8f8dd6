"""Goals whose every candidate takes the solver, beside Optuna's own samplers."""

import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median
from unittest.mock import patch

import autotune
from autotune.tuning import load_problem
from benchmarks.measure import PROBLEMS, ROOT, search, seconds

CONFIGS = ROOT / "configs"
OGRE = PROBLEMS / "dear" / "ogre.toml"
ALBUM = PROBLEMS / "dear" / "album.toml"
SHORT_CLIMB = PROBLEMS / "dear" / "short_climb.toml"
CASTLE = CONFIGS / "castle.toml"
_TARGETS = {CASTLE: 2, ALBUM: 10, OGRE: None}  # seconds. The ogre's is in `release.py`
_TARGETS_OF_CARDS = {
    CONFIGS / "heroes.toml": 1,
    CONFIGS / "village.toml": 20,
    PROBLEMS / "dear" / "tighter_village.toml": None,
    CONFIGS / "lighthouse.toml": None,
}
_MOST_TRIALS = 150


def dear(tiny):
    return _first_answers(_TARGETS, tiny)


def goals_of_cards(tiny):
    return _first_answers(_TARGETS_OF_CARDS, tiny)


def _first_answers(targets, tiny):
    """Over seeds 1 to 10, in processor time on one core."""
    for goal, target in list(targets.items())[: 1 if tiny else None]:
        problem = load_problem(goal).with_settings(boards=1)
        search(problem, trials=1)  # loads the kernels
        times = []
        counts = []
        for seed in range(1, 2 if tiny else 11):
            began = time.process_time()
            progress = search(problem.with_settings(seed=seed))
            times.append(time.process_time() - began)
            counts.append(progress.boards_scored)
            assert progress.seconds_to_first_met, f"{goal.name} was not met with seed {seed}"
        yield {
            "goal": f"`{goal.name}`",
            "median": seconds(median(times)),
            "slowest": seconds(max(times)),
            "candidates": median(counts),
            "target": f"{target} s, {'met' if max(times) <= target else 'missed'}"
            if target
            else "",
        }


def tuning_strong_play(tiny):
    """On all the cores, from nothing: no player is kept from an earlier run."""
    goal = tomllib.loads(SHORT_CLIMB.read_text())
    goal["game"] = tomllib.loads((SHORT_CLIMB.parent / goal["game"]).read_text())
    if tiny:
        goal["game"]["play"]["style"] = "strong"
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("autotune.learner.keeping.players_folder", lambda: Path(folder, "players")),
    ):
        began = time.process_time()
        result = autotune.tune(goal, out=Path(folder, "study"), seconds=1 if tiny else None)
        used = time.process_time() - began
    yield {
        "goal": f"`{SHORT_CLIMB.name}`",
        "time": seconds(result.seconds),
        "processor time": seconds(used),
        "quick looks": result.boards_scored,
        "learned afresh": result.trials,
        "target": f"{goal['run']['seconds']} s, {'met' if result.met else 'missed'}",
    }


def _candidates_until_met(goal, sampler, seed, most):
    with tempfile.TemporaryDirectory() as folder:
        result = autotune.tune(goal, out=folder, seed=seed, sampler=sampler, trials=most)
    return result.boards_scored if result.met else most + 1


def dear_samplers(tiny):
    """The candidates that are scored until one meets the goal: the median of 5 seeds."""
    most = 3 if tiny else _MOST_TRIALS
    goals = [CONFIGS / f"{name}.toml" for name in ("table_limit", "fork", "event")]
    for goal in goals[:1] if tiny else goals:
        row = {"goal": f"`{goal.name}`"}
        for name, sampler in (("ours", "anneal"), ("tpe", "tpe"), ("random", "random")):
            seeds = range(1 if tiny else 5)
            count = median(_candidates_until_met(goal, sampler, seed, most) for seed in seeds)
            row[name] = count if count <= most else f"over {most}"
        yield row
