"""Solving and playing one game, beside other ways to do it."""

import re
import tempfile
from fractions import Fraction
from functools import partial
from pathlib import Path
from random import Random

import numba
import numpy as np
from numba.core.caching import NullCache
from scipy.linalg.lapack import dgesv
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import splu

import autotune
from autotune.core.jit import hot
from autotune.formats.load import read_game
from autotune.process.names import Ending
from autotune.search.reading import read_problem
from autotune.search.steering.kernels.asks import QUICK
from autotune.search.steering.kernels.score import find_figures
from autotune.search.strategies.bursts import Bursts
from autotune.simulator.play import play_alone
from autotune.solver.kernels import levels
from benchmarks.measure import GAMES, agree, best_time, seconds, versus

_CAP = 330  # the least round cap on money with which the peers agree to 1e-9


@numba.njit(_nrt=False)
def _score_all(steering, boards, lengths):
    for i in range(len(boards)):
        find_figures(steering, boards[i], QUICK)
        lengths[i] = steering.aims[0].value


def _scoring(squares, portals, budget):
    place = {"up_portals": portals // 2, "down_portals": portals - portals // 2}
    game = read_game({"board": {"squares": squares}}, "")
    problem = read_problem({"goals": {"moves": 50}, "place": place}, "", game)
    space = problem.space
    random = Random(1)
    candidates = [space.draw(random)]
    while len(candidates) < 1000:
        candidates.append(space.neighbour(candidates[-1], random))

    def set_up():
        return Bursts(problem, space).guide(candidates[0]).steering()

    boards = np.array([space.shapes.of(()).cells(candidate) for candidate in candidates])
    lengths = np.zeros(len(boards))
    chain = space.chain(candidates[0])
    ours = best_time(partial(_score_all, set_up(), boards, lengths), budget) / len(boards)
    step = coo_array((chain.chance, (chain.source, chain.target)), (chain.size,) * 2)
    sparse = (eye_array(chain.size) - step).tocsc()
    ones = (chain.ending == 0).astype(float)
    dense = sparse.toarray("F")
    peers = {
        "LAPACK's dense solve": lambda: dgesv(dense, ones)[2][chain.start],
        "scipy's splu": lambda: splu(sparse).solve(ones)[chain.start],
        "scipy's splu, in board order": lambda: splu(sparse, "NATURAL", 0).solve(ones)[chain.start],
    }
    agree([solve() for solve in peers.values()], lengths[0])
    theirs, peer = min((best_time(solve, budget / 2), peer) for peer, solve in peers.items())
    work = f"Score a changed board: {squares:,} squares, {portals} portals"
    row = versus(work, peer, ours, theirs)
    return row | {"target": f"none; our tables take {seconds(best_time(set_up, budget))} to set up"}


def scoring(tiny):
    """The peer is the fastest of three, and is handed its matrix ready made."""
    for squares, portals in ((36, 8), (100, 19), (1000, 40))[: 1 if tiny else 3]:
        yield _scoring(squares, portals, 1 - tiny)


def _scipy_bankruptcy(chain):
    size = chain.size
    level = np.arange(_CAP + 1)[:, None]
    after = np.minimum(level - chain.cost, _CAP)
    source = np.broadcast_to(level * size + chain.source, after.shape)
    alive = after >= 0
    chance = np.broadcast_to(chain.chance, after.shape)
    cells = (_CAP + 1) * size
    step = coo_array(
        (chance[alive], (source[alive], (after * size + chain.target)[alive])), (cells, cells)
    )
    # By levels the matrix is nearly triangular, and this order beats each that SuperLU finds.
    factors = splu((eye_array(cells) - step).tocsc(), permc_spec="NATURAL", diag_pivot_thresh=0)
    finished = np.tile(chain.ending == Ending.FINISH, _CAP + 1).astype(float)
    return factors.solve(finished)[chain.purse.start * size + chain.start]


def _storm_bankruptcy(chain):
    import stormpy

    lines = ["dtmc", "module game", f"s : [0..{chain.size - 1}] init {chain.start};"]
    lines.append(f"m : [-1..{_CAP}] init {chain.purse.start};")
    chances = chain.in_fractions().chance
    for state in np.flatnonzero(chain.ending == 0):
        moves = " + ".join(
            f"{chances[row]}:(s'={chain.target[row]})"
            f"&(m'=max(-1,min({_CAP},m-({chain.cost[row]}))))"
            for row in np.flatnonzero(chain.source == state)
        )
        lines.append(f"[] s={state} & m>=0 -> {moves};")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.pm").write_text("\n".join([*lines, "endmodule"]))
        program = stormpy.parse_prism_program(f"{folder}/game.pm")
    formulas = stormpy.parse_properties(f"P=? [F s={chain.size - 1} & m>=0]", program)

    def check():
        model = stormpy.build_model(program, formulas)
        return stormpy.model_checking(model, formulas[0]).get_value(model.initial_states[0])

    return check


def bankruptcy(tiny):
    game = autotune.load_game(GAMES / "hand_tuned.toml")
    name = "finish_before_bankruptcy"

    def solve():
        return autotune.analyze(game, [name]).metrics[name]

    ours = best_time(solve, 0 if tiny else 2)
    for peer, work, tolerance, target in (
        ("scipy's sparse solve", lambda: _scipy_bankruptcy(game.chain), 1e-9, 10),
        ("Storm, build and check", _storm_bankruptcy(game.chain), 1e-5, 30),  # its usual precision
    ):
        agree(solve(), work(), tolerance)
        yield versus(
            "Exact bankruptcy of the hand-tuned board",
            peer,
            ours,
            best_time(work, 0 if tiny else 2),
            target,
        )


def fractions(tiny):
    import icepool

    game = autotune.load_game(GAMES / "chutes_and_ladders.toml")
    moves = 20 if tiny else 300
    exits = {portal["from"]: portal["to"] for portal in game.document["portal"]}

    def move(at, roll):
        return at if at + roll > 100 else exits.get(at + roll, at + roll)

    def mean():
        return icepool.Die([0]).mean_time_to_absorb(move, icepool.d6)

    def within():
        return icepool.Die([0]).map(move, icepool.d6, repeat=moves).probability(100)

    for name, peer in (("moves", mean), (f"finish_within.{moves}", within)):

        def solve(name=name):
            return autotune.analyze(game, [name], exact=True).exact[name]

        assert Fraction(solve()) == peer()
        ours, theirs = (best_time(work, 0 if tiny else 2) for work in (solve, peer))
        yield versus(f"Chutes and Ladders in fractions: `{name}`", "icepool", ours, theirs)


def playing(tiny):
    game = autotune.load_game(GAMES / "chutes_and_ladders.toml")
    games = 100_000
    after = np.minimum(np.arange(101)[:, None] + np.arange(1, 7), 101)
    after = np.where(after > 100, np.arange(101)[:, None], after)
    exits = np.arange(101)
    for portal in game.document["portal"]:
        exits[portal["from"]] = portal["to"]
    after = exits[after].astype(np.int16).ravel()

    def with_numpy():
        generator = np.random.default_rng(1)
        at = np.zeros(games, np.int16)
        total = 0
        while len(at):
            total += len(at)
            at = after.take(at * 6 + generator.integers(0, 6, len(at), np.int16))
            at = at[at != 100]
        return total / games

    def compiled(jobs):
        return play_alone(game.chain, games, 1, 2**62, jobs)["moves"].mean()

    agree([compiled(2), with_numpy()], 39.2251, 0.01)
    theirs = best_time(with_numpy, 0 if tiny else 2)
    for jobs, cores in ((1, "1 core"), (2, "2 cores")):
        ours = best_time(partial(compiled, jobs), 0 if tiny else 2)
        work = f"Play {games:,} games of Chutes and Ladders on {cores}"
        yield versus(work, "vectorized numpy, on 1 core", ours, theirs, 5)


def vectors(tiny):
    """Cached code can't be inspected, so this compiles the kernel once more."""
    sweep = hot(levels.sweep.py_func)
    sweep._cache = NullCache()
    ints = np.zeros(1, np.int64)
    floats = np.zeros(4)
    sweep(floats, 1, 0, 0, levels.LevelSums(ints, ints, ints, floats, floats))
    code = sweep.inspect_llvm(sweep.signatures[0])
    found = sorted(set(re.findall(r"fmul[a-z ]* (<\d+ x double>)", code)))
    assert found, "the sweep over money no longer uses vector instructions"
    yield {"kernel": "the sweep over money", "multiplies": ", ".join(found)}
