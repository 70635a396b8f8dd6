"""The Scorer of a game of rules."""

from dataclasses import replace
from math import lcm

import numpy as np

from autotune.core.errors import InputError
from autotune.core.records import Table, table_of, unfilled_table
from autotune.metrics.goals import Goal
from autotune.process import queries as ask
from autotune.process.kernels.moves import Rows, new_rows
from autotune.process.kernels.process import Process
from autotune.process.kernels.rules import Logged
from autotune.process.names import Ending
from autotune.process.positions import positions_of, room_to_list
from autotune.process.queries import Tally
from autotune.process.roles import roles_of_seats
from autotune.process.rules_legend import events_of, reading_of
from autotune.process.sides import side_of
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Cell
from autotune.rules.kernels.positions import Reading
from autotune.rules.program import Program, cell_of
from autotune.search.spaces.ranges import Steps
from autotune.search.spaces.shape import Shape
from autotune.search.steering.kernels import asks as by
from autotune.search.steering.kernels.asks import Ask
from autotune.search.steering.kernels.rules import (
    ANY_ROLE,
    NOT_LISTED,
    Descent,
    NumberFeed,
    RulesTables,
)
from autotune.search.steering.scorer import MOST_STEPS, NoAnswer, Size

_FILL = 4  # entries of the factors for each step, to begin with
_SPARE = 1.25  # times the room that the designer's own game takes
_SPARE_DEEDS = 2  # as they are few, and all else grows when they run out
_LEAST_ROOM = 8
_MOST_NODES = MOST_STEPS // 10
_SMALL = 10**9  # tops and bottoms whose products fit


class RulesScorer:
    def __init__(self, shape: Shape) -> None:
        assert shape.game.program
        self._program = shape.game.program
        self._feeds, self._numbers = _feeds_of(shape, self._program)
        self._readings = list[Reading]()
        self._roles = shape.game.roles
        self._reads_roles = False
        nodes, steps, self._deeds = _size_of(self._program)
        self._is_steered = nodes > 0
        self.size = Size(
            int(_SPARE * nodes) + _LEAST_ROOM, int(_SPARE * steps) + _LEAST_ROOM, _FILL
        )

    def ask(self, query: ask.Query, goal: Goal) -> Ask | ask.Formula:
        match ask.on_one_chain(query) if self._is_steered else None:
            case ask.Total(ask.ROUNDS):
                return Ask(by.ROUNDS, codes.TURNED)
            case ask.Total(tally):
                return Ask(by.TOTAL, self._event_of(tally))
            case ask.Variance(tally) if tally != ask.ROUNDS:
                return Ask(by.VARIANCE, self._event_of(tally))
            case ask.Reaches(ask.Tally() as tally):
                return Ask(by.REACHES, self._event_of(tally))
            case ask.EndsAt((place,)) | ask.Reaches((place,)) if place:
                return Ask(by.ENDS_AT, where=place)
            case ask.SeatWins(seat):
                return Ask(by.WINS, count=seat)
            case ask.WinsAs(role, dealt, against):
                self._reads_roles = True
                other = ANY_ROLE if against is None else self._roles.index(against)
                return Ask(by.WINS_AS, self._roles.index(role), other, share=float(dealt))
            case ask.Ends(Ending.NONE):
                return 1 - ask.Ends(Ending.FINISH) - ask.Ends(Ending.HOLE)
            case ask.Ends(ending):
                return Ask(by.ENDS, ending)
            case ask.NobodyWins():
                wins = (ask.SeatWins(side[0] + 1) for side in self._program.sides)
                return 1 - ask.Combined("sum", tuple(wins))
            case ask.Final(counter):
                self._readings.append(reading_of(self._program, counter))
                return Ask(by.FINAL, len(self._readings) - 1)
        raise NoAnswer

    def _event_of(self, tally: Tally) -> int:
        kinds, _ = events_of(self._program, tally)
        return kinds[0]

    def room(self, size: Size) -> tuple[RulesTables, Process[Logged], Rows]:
        program = self._program
        roles = roles_of_seats(program.players) if self._reads_roles else []
        machine = replace(program.machine(), keeps_finals=int(bool(self._readings or roles)))
        role_of_label = np.zeros(len(program.labels), np.int64)
        for number, role in enumerate(self._roles):
            role_of_label[program.labels.index(role)] = number
        deeds = (_SPARE_DEEDS * self._deeds + _LEAST_ROOM) * size.nodes // self.size.nodes
        lister, process = room_to_list(self._program, machine, size.nodes, size.steps, deeds)
        game = RulesTables(
            feeds=self._feeds,
            numbers=self._numbers,
            lister=lister,
            cells=len(self._program.cells),
            readings=table_of(Reading, self._readings),
            side=np.array([side_of(program.sides, seat)[0] for seat in range(program.players)]),
            role_readings=table_of(Reading, [reading_of(program, role) for role in roles]),
            role_of_label=role_of_label,
            path=unfilled_table(Descent, size.nodes),
            by_deed=np.empty(len(process.deeds)),
            wins_as=np.zeros((len(self._roles), len(self._roles))),
        )
        return game, process, new_rows(size.nodes, size.steps, 0)


def _size_of(program: Program) -> tuple[int, int, int]:
    """Nodes, steps and deeds; or none of any, if only the solver can score the game."""
    if program.chooses:
        return 0, 0, 0
    try:
        process = positions_of(program, most=_MOST_NODES).process
    except InputError:
        return 0, 0, 0
    if len(process.target) > MOST_STEPS:
        return 0, 0, 0
    return len(process.nodes), len(process.target), len(process.deeds)


def _feeds_of(shape: Shape, program: Program) -> tuple[Table[NumberFeed], Table[Cell]]:
    """And the numbers of those that list them."""
    feeds = []
    numbers = list[Cell]()
    for feed in shape.feeds:
        options = feed.options
        to = program.slots[feed.slot]
        assert options is not None
        if isinstance(options, Steps) and options.is_even:
            bottom = lcm(options.low.denominator, options.step.denominator)
            low = int(options.low * bottom)
            step = int(options.step * bottom)
            if max(bottom, abs(low) + step * len(options)) < _SMALL**2:
                feeds.append(NumberFeed(feed.cell, to, low, step, bottom, NOT_LISTED))
                continue
        feeds.append(NumberFeed(feed.cell, to, 0, 0, 1, len(numbers)))
        numbers += (Cell(*cell_of(feed.value(index))) for index in range(len(options)))
    return table_of(NumberFeed, feeds), table_of(Cell, numbers)
