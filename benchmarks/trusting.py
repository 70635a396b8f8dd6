"""How far strong play can be trusted. It is forced on games that we can also solve.

A learned player's choices are filled into the listed game, so none of its figures here has any
luck in it, except for `worth`, which is learned and sampled.
"""

import time
from dataclasses import replace
from math import inf
from random import Random
from statistics import mean, median
from typing import NamedTuple

import autotune
from autotune.answers.answers import answers_for, answers_of
from autotune.core.estimate import Infinite, NoValue, wilson
from autotune.games.best_reply import fill_in
from autotune.learner.kernels.choosing import choose
from autotune.process import queries as ask
from autotune.process.play import BEST, RANDOM, STRONG
from autotune.process.positions import at_the_start, positions_of
from autotune.rules.kernels import codes
from autotune.rules.stepping import Stepper
from autotune.solver.rules_play import chain_with_choices, fix_choices
from benchmarks.measure import GAMES, agree, versus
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
)
_OPTIONS = 2  # of each game, for `worth`: the first that have a number
_GAMES = 10_000  # that a worth is sampled from
_SIMULATIONS = 1_000  # of MCTS, for each choice
_MATCHES = 60  # against it: each takes a second or two
_ROLL, _HOLD = range(2)  # in our Pig and in OpenSpiel's
_TURNS = ask.Total(ask.TURNS)


def _forced(source, tiny):
    game = autotune.load_game(source)
    play = game.document.get("play", {}) | {"style": STRONG, "effort": _TINY_EFFORT if tiny else 1}
    return game, autotune.load_game(game.document | {"play": play})


def _solved(positions, play, players):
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
        return _solved(positions, play, self.players)

    def score(self, style):
        """Higher is better. With two sides, over both seats and against the best reply."""
        if len(self.sides) == 1:
            query, sign = (self.aim.query, self.aim.sign) if self.aim else (ask.SeatWins(1), 1)
            return sign * _number(self.answers(style), query)
        if style == BEST:
            return 0.5
        first = _share_of_the_first(self.answers(style, BEST))
        return (first + 1 - _share_of_the_first(self.answers(BEST, style))) / 2


def _number(answers, query):
    return float(answers.answer(query).value)


def _length(answers):
    try:
        return _number(answers, _TURNS)
    except Infinite:
        return inf


def _share_of_the_first(answers):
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
    game, forced = _forced(source, tiny)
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
    columns = [
        [gap for gap in column if gap not in (None, inf)] for column in zip(*found, strict=True)
    ]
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


def _against_best_play(forced):
    """Strong play's chance to win over both seats, by who it plays against."""
    strong = answers_of(forced).strong
    positions = positions_of(strong.program)
    fix_choices(positions, strong.play.by(BEST))
    usual_shares = positions.process.chance.copy()
    for other, words in (
        (RANDOM, "the play that is best against itself"),
        (BEST, "the best reply"),
    ):
        shares = []
        for styles in ((STRONG, other), (other, STRONG)):
            play = strong.play.by(*styles)
            positions.process.chance[:] = usual_shares  # a "random" seat is left with these
            fill_in(positions, strong.reseated(play, jobs=1).strong)
            shares.append(_share_of_the_first(_solved(positions, play, forced.players)))
        yield words, (shares[0] + 1 - shares[1]) / 2


class Match:
    """Our Pig and OpenSpiel's, in step. MCTS is asked only where our rules leave a choice."""

    def __init__(self, strong, goal, simulations):
        import pyspiel

        self.game = pyspiel.load_game("pig", {"winscore": goal, "horizon": 10**6})
        evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
        self.bot = pyspiel.MCTSBot(self.game, evaluator, 2, simulations, 1_000, True, 1, False)
        self.stepper = Stepper(strong.program, at_the_start(strong.program))
        self.start = self.stepper.key()
        strong.prepare(jobs=1)
        self.weigher = strong.at(self.stepper.machine).bundle
        self.dice = Random(1)
        self.our_times = []
        self.their_times = []

    def _chosen(self, state, seat):
        is_ours = state.current_player() == seat
        began = time.process_time()
        option = choose(self.weigher, 0, (0, 0))[0] if is_ours else self.bot.step(state)
        (self.our_times if is_ours else self.their_times).append(time.process_time() - began)
        return option

    def wins(self, seat):
        """One game, with strong play at this seat, from 0."""
        state = self.game.new_initial_state()
        stepper = self.stepper
        stepper.go_to(self.start)
        while stepper.op != codes.OVER:
            stepper.open()
            outcome = 0
            if stepper.op == codes.CHOOSE:
                assert state.current_player() == stepper.seat - 1
                outcome = self._chosen(state, seat)
                state.apply_action(outcome)
            elif stepper.op == codes.ROLL:
                if not state.is_chance_node():  # a turn's first roll is a choice there
                    state.apply_action(_ROLL)
                outcome = self.dice.randrange(6)
                state.apply_action(outcome)
            stepper.take([outcome])
            stepper.run_to_a_stop()
        state.apply_action(_HOLD)  # there, a winner must still bank the pot
        assert state.returns()[stepper.seat - 1] == 1
        return stepper.seat - 1 == seat


def strong_pig(tiny):
    document = autotune.load_game(GAMES / "pig.toml").document
    goal = 12 if tiny else 100
    _, forced = _forced(document | {"numbers": document["numbers"] | {"goal": goal}}, tiny)
    for rival, share in _against_best_play(forced):
        yield {"Pig, against": rival, "it wins": f"{share:.2%}"}
    match = Match(answers_of(forced).strong, goal, 20 if tiny else _SIMULATIONS)
    games = 4 if tiny else _MATCHES
    share = sum(match.wins(game % 2) for game in range(games)) / games
    low, high = wilson(share, games).interval
    wins = f"{share:.0%} of {games} games ({low:.0%} to {high:.0%})"
    yield {"Pig, against": "OpenSpiel's MCTS", "it wins": wins}
    ours, theirs = map(mean, (match.our_times, match.their_times))
    yield versus("A choice in Pig", "OpenSpiel's MCTS", ours, theirs, 1_000)
