"""How well strong play learns the large games, for each of five seeds."""

import time
from dataclasses import replace

import autotune
from autotune.answers.answers import answers_of
from autotune.core.cores import usable_cores
from autotune.learner.outlook import Outlook
from autotune.learner.player import new_player
from autotune.process.play import RANDOM, STRONG
from benchmarks.measure import GAMES, ROOT, seconds

_SEEDS = range(1, 6)
_FRESH_SEED = 1_000  # of the test games, which no player has learned from
_TINY_EFFORT = 0.002
# The game, the style that it plays against if any, the test games, and the target.
_TARGETS = [
    (GAMES / "yahtzee.toml", None, 8_000, 225),
    (ROOT / "tests" / "reference" / "large" / "cant_stop.toml", None, 8_000, 7.5),
    (GAMES / "kingdom.toml", "money", 12_000, 0.53),
    (GAMES / "ludo.toml", "front", 2_000, 0.30),
]


def _outlooks(strong_play, style):
    """For each side: the game in which all the others play the style."""
    lesson = strong_play.lesson
    if not style:
        return [Outlook(lesson.program, lesson.aim)]
    seats = range(lesson.program.players)
    each = ([RANDOM if seat in side else style for seat in seats] for side in lesson.program.sides)
    plays = (strong_play.play.by(*styles) for styles in each)
    return [Outlook(strong_play.program_for(play), lesson.aim) for play in plays]


def _row(target, effort, seed, tiny):
    path, style, games, goal = target
    game = autotune.load_game(path)
    strong_play = answers_of(replace(game, play=game.play.by(STRONG))).strong
    lesson = replace(strong_play.lesson, effort=_TINY_EFFORT if tiny else effort, seed=seed)
    began = time.perf_counter()
    used = time.process_time()
    learned = new_player(lesson, usable_cores())
    took = time.perf_counter() - began
    used = time.process_time() - used
    examiner = learned.examiner(_FRESH_SEED, usable_cores())._replace(games=40 if tiny else games)
    score = examiner.score(_outlooks(strong_play, style), learned.network, None)
    low, high = score.estimate.interval
    is_met = learned.sign * (score.mean - goal) >= 0
    return {
        "game": game.name + (f", against {style}" if style else ""),
        "effort": lesson.effort,
        "seed": seed,
        "score": f"{score.mean:.4g} ({low:.4g} to {high:.4g})",
        "target": f"{goal}, {'met' if is_met else 'missed'}",
        "games learned from": f"{learned.games[-1]:,}",
        "time": seconds(took),
        "processor time": seconds(used),
    }


def strong(tiny):
    for seed in _SEEDS[:1] if tiny else _SEEDS:
        for target in _TARGETS:
            yield _row(target, 1, seed, tiny)


def strong_for_longer(tiny):
    for seed in _SEEDS[:1] if tiny else _SEEDS:
        yield _row((*_TARGETS[0][:-1], 235), 10, seed, tiny)
