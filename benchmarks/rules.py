"""Games of rules: building, scoring and playing them, beside other ways to do it."""

import random
import tempfile
import tomllib
from fractions import Fraction
from itertools import product
from pathlib import Path
from statistics import median

import numba
import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

import autotune
from autotune.formats.load import read_game
from autotune.process.positions import Playable
from autotune.process.queries import TURNS
from autotune.search.spaces.shape import Candidate
from autotune.search.steering.kernels.asks import QUICK
from autotune.search.steering.kernels.score import find_figures
from autotune.search.strategies.bursts import Bursts
from autotune.simulator.machine_records import MachineRecords
from autotune.simulator.records import Deal
from autotune.tuning import load_problem
from benchmarks.commands import timed
from benchmarks.measure import GAMES, ROOT, agree, best_time, seconds, versus

_BLOWS = [0, 0, 1, 2, 3, 5]
_DUEL = f"""
players = {{{{ count = 2, counters.hp = {{points}} }}}}
rules.turn = '''
opponent.hp = max(opponent.hp - roll({_BLOWS}), 0)
if opponent.hp == 0:
    win()
'''
"""


def _prism_duel(points):
    def blows(hp, mover):
        each = (
            f"{_BLOWS.count(b)}/6:({hp}'=max({hp}-{b},0))&(t'={1 - mover})" for b in set(_BLOWS)
        )
        return f"[] t={mover} & a>0 & b>0 -> {' + '.join(each)};"

    names = "".join(f"{hp} : [0..{points}] init {points};\n" for hp in "ab")
    return f"dtmc\nmodule duel\n{names}t : [0..1];\n{blows('b', 0)}\n{blows('a', 1)}\nendmodule\n"


def building(tiny):
    import stormpy

    points = 30 if tiny else 708
    text = _DUEL.format(points=points)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "duel.pm").write_text(_prism_duel(points))
        Path(folder, "duel.toml").write_text(text)
        program = stormpy.parse_prism_program(f"{folder}/duel.pm")
        names = ["first_player_wins", "turns"]
        whole = timed("analyze", f"{folder}/duel.toml", *(f"--metric={name}" for name in names))
    [formula] = stormpy.parse_properties("P=? [F b=0]", program)
    model = stormpy.build_model(program, [formula])
    game = read_game(tomllib.loads(text), "")
    theirs = stormpy.model_checking(model, formula).get_value(model.initial_states[0])
    agree(autotune.analyze(game, names).metrics[names[0]], theirs, 1e-5)
    agree(game.chain.size, model.nr_states + 1)  # ours has the start apart
    del model
    ours = best_time(lambda: read_game(tomllib.loads(text), "").chain, 0 if tiny else 8)
    storms = best_time(lambda: stormpy.build_model(program, [formula]), 0 if tiny else 8)
    size = f"{game.chain.size:,} positions and {len(game.chain.target):,} rows"
    yield versus(f"Building a duel of {size}", "Storm", ours, storms, 10)
    yield {
        "command": "`analyze` of that duel, for its winner and its turns",
        "time": seconds(whole[0]),
        "memory": f"{whole[1]:.0f} MB",
        "target": "400 MB",
    }
    for name in ("pity",) if tiny else ("pity", "sword", "death_saves", "risk", "event"):
        runs = [timed("analyze", GAMES / f"{name}.toml") for _ in range(1 if tiny else 5)]
        time, memory = (median(column) for column in zip(*runs, strict=True))
        yield {
            "command": f"`analyze` of `{name}.toml`",
            "time": seconds(time),
            "memory": f"{memory:.0f} MB",
            "target": "1.5 s",
        }


@numba.njit(_nrt=False)
def _score_all(steering, candidates, figures):
    for number in range(len(candidates)):
        find_figures(steering, candidates[number], QUICK)
        figures[number, 0] = steering.aims[0].value
        figures[number, 1] = steering.aims[1].value


_PULLS = np.arange(1, 91)


def _dense_pity(base, soft_from, rise):
    """One factorization gives the mean and the spread. The chain stops where the prize is sure."""
    rate = np.minimum(base + rise * np.maximum(_PULLS - soft_from + 1, 0), 1)
    rate[-1] = 1
    size = int(rate.argmax()) + 1
    system = np.eye(size, order="F")
    system[_PULLS[: size - 1] - 1, _PULLS[: size - 1]] = rate[: size - 1] - 1
    factors, pivots, _ = dgetrf(system, overwrite_a=True)
    mean = dgetrs(factors, pivots, np.ones(size))[0]
    square = dgetrs(factors, pivots, 2 * mean - 1)[0]
    return mean[0], (square[0] - mean[0] ** 2) ** 0.5


def _icepool_pity(base, soft_from, rise):
    import icepool

    def pull(pulls):
        rate = 1 if pulls == 90 else min(base + rise * max(0, pulls - soft_from + 1), 1)
        return icepool.coin(*Fraction(rate).as_integer_ratio())

    # From the last pull back, which is far quicker than `map` with `repeat`.
    length = icepool.Die([90])
    for pulls in range(89, 0, -1):
        length = pull(pulls).if_else(pulls, length)
    return float(length.mean()), length.sd()


def pity(tiny):
    problem = load_problem(ROOT / "configs" / "pity.toml")
    space = problem.space
    budget = 0 if tiny else 3
    every = list(product(*(range(len(options)) for options in space.scope.ranges.values())))
    some = [
        Candidate(indices, ()) for indices in random.Random(1).sample(every, 5 if tiny else 200)
    ]
    guide = Bursts(problem, space).guide(some[0])
    steering = guide.with_more_room(guide.steering())
    cells = np.array(list(map(guide.shape.cells, some)))
    figures = np.zeros((len(some), 2))
    ours = best_time(lambda: _score_all(steering, cells, figures), budget) / len(some)
    values = [list(space.params(candidate).values()) for candidate in some]
    exact = [[Fraction(str(value)) for value in own] for own in values[:10]]
    for peer, score, given, target in (
        ("numpy and LAPACK, dense", _dense_pity, values, 5),
        ("icepool", _icepool_pity, exact, 100),
    ):
        agree(figures[: len(given)], [score(*own) for own in given])
        theirs = best_time(lambda s=score, g=given: [s(*own) for own in g], budget) / len(given)
        yield versus("Scoring a candidate for `pity.toml`", peer, ours, theirs, target)


def _model_duel(points, draw):
    hp = [points, points]
    mover = 0
    turns = 0
    while True:
        other = 1 - mover
        turns = turns + 1
        hp[other] = max(hp[other] - _BLOWS[draw()], 0)
        if hp[other] == 0:
            return {"first_player_wins": mover == 0, "turns": turns}
        mover = other


def sampling(tiny):
    """One core each. The models are called directly, so they pay nothing for their workers."""
    points = 2_000
    games = 20 if tiny else 200
    rng = np.random.default_rng(1)
    rules = Playable(read_game(tomllib.loads(_DUEL.format(points=points)), "").program)

    def play():
        return MachineRecords(rules, Deal(10 * games)).totals(TURNS).mean()

    ours = best_time(play, 0 if tiny else 3) / (10 * games)
    for peer, draw in (
        ("a Python model that calls `rng.integers`", lambda: rng.integers(6)),
        ("a Python model that calls `rng.random`", lambda: int(6 * rng.random())),
    ):

        def model(draw=draw):
            return np.mean([_model_duel(points, draw)["turns"] for _ in range(games)])

        agree(play(), model(), 0.02)
        theirs = best_time(model, 0 if tiny else 3) / games
        yield versus("Playing a duel of 8 million positions", peer, ours, theirs, 30)
