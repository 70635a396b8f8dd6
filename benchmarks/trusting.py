"""How far strong play can be trusted. It is forced on games that we can also solve.

A learned player's choices are filled into the listed game, so none of its figures here has any
luck in it, except for `worth`, which is learned and sampled.
"""

from dataclasses import replace
from math import inf
from statistics import median
from typing import NamedTuple

import autotune
from autotune.answers.answers import answers_for, answers_of
from autotune.core.estimate import Infinite, NoValue
from autotune.games.best_reply import fill_in
from autotune.process import queries as ask
from autotune.process.play import BEST, RANDOM, STRONG
from autotune.process.positions import positions_of
from autotune.solver.rules_play import chain_with_choices
from benchmarks.measure import GAMES, agree
from benchmarks.random_games import random_game

_TINY_EFFORT = 0.005
_SEEN, _HELD_BACK = range(25), range(25, 50)  # seeds. Never choose a constant by the second half
_SHIPPED = (
    "orchard",
    "roulette",
    "table_limit",
    "lighthouse",
    "village",
    "castle",
    "fork",
    "tolls",
    "pig",
)
_OPTIONS = 2  # of each game, for `worth`: the first that have a number
_GAMES = 10_000  # that a worth is sampled from
_TURNS = ask.Total(ask.TURNS)


def with_strong_play(source, tiny, seed=1):
    game = autotune.load_game(source)
    strong = {"style": STRONG, "effort": _TINY_EFFORT if tiny else 1, "seed": seed}
    play = game.document.get("play", {}) | strong
    return game, autotune.load_game(game.document | {"play": play})


def solved(positions, play, players):
    chain = chain_with_choices(positions, players, play, replay=None)
    return answers_for(lambda: chain)


class Seating:
    """Exact figures, with strong play at any seats."""

    def __init__(self, forced):
        self.strong = answers_of(forced).strong
        self.players = forced.players
        self.sides = self.strong.program.sides
        self.aim = self.strong.lesson.aim

    def answers(self, *styles):
        play = replace(self.strong.play.by(*styles), aim=self.aim)
        seated = self.strong.reseated(play, jobs=1)
        positions = positions_of(seated.program)
        if seated.strong:
            fill_in(positions, seated.strong)
        return solved(positions, play, self.players)

    def score(self, style):
        """Higher is better. With two sides, over both seats and against the best reply."""
        if len(self.sides) == 1:
            query, sign = (self.aim.query, self.aim.sign) if self.aim else (ask.SeatWins(1), 1)
            return sign * _number(self.answers(style), query)
        if style == BEST:
            return 0.5
        first = share_of_the_first(self.answers(style, BEST))
        return (first + 1 - share_of_the_first(self.answers(BEST, style))) / 2


def _number(answers, query):
    return float(answers.answer(query).value)


def _length(answers):
    try:
        return _number(answers, _TURNS)
    except Infinite:
        return inf


def share_of_the_first(answers):
    return _number(answers, ask.SeatWins(1)) + _number(answers, ask.NobodyWins()) / 2


class Gaps(NamedTuple):
    """Between strong play and best play. One is None where the game has no such figure."""

    score: float  # a chance to win; or with another aim, a share of best play's score
    lead: float  # the same, as a share of best play's lead over random play
    length: float  # as a share of best play's mean turns
    seat: float | None  # in the first seat's chance
    worth: float | None  # the largest, in the same unit as the score


def _worth_gap(game, forced):
    exact = answers_of(game)
    sampled = answers_of(forced, games=_GAMES)
    gaps = []
    for name in game.options:
        query = ask.Worth(ask.Option(name))
        try:
            expected = _number(exact, query)
        except NoValue:
            continue
        try:
            gaps.append(abs(_number(sampled, query) - expected))
        except NoValue:  # strong play has not learned to end the game without it
            return inf
        if len(gaps) == _OPTIONS:
            break
    return max(gaps, default=None)


def gaps_of(source, tiny):
    game, forced = with_strong_play(source, tiny)
    seating = Seating(forced)
    best, strong, random = map(seating.score, (BEST, STRONG, RANDOM))
    assert strong <= best + 1e-6
    ours = seating.answers(STRONG)
    exact = answers_of(game)
    agree(_length(seating.answers(BEST)), _length(exact), 1e-5)
    has_rivals = len(seating.sides) > 1
    first = ask.SeatWins(1)
    worth = _worth_gap(game, forced)
    unit = abs(best) if seating.aim else 1
    return Gaps(
        score=(best - strong) / unit,
        lead=(best - strong) / (best - random),
        length=abs(_length(ours) / _length(exact) - 1),
        seat=abs(_number(ours, first) - _number(exact, first)) if has_rivals else None,
        worth=worth and worth / unit,
    )


def _cell(gap):
    if gap is None:
        return ""
    return "no figure" if gap == inf else f"{abs(gap):.2%}"


def _row(name, gaps):
    heads = ("short by", "lead lost", "length", "first seat", "worth")
    cells = map(_cell, gaps)
    return {"game": name} | dict(zip(heads, cells, strict=True))


def _study(sources, tiny):
    found = []
    for name, source in list(sources.items())[: 2 if tiny else None]:
        found.append(gaps_of(source, tiny))
        yield _row(name, found[-1])
    columns = [[gap for gap in column if gap is not None] for column in zip(*found, strict=True)]
    yield _row("median", [median(column) if column else None for column in columns])
    yield _row("worst", [max(column, default=None) for column in columns])


def _random_games(seeds):
    return {game["name"]: game for game in map(random_game, seeds)}


def strong_shipped(tiny):
    yield from _study({name: GAMES / f"{name}.toml" for name in _SHIPPED}, tiny)


def strong_random(tiny):
    yield from _study(_random_games(_SEEN), tiny)


def strong_held_back(tiny):
    yield from _study(_random_games(_HELD_BACK), tiny)
