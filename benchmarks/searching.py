"""The time to the first board that meets a goal, beside general-purpose optimizers."""

import math
import time
from contextlib import suppress
from functools import partial
from random import Random
from statistics import median

import numba
import numpy as np
import optuna
from scipy.optimize import differential_evolution, dual_annealing
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import splu

from autotune.core.random import new_seed
from autotune.core.records import table_over
from autotune.process.kernels.process import DONE, NO_ROOM
from autotune.process.names import Ending
from autotune.search.spaces.kernels.layout import Part, all_fit, make_room
from autotune.search.steering.kernels.asks import FULL, QUICK
from autotune.search.steering.kernels.score import find_figures, miss_and_push
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.walker import Walker
from autotune.tuning import load_problem
from benchmarks.measure import NAMES, PROBLEMS, agree, out_of_reach, search, versus

_CAP, _CAP_FOR_OPTUNA = 5, 15  # seconds
_DECIDED_BY_FIXED_COSTS = 1  # seconds; a goal that a peer meets sooner has no target
_ILLEGAL = 1e3
_WANTS_ROOM = -1
_SPOT, _SPAN, _AMOUNT, _CHANCE = range(4)
_ROOM_FOR_MONEY = 150  # above the starting money, for four digits of the chance


class Done(Exception):
    pass


@numba.njit(_nrt=False)
def _build(x, free, genes, seed, layout, parts):
    """A vector becomes a table of parts, by way of our own repair of an illegal board."""
    for i in range(len(x)):
        genes[free[i, 0], free[i, 1]] = round(x[i])
    for i in range(len(parts)):
        part = parts[i]
        leeway = layout.leeway[i]
        part.on = 1
        part.amount = genes[i, _AMOUNT]
        part.chance = genes[i, _CHANCE]
        if i < layout.pieces:
            part.at = layout.spots[leeway.kind, genes[i, _SPOT]]
            part.to = part.at + leeway.direction * layout.spans[leeway.kind, genes[i, _SPAN]]
        elif leeway.takes:
            part.at = part.to = layout.spots[leeway.kind, part.amount]
        while i and layout.leeway[i].follows and parts[i].amount < parts[i - 1].amount:
            parts[i].amount, parts[i - 1].amount = parts[i - 1].amount, parts[i].amount
            i -= 1
    return make_room(seed, layout, parts, False) and all_fit(layout, parts)


@numba.njit(_nrt=False)
def _objective(x, free, genes, seed, layout, parts, cells, steering):
    """Our own staged score: the dear figures are paid for only once the cheap ones are met."""
    if not _build(x, free, genes, seed, layout, parts):
        return _ILLEGAL
    for stage in (QUICK, FULL):
        outcome = find_figures(steering, cells, stage)
        if outcome != DONE:
            return _WANTS_ROOM if outcome == NO_ROOM else _ILLEGAL
        miss = miss_and_push(steering.aims, stage)[0] + steering.status[0].unused
        if miss:
            return min(miss, _ILLEGAL) + (stage == QUICK)
    return 0


class Compiled:
    """A vector of whole numbers in, a miss out. Raises Done at a board that meets the goal."""

    def __init__(self, problem):
        self.problem = problem
        self.deadline = math.inf
        start = problem.space.draw(Random(0))
        bursts = Bursts(problem, problem.space)
        self.guide = bursts.guide(start)
        self.goals = bursts.goals
        self.shape = self.guide.shape
        self.walker = Walker(self.guide, [])
        self.aims["weight"] = [1 / goal.scale for goal in self.goals]
        leeway = self.shape.layout.leeway
        self.cells = self.shape.cells(start)
        sizes = np.column_stack([leeway[n] for n in ("spots", "spans", "amounts", "chances")])
        sizes[self.shape.layout.pieces :, _SPOT] = 1
        free = np.ascontiguousarray(np.argwhere(sizes > 1))
        self.bounds = [(0, int(sizes[row, gene]) - 1) for row, gene in free]
        self.parts = table_over(Part, self.cells)
        self.arguments = (free, np.zeros_like(sizes), new_seed(1), self.shape.layout, self.parts)
        _objective(np.zeros(len(free)), *self.arguments, self.cells, self.walker.steering)
        # Skip the dispatcher, which would spend longer on the types than the call on the board.
        self.call = _objective.overloads[_objective.signatures[0]].entry_point

    @property
    def aims(self):
        """Of the goals alone: a peer isn't asked for a tidy board."""
        return self.walker.steering.aims[: len(self.goals)]

    def verdict(self):
        evaluation = self.problem.evaluation(self.shape.candidate(self.cells))
        return evaluation and self.problem.verdict(evaluation)

    def miss(self, x):
        miss = self.call(np.array(x, float), *self.arguments, self.cells, self.walker.steering)
        if miss == _WANTS_ROOM:
            self.walker.rough(self.shape.candidate(self.cells))
            return self.miss(x)
        if miss or not (verdict := self.verdict()):
            return miss or _ILLEGAL
        # As in our own search, the solver's figures correct the rough ones.
        exact = np.array([goal.value for goal in verdict.goals], float)
        self.aims["correction"] += np.nan_to_num(exact - self.aims["value"])
        return 0 if verdict.met else verdict.score

    def __call__(self, x):
        miss = self.miss(x)
        if not miss or time.perf_counter() > self.deadline:
            raise Done
        return miss


class Plain(Compiled):
    """The thesis's objective as it is written today: dense numpy, and scipy on (square, money).

    It has our staging too: bankruptcy is solved only for a board that meets the other goals.
    """

    def __init__(self, problem):
        super().__init__(problem)
        self.bare = problem.game.chain
        kinds = problem.space.scope.kinds
        self.is_hole = np.array([kind.name == "holes" for kind in kinds])
        self.costs = [
            [sign * a for a in kind.amounts] if kind.species.amount else [0]
            for kind in kinds
            for sign in [-1 if kind.name == "bonuses" else 1]
        ]

    def figures(self, x):
        """Gives the cheap figures, and then all of them."""
        _build(np.array(x, float), *self.arguments)
        bare = self.bare
        pieces = self.parts[:-1]
        size = self.bare.size
        at, to = (pieces[end] - bare.place[0] for end in ("at", "to"))
        exits = np.arange(size)
        costs = np.zeros(size, int)
        hole = at[self.is_hole]
        exits[at] = to
        costs[at] = [options[i] for options, i in zip(self.costs, pieces["amount"], strict=True)]
        arrives = bare.target != bare.source
        target = np.where(arrives, exits[bare.target], bare.target)
        chance = bare.chance * ~np.isin(bare.source, hole)
        step = np.zeros((size, size))
        np.add.at(step, (bare.source, target), chance)
        visits = np.linalg.solve(np.eye(size) - step.T, np.arange(size) == 0)
        figures = {"moves": visits @ step.any(axis=1), "black_hole": visits[hole].sum()}
        yield figures
        start = self.problem.space.scope.ranges["money.start"][int(self.parts["amount"][-1])]
        cap = start + _ROOM_FOR_MONEY
        level = np.arange(cap + 1)[:, None]
        after = np.minimum(level - bare.cost - costs[bare.target] * arrives, cap)
        ends = (level * size + bare.source).ravel(), (np.maximum(after, 0) * size + target).ravel()
        matrix = coo_array(((chance * (after >= 0)).ravel(), ends), ((cap + 1) * size,) * 2)
        system = (eye_array(matrix.shape[0]) - matrix).tocsc()
        finished = np.tile(bare.ending == Ending.FINISH, cap + 1).astype(float)
        reached = splu(system, "NATURAL", diag_pivot_thresh=0).solve(finished)[start * size]
        yield figures | {"finish_before_bankruptcy": reached}

    def miss(self, x):
        with suppress(np.linalg.LinAlgError, RuntimeError):
            for figures in self.figures(x):
                known = [goal for goal in self.goals if goal.name in figures]
                if miss := sum(goal.result(figures[goal.name], None).miss for goal in known):
                    return min(miss, _ILLEGAL) + (len(known) < len(self.goals))
            return 0
        return _ILLEGAL

    def check(self):
        """That it gives the analyzer's figures."""
        random = np.random.default_rng(1)
        verdict = None
        while not (verdict and (verdict.goals[0].value or 999) < 100):
            x = [random.integers(low, high + 1) for low, high in self.bounds]
            with suppress(np.linalg.LinAlgError, RuntimeError):
                *_, figures = self.figures(x)
                verdict = self.verdict()
        agree([figures[g.name] for g in self.goals], [g.value for g in verdict.goals], 1e-3)


def _with_optuna(sampler, objective, seed):
    study = optuna.create_study(sampler=sampler(seed=seed))
    while True:
        trial = study.ask()
        x = [trial.suggest_int(str(i), *bounds) for i, bounds in enumerate(objective.bounds)]
        study.tell(trial, objective(x))


SCIPY = {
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
}
OPTUNA = {
    "NSGA-II": partial(_with_optuna, optuna.samplers.NSGAIISampler),
    "TPE": partial(_with_optuna, optuna.samplers.TPESampler),
}


def _peer_time(peer, new_objective, cap, seeds=5):
    times = []
    for seed in range(1, seeds + 1):
        objective = new_objective()
        began = time.perf_counter()
        objective.deadline = began + cap
        with suppress(Done):
            peer(objective, seed)
        times.append(min(time.perf_counter() - began, cap))
        if times.count(cap) > seeds // 2:  # the median is settled
            return cap
    return median(times)


def _our_time(problem, tiny):
    runs = (search(problem.with_settings(seed=s, boards=1)) for s in range(1, 2 if tiny else 11))
    return median(run.seconds_to_first_met for run in runs)


def searching(tiny):
    for name in NAMES[:: len(NAMES) - 1 if tiny else 1]:
        problem = load_problem(PROBLEMS / f"{name}.toml")
        cap = 0.1 if tiny else _CAP
        ours = _our_time(problem, tiny)
        objective = partial(Compiled, problem)
        times = {peer: _peer_time(run, objective, cap) for peer, run in SCIPY.items()}
        peer = min(times, key=times.get)
        target = 10 if times[peer] >= _DECIDED_BY_FIXED_COSTS else None
        yield versus(
            f"First board for `{name}`", peer, ours, times[peer], target, times[peer] == cap
        )


def samplers(tiny):
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    problem = load_problem(PROBLEMS / "thesis.toml")
    cap = 0.1 if tiny else _CAP_FOR_OPTUNA
    Plain(problem).check()
    ours = _our_time(problem, tiny)
    for peer, scorer, words in (
        ("NSGA-II", Compiled, "our scorer"),
        ("TPE", Compiled, "our scorer"),
        ("TPE", Plain, "numpy and scipy, staged"),
    ):
        theirs = _peer_time(OPTUNA[peer], partial(scorer, problem), cap, 3)
        work = "First board for `thesis`"
        yield versus(work, f"{peer}, with {words}", ours, theirs, None, theirs == cap)


def cores(tiny):
    problem = out_of_reach()
    runs = [[search(problem, jobs, trials=4 if tiny else 254) for _ in range(3)] for jobs in (1, 2)]
    assert runs[0][0].boards_scored == runs[1][0].boards_scored
    alone, both = (min(run.seconds for run in some) for some in runs)
    yield versus(
        f"Score {runs[0][0].boards_scored:,} boards on 2 cores", "on 1 core", both, alone, 1.8
    )
