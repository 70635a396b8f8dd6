"""The tables that steer a search of a game of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import lcm

import numpy as np

from autotune.core.errors import InputError
from autotune.core.records import table_of
from autotune.metrics.goals import Goal
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.process.rules_chain import events_of, reading_of
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Cell
from autotune.rules.kernels.positions import Reading
from autotune.rules.positions import new_web, positions_of
from autotune.rules.program import cell_of
from autotune.search.spaces.ranges import Steps
from autotune.search.spaces.shape import Shape
from autotune.search.steering.asks import NoAnswer, aim_of, operations_of
from autotune.search.steering.guide import MOST_STEPS
from autotune.search.steering.kernels import rules as by
from autotune.search.steering.kernels.rules import NOT_LISTED, Ask, Feed, Room, RulesSteering
from autotune.search.steering.kernels.score import AT_SIGHT, EXACT, QUICK, Aim, Operation, Status
from autotune.solver.kernels.elimination import new_factors

_FILL = 4  # entries of the factors for each step, to begin with
_MOST_FILL = 50
_SPARE = 1.25  # times the room that the designer's own game takes
_SMALL = 10**9  # tops and bottoms whose products fit


@dataclass(frozen=True)
class _Asked(ask.Query):
    """One of the kernel's asks, as a part of a formula."""

    how: int
    what: int = 0


class RulesGuide:
    pieces = 0

    def __init__(
        self, shape: Shape, goals: Sequence[Goal], formulas: Sequence[ask.Formula]
    ) -> None:
        assert shape.game.program
        self.shape = shape
        self.program = shape.game.program
        self.guessed = [False] * len(goals)
        self._asks: list[Ask] = []
        self._readings: list[Reading] = []
        self._operations: list[Operation] = []
        self._aims: list[Aim] = []
        self._nodes, self._steps = self._size()
        for goal, formula in zip(goals, formulas, strict=True):
            known = len(self._asks)
            try:
                own = operations_of(formula, self._answer)
            except NoAnswer:
                own = []
                self._asks[known:] = []
            stage = QUICK if self._asks[known:] else AT_SIGHT if own else EXACT
            self._aims.append(aim_of(goal, len(self._operations), len(own), stage))
            self._operations += own

    def _size(self) -> tuple[int, int]:
        """Nodes and steps. None, if only the solver can score the game."""
        try:
            web = positions_of(self.program, most=MOST_STEPS // 10).web
        except InputError:
            return 0, 0
        is_steered = len(web.target) <= MOST_STEPS and not self.program.chooses
        return (len(web.nodes), len(web.target)) if is_steered else (0, 0)

    def _ask(self, how: int, what: int = 0) -> int:
        self._asks.append(Ask(how, what))
        return len(self._asks) - 1

    def _answer(self, query: ask.Query) -> int | ask.Formula:
        program = self.program
        over = _Asked(by.ENDS)
        match ask.on_one_chain(query) if self._nodes else None:
            case _Asked(how, what):
                return self._ask(how, what)
            case ask.Total(ask.ROUNDS):
                return self._ask(by.ROUNDS, codes.TURNED)
            case ask.Total(tally):
                return self._ask(by.TOTAL, events_of(program, tally)[0][0])
            case ask.Variance(tally) if tally != ask.ROUNDS:
                return self._ask(by.VARIANCE, events_of(program, tally)[0][0])
            case ask.Reaches(ask.Tally() as tally):
                return self._ask(by.REACHES, events_of(program, tally)[0][0])
            case ask.EndsAt((place,)) | ask.Reaches((place,)) if place:
                return self._ask(by.ENDS_AT, program.labels.index(program.endings[place - 1]))
            case ask.SeatWins(seat):
                return self._ask(by.WINS, seat - 1)
            case ask.Ends(ending):
                lost = _Asked(by.LOSES)
                return lost if ending == Ending.HOLE else over - lost if ending else 1 - over
            case ask.NobodyWins():
                return 1 - sum(
                    map(ask.SeatWins, range(2, program.players + 1)), ask.SeatWins(1) + 0
                )
            case ask.Final(counter):
                self._readings.append(reading_of(program, counter))
                return _Asked(by.FINAL, len(self._readings) - 1) / over
        raise NoAnswer

    def steering(self) -> RulesSteering:
        feeds = []
        numbers = list[Cell]()
        for feed in self.shape.feeds:
            options = feed.options
            to = self.program.slots[feed.slot]
            assert options is not None
            if isinstance(options, Steps) and options.is_even:
                bottom = lcm(options.low.denominator, options.step.denominator)
                low = int(options.low * bottom)
                step = int(options.step * bottom)
                if max(bottom, abs(low) + step * len(options)) < _SMALL**2:
                    feeds.append(Feed(feed.cell, to, low, step, bottom, NOT_LISTED))
                    continue
            feeds.append(Feed(feed.cell, to, 0, 0, 1, len(numbers)))
            numbers += (Cell(*cell_of(feed.value(index))) for index in range(len(options)))
        nodes, steps = (int(_SPARE * size) + 8 for size in (self._nodes, self._steps))
        return RulesSteering(
            feeds=table_of(Feed, feeds),
            numbers=table_of(Cell, numbers),
            machine=replace(self.program.machine(), keeps_finals=int(bool(self._readings))),
            cells=len(self.program.cells),
            web=new_web(self.program, nodes, steps),
            room=_new_room(nodes, steps, _FILL),
            readings=table_of(Reading, self._readings),
            asks=table_of(Ask, self._asks),
            operations=table_of(Operation, self._operations),
            stack=np.zeros(len(self._operations) + 1),
            aims=table_of(Aim, self._aims),
            status=table_of(Status, [Status(0)]),
        )

    def with_more_room(self, steering: RulesSteering) -> RulesSteering | None:
        """None if the candidate that needs it is too large to steer."""
        web = steering.web
        fill = len(steering.room.factors.value) // len(steering.web.target)
        nodes = len(web.nodes)
        steps = len(web.target)
        if web.filled["done"][0] == web.filled["nodes"][0] > 0:
            return (
                replace(steering, room=_new_room(nodes, steps, 2 * fill))
                if fill < _MOST_FILL
                else None
            )
        if steps > 2 * MOST_STEPS:
            return None
        return replace(
            steering,
            web=new_web(self.program, 2 * nodes, 2 * steps),
            room=_new_room(2 * nodes, 2 * steps, fill),
        )


def _new_room(nodes: int, steps: int, fill: int) -> Room:
    return Room(
        rank=np.empty(nodes, np.int64),
        node=np.empty(nodes, np.int64),
        path=np.empty((nodes, 2), np.int64),
        first=np.empty(nodes + 1, np.int64),
        target=np.empty(steps, np.int64),
        chance=np.empty(steps),
        leak=np.empty(nodes),
        visits=np.empty(nodes),
        totals=np.empty(nodes),
        amounts=np.empty(nodes),
        factors=new_factors(nodes, fill * steps),
    )
