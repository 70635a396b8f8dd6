"""The time to the first board that meets a goal, beside general-purpose optimizers."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import geometric_mean, median

import numba
import numpy as np
import optuna
from autotune.search.board_space import Candidate, as_pieces
from autotune.search.bursts import Bursts
from autotune.search.fast import Emphasis
from autotune.search.kernels import anneal, low_rank, moves
from scipy.optimize import differential_evolution, dual_annealing
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import splu

from autotune.core.random import new_seed
from autotune.metrics.goals import goals_of
from autotune.search.problem import load_problem
from benchmarks.measure import NAMES, PROBLEMS, agree, out_of_reach, search, versus

_CAP = 20  # seconds


class Done(Exception):
    pass


@numba.njit(_nrt=False)
def _objective(x, cells, direction, pieces, seed, bare, layout, work, aims, slow):
    """Repair, then our own staged score: bankruptcy is paid for only once the rest is met."""
    for i in range(len(x)):
        pieces[cells[i, 0], cells[i, 1]] = round(x[i])
    for i in range(len(pieces)):
        pieces[i, moves.TO] = pieces[i, moves.AT] + direction[i] * pieces[i, moves.TO]
    if not moves.repair(seed, layout, pieces, False):
        return 1e3, 0
    miss, _ = anneal.quick_score(bare, layout, pieces, work, aims)
    if miss:
        return 1 + min(miss, 1e3), 0
    _, miss, _, start = anneal.slow_score(bare, layout, pieces, slow, math.inf)
    return miss, start


class Compiled:
    """A vector of whole numbers in, a miss out. Raises Done at a board that meets the goal."""

    def __init__(self, problem):
        self.problem, space = problem, problem.space
        scorer = Bursts(problem, space).scorer((0,) * len(space.ranges))
        emphasis = [Emphasis(1, 0)] * len(goals_of(problem.objective))
        cells, self.bounds = [], []
        for i, kind in enumerate(space.slots):
            where = kind.where or (2, scorer.chain.places.numbers[-2])
            genes = {
                moves.AT: where,
                moves.TO: kind.lengths or (0, 0),
                moves.AMOUNT: (0, len(kind.amounts) - 1),
            }
            for column, options in genes.items():
                if options[0] < options[-1]:
                    cells.append((i, column))
                    self.bounds.append((options[0], options[-1]))
        self.pieces = np.zeros((len(space.slots), 5), np.int64)
        self.pieces[:, moves.ON] = 1
        direction = np.array([kind.species.direction for kind in space.slots])
        work = low_rank.new_work(len(self.pieces), scorer.bare.size)
        tables = (scorer.bare, scorer.layout, work, scorer.aims(0, emphasis), scorer.slow(emphasis))
        self.arguments = (np.array(cells), direction, self.pieces, new_seed(1), *tables)
        low = np.array(self.bounds, float)[:, 0].copy()
        _objective(low, *self.arguments)
        # Skip the dispatcher, which would spend longer on the types than the call on the board.
        self.call = _objective.overloads[_objective.signatures[0]].entry_point
        self.deadline = math.inf

    def miss(self, x):
        miss, start = self.call(np.array(x, float), *self.arguments)
        knobs = (start,) * len(self.problem.space.ranges)
        verdict = not miss and self.problem.verdict(Candidate(knobs, as_pieces(self.pieces)))
        return 0 if verdict and verdict.met else miss or 1e-6

    def __call__(self, x):
        miss = self.miss(x)
        if not miss or time.perf_counter() > self.deadline:
            raise Done
        return miss


class Plain(Compiled):
    """The objective as it is written today: dense numpy, and scipy on (square, money)."""

    def __init__(self, problem):
        super().__init__(problem)
        self.starts = problem.space.ranges.get("money.start")
        self.bounds += [(self.starts[0], self.starts[len(self.starts) - 1])] if self.starts else []

    def figures(self, x):
        cells, direction, pieces, seed, bare, layout = self.arguments[:6]
        pieces[cells[:, 0], cells[:, 1]] = x[: len(cells)]
        pieces[:, moves.TO] = pieces[:, moves.AT] + direction * pieces[:, moves.TO]
        moves.repair(seed, layout, pieces, False)
        chain, size = self.problem.game.chain, bare.size
        at, to = (pieces[:, column] - bare.first_square for column in (moves.AT, moves.TO))
        hole = at[bare.role[layout.kind] == low_rank.HOLE]
        exits, amounts = np.arange(size), np.zeros(size, int)
        exits[at], amounts[at] = to, bare.money[layout.kind, pieces[:, moves.AMOUNT]]
        target = np.where(chain.arrives, exits[chain.target], chain.target)
        chance = chain.chance * ~np.isin(chain.source, hole)
        step = np.zeros((size, size))
        np.add.at(step, (chain.source, target), chance)
        inverse, playing = np.linalg.inv(np.eye(size) - step), step.any(axis=1)
        visits, left = inverse[0], inverse @ playing
        arrivals = np.bincount(chain.target, visits[chain.source] * chance * chain.arrives, size)
        rides = arrivals[at[direction != 0]]
        figures = {
            "moves": left[0],
            "moves_sd": abs(visits @ (playing * (2 * left - 1)) - left[0] ** 2) ** 0.5,
            "black_hole": visits[hole].sum(),
            "portal_use_min": rides.min(),
            "portal_use_max": rides.max(),
            "piece_use_min": arrivals[at].min(),
            "unreachable_squares": (arrivals + visits < 1e-10).sum(),
        }
        if chain.purse:
            start = x[-1] if self.starts else chain.purse.start
            cap, level = start + 150, np.arange(start + 151)[:, None]
            after = np.minimum(level + chain.money + amounts[chain.target] * chain.arrives, cap)
            ends = (
                (level * size + chain.source).ravel(),
                (np.maximum(after, 0) * size + target).ravel(),
            )
            matrix = coo_array(((chance * (after >= 0)).ravel(), ends), ((cap + 1) * size,) * 2)
            factors = splu(
                (eye_array(matrix.shape[0]) - matrix).tocsc(), "NATURAL", diag_pivot_thresh=0
            )
            finished = np.tile(chain.ending == 1, cap + 1).astype(float)
            figures["finish_before_bankruptcy"] = factors.solve(finished)[start * size]
        return figures

    def miss(self, x):
        try:
            figures = self.figures(x)
        except (np.linalg.LinAlgError, RuntimeError):
            return 1e3
        goals = goals_of(self.problem.objective)
        return min(sum(goal.result(figures[goal.name], None).miss for goal in goals), 1e3)


def _with_optuna(sampler, objective, seed):
    study = optuna.create_study(sampler=sampler(seed=seed))
    while True:
        trial = study.ask()
        study.tell(
            trial,
            objective([trial.suggest_int(str(i), *b) for i, b in enumerate(objective.bounds)]),
        )


PEERS = {
    "dual_annealing": lambda f, seed: dual_annealing(
        f, f.bounds, maxiter=10**9, maxfun=1e18, no_local_search=True, rng=seed
    ),
    "differential_evolution": lambda f, seed: differential_evolution(
        f,
        f.bounds,
        maxiter=10**9,
        popsize=3,
        tol=0,
        atol=-1,
        polish=False,
        rng=seed,
        integrality=[True] * len(f.bounds),
    ),
    "NSGA-II": partial(_with_optuna, optuna.samplers.NSGAIISampler),
    "TPE": partial(_with_optuna, optuna.samplers.TPESampler),
}


def _peer_time(peer, objective, cap, seeds):
    times = []
    for seed in range(1, seeds + 1):
        began = time.perf_counter()
        objective.deadline = began + cap
        with suppress(Done):
            peer(objective, seed)
        times.append(min(time.perf_counter() - began, cap))
        if times.count(cap) > seeds // 2:  # the median is settled
            return cap
    return median(times)


def searching(tiny):
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    ratios = []
    for name in NAMES[: 1 if tiny else None]:
        problem = replace(load_problem(PROBLEMS / f"{name}.toml"), boards=1)
        seeds = range(1, 2 if tiny else 11)
        ours = median(search(replace(problem, seed=seed)).seconds_to_first_met for seed in seeds)
        cap, work = 0.2 if tiny else _CAP, f"First board for `{name}`"
        times = {peer: _peer_time(run, Compiled(problem), cap, 3) for peer, run in PEERS.items()}
        for peer, theirs in times.items():
            yield versus(
                work,
                peer,
                ours,
                theirs,
                10 if theirs == min(times.values()) else None,
                theirs == cap,
            )
        ratios.append(min(times.values()) / ours)
        plain = Plain(problem)
        _check(plain)
        cap = 0.2 if tiny else 1200 * ours
        theirs = _peer_time(PEERS["TPE"], plain, cap, 3)
        yield versus(
            work, "TPE, with a numpy and scipy objective", ours, theirs, 1000, theirs == cap
        )
    yield versus(
        "First board, geometric mean", "the best of the four", 1, geometric_mean(ratios), 100
    ) | {"ours": "", "theirs": ""}


def _check(plain):
    """The peer's objective gives the analyzer's figures."""
    random, verdict = np.random.default_rng(1), None
    while not (verdict and (verdict.metrics["moves"] or 999) < 100):
        x = [random.integers(low, high + 1) for low, high in plain.bounds]
        with suppress(np.linalg.LinAlgError, RuntimeError):
            figures = plain.figures(x)
            knobs = (plain.starts.index_of(int(x[-1])),) if plain.starts else ()
            verdict = plain.problem.verdict(Candidate(knobs, as_pieces(plain.pieces)))
    agree([figures[name] for name in verdict.metrics], list(verdict.metrics.values()), 1e-3)


def cores(tiny):
    problem = out_of_reach()
    runs = [[search(problem, jobs, trials=4 if tiny else 254) for _ in range(3)] for jobs in (1, 2)]
    assert runs[0][0].boards_scored == runs[1][0].boards_scored
    alone, both = (min(run.seconds for run in some) for some in runs)
    yield versus(
        f"Score {runs[0][0].boards_scored:,} boards on 2 cores", "on 1 core", both, alone, 1.8
    )
