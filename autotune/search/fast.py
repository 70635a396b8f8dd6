"""The compiled scorer: its tables, and a burst of annealing on them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.chain import Chain, Ending, Flags, Floats, Ints
from autotune.core.chances import to_fraction
from autotune.core.random import Seed
from autotune.games.board_file import BoardGame
from autotune.objective.goals import Goal
from autotune.search.kernels import low_rank, slow
from autotune.search.kernels.anneal import Aims, Cooling, Slow, anneal
from autotune.search.kernels.low_rank import QUICK, Bare
from autotune.search.kernels.moves import Layout
from autotune.search.kernels.slow import PURSE, TIMED
from autotune.search.place import Kind
from autotune.search.ranges import values_of
from autotune.solver import graph
from autotune.solver.kernels.levels import LANES
from autotune.solver.ladder import unit_of

_ROLES = {"": low_rank.PORTAL, "hole": low_rank.HOLE}
_ROLES |= dict.fromkeys(("money", "miss_turns", "roll_again"), low_rank.OTHER)
_MOST_SQUARES = 3_000
_MOST_CELLS = 2_000_000
_MOST_MOVES = 20_000
HOT, COLD = 0.05, 0.0003


class Emphasis(NamedTuple):
    """How much a goal's miss, and its push, count in one burst."""

    miss: float
    push: float


def stem(goal: Goal) -> str:
    return goal.name.partition(".")[0]


def suits(game: BoardGame, kinds: Sequence[Kind], goals: Sequence[Goal]) -> bool:
    """Whether each square is one state, and the bare game ends from all of them."""
    chain = game.chain
    return (
        all(kind.species.key in _ROLES for kind in kinds)
        and chain.size == len(game.places.numbers) <= _MOST_SQUARES
        and not (game.board.ring or game.board.turn.penalty or (game.purse and game.purse.win_at))
        and not any(goal.name == "never_ends" and (goal.low > 0 or goal.push > 0) for goal in goals)
        and bool(graph.leading_to(chain, chain.ending != 0).all())
    )


def _padded(rows: list[list[float]], kind: type) -> np.ndarray:
    longest = max(map(len, rows))
    return np.array([row + row[-1:] * (longest - len(row)) for row in rows], kind)


def _per_move(chain: Chain, own: list[tuple[str, int]], slow_rides: bool) -> Floats:
    """What one move from each state adds to each column of the tally."""
    size, first = chain.size, chain.places.numbers.start
    counts = np.zeros((size, size + low_rank.SPREAD + len(own) + size * slow_rides))
    np.add.at(counts, (chain.source, chain.target), chain.chance * chain.arrives)
    ending = chain.ending[chain.target]
    for column, per_row in enumerate(
        [1, ending == Ending.FINISH, ending == Ending.HOLE, -chain.money]
    ):
        counts[:, size + column] = np.bincount(chain.source, chain.chance * per_row, size)
    columns = {piece: size + low_rank.SPREAD + i for i, piece in enumerate(own)}
    for source, chance, detail in zip(chain.source, chain.chance, chain.detail, strict=True):
        for act in chain.details[detail].route:
            if act[:2] in columns:
                counts[source, [columns[act[:2]], act.place - first]] += chance * float(act.times)
    if slow_rides:
        counts[:, -size:] = np.diag(chain.ending == 0)
    return counts


def bare_tables(game: BoardGame, kinds: Sequence[Kind], names: Sequence[str]) -> Bare:
    chain, size, slow_rides = game.chain, game.chain.size, game.board.portal_takes_turn
    own = sorted(chain.pieces, key=lambda piece: piece[0] != "portal")
    leaving = np.eye(size)
    np.subtract.at(leaving, (chain.source, chain.target), chain.chance)
    visits = np.linalg.inv(leaving)
    tally = visits @ _per_move(chain, own, slow_rides)
    squared = visits @ tally if "moves_sd" in names else tally
    blocks = [[tally, np.zeros_like(tally[:1])], [squared, np.zeros_like(tally[:1])]]
    if slow_rides:
        # A ride takes the place of a roll: the move still counts, and the rest of it is lost.
        kept = np.zeros_like(tally)
        kept[:, size + low_rank.MOVES], kept[:, -size:] = 1, np.eye(size)
        blocks[0].append(tally - kept)
        blocks[1].append(squared - tally)
    money = [[kind.species.lean * amount for amount in values_of(kind.amounts)] for kind in kinds]
    chances = [[float(to_fraction(c) or 0) for c in values_of(kind.chances)] for kind in kinds]
    return Bare(
        tally=np.vstack(blocks[0]),
        squared=np.vstack(blocks[1]),
        size=size,
        first_square=chain.places.numbers.start,
        start=chain.start,
        own_portals=len(game.board.portals),
        own_pieces=len(own),
        ride_takes_turn=slow_rides,
        role=np.array([_ROLES[kind.species.key] for kind in kinds], np.int64),
        money=_padded(money, np.int64),
        chance=_padded(chances, np.float64),
        wants_spread="moves_sd" in names,
        wants_squares="unreachable_squares" in names,
    )


def _argument(goal: Goal) -> float:
    number = float(to_fraction(goal.name.partition(".")[2].removesuffix("%")) or 0)
    return number / 100 if stem(goal) == "moves_percentile" else number


def _bounds(goal: Goal) -> tuple[float, float]:
    """The bounds to steer for, which leave room for the error of the figure that steers."""
    if stem(goal) == "moves_percentile":
        return float(np.ceil(goal.low)) - 1 + 1e-6, float(np.floor(goal.high)) - 1e-6
    if stem(goal) in PURSE:
        room = min((goal.high - goal.low) / 4, 3e-4 * goal.scale)
        return goal.low + room * (goal.low > 0), goal.high - room * (goal.high != 1)
    return goal.low - 1e-11, goal.high + 1e-11


class FastScorer:
    """The tables are shared between threads. Each burst has working arrays of its own."""

    def __init__(
        self,
        game: BoardGame,
        kinds: Sequence[Kind],
        layout: Layout,
        goals: Sequence[Goal],
        starts: Sequence[int],
    ) -> None:
        """`starts` are the sums of starting money to choose from."""
        self.chain, self.layout, self.goals = game.chain, layout, goals
        self.bare = bare_tables(game, kinds, [goal.name for goal in goals])
        self.rule = game.purse.on_bankrupt if game.purse else "out"
        amounts = self.bare.money.ravel()
        self.unit = unit_of(np.append(self.chain.money, amounts))
        self.starts = np.array(starts or [0], np.int64) // self.unit
        self.rise = (
            max(int(self.chain.money.max() + max(amounts.max(), 0)), int(amounts.max()), 0)
            // self.unit
        )
        self.levels = int(self.starts.max()) + 6 * self.rise + 1
        fall = max(-int(self.chain.money.min()), 0) + max(-int(amounts.min()), 0)
        self.fall = min(fall // self.unit, self.levels)
        roomy = (self.fall + self.levels + self.rise) * self.chain.size < _MOST_CELLS
        self.stages = [
            [i for i, goal in enumerate(goals) if stem(goal) in QUICK],
            [i for i, goal in enumerate(goals) if stem(goal) in TIMED and self._can_step(goal)],
            [i for i, goal in enumerate(goals) if stem(goal) in PURSE],
        ]
        if not roomy or self.rule == "pay_what_you_can":
            self.stages[2] = []
        self.knows_all = sum(map(len, self.stages)) == len(goals)

    @staticmethod
    def _can_step(goal: Goal) -> bool:
        if stem(goal) == "moves_percentile":
            return _argument(goal) < 0.99999 and goal.scale < _MOST_MOVES / 4
        return _argument(goal) < _MOST_MOVES

    def aims(self, stage: int, emphasis: Sequence[Emphasis]) -> Aims:
        names, chosen = (QUICK, TIMED, PURSE)[stage], self.stages[stage]
        goals = [(self.goals[i], emphasis[i]) for i in chosen]
        terms = [(*_bounds(goal), e.miss / goal.scale, e.push * goal.push) for goal, e in goals]
        what = np.array([names.index(stem(goal)) for goal, _ in goals], np.int64)
        return Aims(what, np.array(terms, np.float64).reshape(-1, 4))

    def slow(self, emphasis: Sequence[Emphasis]) -> Slow:
        chain, width = self.chain, self.chain.size + 1
        playing = np.flatnonzero(chain.ending == 0)[::-1].copy()
        room = 2 * len(chain.source) + width
        finishes = np.append(chain.ending == Ending.FINISH, False)
        rows = slow.Rows(
            bare_first=chain.first,
            bare_target=chain.target,
            bare_chance=chain.chance,
            bare_money=chain.money,
            arrives=chain.arrives,
            finishes=finishes,
            unit=self.unit,
            piece_at=np.zeros(width, np.int64),
            state=playing,
            first=np.zeros(len(playing) + 1, np.int64),
            target=np.zeros(room, np.int64),
            offset=np.zeros(room, np.int64),
            chance=np.zeros(room),
            ones=np.ones(width),
            mass=np.zeros((2, width)),
        )
        table = np.zeros(
            (self.fall + self.levels + self.rise if self.stages[2] else 0, width, LANES)
        )
        table[: self.fall, :, PURSE.index("bankrupt")] = 1
        table[self.fall :, finishes, 0] = 1
        last, figures = np.zeros((2, len(self.starts), LANES))
        restarts = self.rule == "restart"
        money = slow.Money(
            self.starts, self.fall, self.levels, restarts, table.ravel(), last, figures
        )
        timed = [self.goals[i] for i in self.stages[1]]
        given = np.array([_argument(goal) for goal in timed], np.float64)
        # A percentile far past its bounds needn't be followed to its end.
        ends = [
            _argument(g) if stem(g) != "moves_percentile" else math.inf if g.push else 4 * g.scale
            for g in timed
        ]
        most = int(min(max(ends, default=0) + 10, _MOST_MOVES))
        order, out, trend = np.arange(len(timed)), np.zeros(len(timed)), np.zeros((3, LANES))
        aims = self.aims(1, emphasis), self.aims(2, emphasis)
        return Slow(rows, aims[0], order, given, most, out, aims[1], money, trend)

    def burst(
        self, seed: Seed, pieces: Ints, length: int, emphasis: Sequence[Emphasis], stop: Flags
    ) -> tuple[Ints, int | None, int]:
        """The best layout, the index of its starting money if chosen, and the boards scored."""
        layouts = np.array([pieces] * 3)
        work = low_rank.new_work(len(pieces), self.bare.size)
        problem = (seed, self.bare, self.layout, work, self.aims(0, emphasis))
        whole = self.slow(emphasis)
        timed_only = whole._replace(purse=Aims(whole.purse.what[:0], whole.purse.terms[:0]))
        prices = 0.3 * any(goal.name == "cost" for goal in self.goals)
        miss, start, scored, pushing = 0.0, 0, 0, False
        for stage, chosen in enumerate(self.stages):
            if stage and not chosen:
                continue
            pushing |= any(self.goals[i].push for i in chosen)
            # A layout that misses the earlier goals is worth little of a slow stage's time.
            slow_steps = (0, 100, 15)[stage] * length if not miss else length // 2 + 1
            heat, share = (HOT, 10 * COLD, 3 * COLD)[stage], 0.5 if stage == 2 else prices
            cooling = Cooling(4000 * length, slow_steps * bool(stage), heat, COLD, share, pushing)
            miss, start, more = anneal(
                *problem, whole if stage == 2 else timed_only, cooling, layouts, stop
            )
            scored += more
        return layouts[0], start if self.stages[2] else None, scored
