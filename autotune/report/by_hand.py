"""One game, in which a person rolls for every seat and makes its choices."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from autotune.answers.subjects import listing_of
from autotune.core.arrays import Floats
from autotune.core.errors import InputError
from autotune.core.random import new_seed
from autotune.core.records import table_of
from autotune.games.game import Game
from autotune.games.rules_game import RulesGame
from autotune.games.sitting import table_rules
from autotune.process.chain import Chain
from autotune.process.chooser import Chooser
from autotune.process.kernels.rules import node_of
from autotune.process.kernels.table import FREE, OUT, PLAYS_ON, Runner, move_by_hand
from autotune.process.names import Ending
from autotune.process.pawn_chain import chain_of, pawn_legend
from autotune.process.play import ALONE, BEST, RANDOM
from autotune.process.positions import Playable, TooLarge
from autotune.process.seats import Purse, is_bankrupt, settle
from autotune.report.telling import ending_words, step_words, stretch_words
from autotune.rules.faults import counters_in, instruction_at, written
from autotune.rules.kernels import codes
from autotune.rules.program import Value
from autotune.simulator.dealer import Dealer
from autotune.solver.pawn_play import Trees

_QUIET = 50  # stretches with no draw, before the person is asked to go on


@dataclass(frozen=True)
class Moment:
    """At which the game waits: for one of its options, or else for a roll."""

    lines: Sequence[str]  # of what has happened since the last
    seat: int  # from 1; 0 once the game is over
    standing: Sequence[str]
    places: Sequence[int | None] = ()  # by seat
    options: Sequence[str] = ()
    worths: Sequence[float] = ()  # if best play is known
    best: Sequence[int] = ()  # the options that it would take
    aim: str = ""  # that the worths are in


Hand = Generator[Moment, int, None]  # is sent the number of an option, or any number for a roll


def _advised(moment: Moment, game: Game, worths: Floats | None, shares: Floats) -> Moment:
    if worths is None:
        return moment
    usual = "chance to win" + ", less that to lose" * bool(
        game.program and game.program.players == 2
    )
    best = np.flatnonzero(shares).tolist()
    aim = game.play.aim.name if game.play.aim else usual
    return replace(moment, worths=worths.tolist(), best=best, aim=aim)


class _Table:
    def __init__(self, game: Game, seed: int) -> None:
        self.game = game
        self.random = np.random.default_rng(seed)
        chain = game.chain
        if chain.chooser:
            chain = chain.chooser.replayed(game.play.by(ALONE))
        self.legend = pawn_legend(chain.routes)
        self.routes = chain.routes
        self.purse = chain.purse or Purse()
        self.chooser = chain.chooser
        self.trees = cast(Trees, chain.chooser.choices) if chain.chooser else None
        # A lone pawn's game, which may have money or rolls in its positions.
        self.lone: Chain = self.trees.chain if self.trees else chain
        self.state = self.lone.start
        self.ways = chain_of(replace(self.legend, rolls=None))
        seats = game.players.count if game.players else 1
        self.rules = table_rules(game, self.ways, [None] * seats)
        self.pawns = table_of(Runner, [Runner(self.ways.start, FREE, self.rules.purse)] * seats)

    def moment(self, lines: Sequence[str], seat: int) -> Moment:
        places = []
        standing = []
        for number, (state, status, balance) in enumerate(np.asarray(self.pawns).tolist(), 1):
            places.append(None if status == OUT else int(self.ways.place[state]))
            money = f", with {balance + self.purse.reserve}" * self.rules.has_purse
            where = "out" if status == OUT else f"on {self.ways.state_name(state)}{money}"
            standing.append(f"Seat {number} is {where}")
        return Moment(lines, seat, standing, places)

    def _state_of(self, seat: int) -> int:
        """In the lone pawn's game: its position, with the most money that it has."""
        if self.legend.rolls:
            return self.state
        lone = self.lone
        own = int(self.pawns["state"][seat])
        live = np.flatnonzero(np.diff(lone.first))
        alike = live[self.routes.legs.origin(lone.route[lone.first[live]]) == own]
        if lone.balance is None:
            return int(alike[0])
        return int(alike[np.abs(lone.balance[alike] - self.pawns["balance"][seat]).argmin()])

    def _drawn(self, first: int, chances: Floats) -> int:
        return first + int(self.random.choice(len(chances), p=chances / chances.sum()))

    def _row(self, seat: int) -> Generator[Moment, int, int]:
        node = self._state_of(seat)
        steps = list[int]()
        if not self.chooser or not self.trees:
            first, end = self.lone.first[node : node + 2].tolist()
            return self._drawn(first, np.asarray(self.lone.chance[first:end], float))
        trees = self.trees
        while True:
            first, end = trees.arena.first[node : node + 2].tolist()
            if trees.arena.owner[node] and end - first > 1:
                names = trees.option_names(node)
                so_far = "; ".join(step_words(self.legend, steps))
                moment = self.moment([f"Seat {seat + 1} {so_far}, and has a choice."], seat + 1)
                moment = replace(moment, options=list(map(self.chooser.words, names)))
                worths = self.chooser.worths(node)
                step = first + (
                    yield _advised(moment, self.game, worths, trees.arena.chance[first:end])
                )
            else:
                step = self._drawn(first, trees.arena.chance[first:end])
            if trees.is_row[step]:
                return int(trees.order[step])
            node = int(trees.arena.target[step])
            steps.append(int(trees.step[step]))

    def _told(self, seat: int, way: int, before: int, met: int) -> str:
        ways = self.ways
        process = self.legend
        events = step_words(process, self.routes.deeds(way))
        cost = int(ways.cost[way])
        events.append(f"comes to {ways.places.label(int(ways.place[ways.target[way]]))}")
        events += [f"{'pays' if cost > 0 else 'collects'} {abs(cost)}"] * bool(cost)
        events += ["meets another pawn"] * met
        if (
            self.rules.has_purse
            and not met
            and is_bankrupt(settle(before, cost, self.purse.forgives))
        ):
            events.append("is bankrupt")
        return f"Seat {seat + 1} {'; '.join(events)}."

    def hand(self) -> Hand:
        seat = 0
        winner = PLAYS_ON
        lines = list[str]()
        while winner == PLAYS_ON and not self.ways.ending[self.ways.start]:
            yield self.moment(lines, seat + 1)
            row = yield from self._row(seat)
            way = int(self.lone.route[row])
            before = int(self.pawns["balance"][seat])
            winner, met, passed = move_by_hand(self.rules, self.pawns, seat, way)
            lines = [self._told(seat, way, before, met)]
            self.state = int(self.lone.target[row])
            if self.legend.rolls and self.lone.ending[self.state] != Ending.NONE:
                break
            seat = (seat + passed) % len(self.pawns)
        outcome = f": seat {winner + 1} wins" if winner >= 0 and len(self.pawns) > 1 else ""
        yield self.moment([*lines, f"The game is over{outcome}."], 0)


def _playable(game: Game) -> tuple[Playable, Chooser | None]:
    """With best play if that can be had, and with no style to take a choice away."""
    assert isinstance(game, RulesGame)

    def played(style: str) -> Chain | TooLarge:
        play = game.play.by(style)
        return listing_of(
            lambda: game.chain if play == game.play else game.chain_of(game.book, play)
        )

    try:
        answers = played(BEST if len(game.play.styles) <= 2 else RANDOM)
    except InputError:
        answers = played(RANDOM)
    if isinstance(answers, TooLarge):
        return answers.playable, None
    rules = answers.routes.playable
    chooser = answers.chooser
    assert rules
    return rules, chooser if chooser and chooser.policy else None


def _of_rules(game: Game, seed: int) -> Hand:
    rules, chooser = _playable(game)
    dealer = Dealer(rules, seed)
    program = rules.program
    picked = [0]
    machine = dealer.machine
    lines = list[str]()
    seat = 1
    before = counters_in(program, machine)

    def moment() -> Moment:
        return Moment(list(lines), seat, [f"{name} is {written(v)}" for name, v in before.items()])

    yield moment()
    machine = dealer.machine  # of the thread that deals, which may be another by now
    quiet = 0
    has_drawn = False
    for stretch in dealer.stretches(new_seed(seed), picked.pop):
        if events := stretch_words(program, machine, stretch, before):
            lines.append(f"Seat {seat}: " * (program.players > 1) + "; ".join(events))
        before = counters_in(program, machine)
        seat = int(machine.cells["top"][codes.SEAT])
        quiet = quiet + 1
        has_drawn = has_drawn or stretch.is_move
        if stretch.stop == codes.OVER:
            yield replace(moment(), lines=[*lines, ending_words(program, machine)], seat=0)
        elif stretch.stop == codes.CHOOSE:
            options = cast(
                list[Value], program.value_in(machine, instruction_at(program, machine).a)
            )
            offer = replace(moment(), options=[written(one).strip('"') for one in options])
            if chooser:
                node = node_of(machine, chooser.legend.process)
                offer = _advised(offer, game, chooser.worths(node), chooser.shares(node))
            picked[:] = [(yield offer)]
        elif (has_drawn and codes.CHOOSE < stretch.stop < codes.PAUSE) or quiet == _QUIET:
            yield moment()
        else:
            continue
        lines.clear()
        quiet = 0
        has_drawn = False


def by_hand(game: Game, seed: int) -> Hand:
    return _of_rules(game, seed) if game.program else _Table(game, seed).hand()
