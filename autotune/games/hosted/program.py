"""The Program of a pawn's game, with the host that each of its machines gets."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints
from autotune.core.callbacks import callback
from autotune.core.records import Table, blank_table, table_of
from autotune.core.sources import fingerprint, sources_of
from autotune.games.hosted.kernels import cells, move
from autotune.games.hosted.kernels.cells import WORDS_A_CELL, BoardMachine, House, Move
from autotune.games.hosted.script import MOVE_FIELDS, Variant
from autotune.games.kernels.tables import NONE, Outcome, Track
from autotune.games.tables import Tables
from autotune.process.kernels.naming import Naming
from autotune.process.names import CHOSEN, MEETS
from autotune.process.pawn_legend import PawnLegend
from autotune.process.play import Play, PlayAim
from autotune.process.queries import Named, Total
from autotune.process.seats import Purse
from autotune.rules.compiler import weighted_die
from autotune.rules.kernels.codes import NUMBERED, SEAT, Draw, Machine
from autotune.rules.program import LonePawn, Program

if TYPE_CHECKING:
    from autotune.games.pawn_game import PawnGame

_CELL_BYTES = 8 * WORDS_A_CELL
_MOVE_IN_CELLS = np.dtype(
    {
        "names": MOVE_FIELDS,
        "formats": [np.int64] * len(MOVE_FIELDS),
        "offsets": [_CELL_BYTES * cell for cell in range(len(MOVE_FIELDS))],
        "itemsize": _CELL_BYTES * len(MOVE_FIELDS),
    }
)


class Purpose(Enum):
    ALONE = auto()  # the figures of one pawn
    WITH_MONEY = auto()  # those of one pawn that need its starting money
    TABLE = auto()  # those of all the seats
    CHOOSING = auto()  # best play for the seats of one game
    TELLING = auto()  # one game of all the seats, with all that happens in its log

    @property
    def is_alone(self) -> bool:
        return self in (Purpose.ALONE, Purpose.WITH_MONEY)


@dataclass(frozen=True, eq=False)
class Hosting:
    """A pawn's game with one set of values, ready to go on the interpreter."""

    game: "PawnGame"
    tables: Tables  # arranged
    plain: PawnLegend  # as if the effects did nothing

    @property
    def purse(self) -> Purse:
        return self.plain.purse or Purse()

    def starting_with(self, money: int | None) -> "Hosting":
        """In the place of the purse's start, if any is given."""
        if money is None:
            return self
        return replace(self, plain=replace(self.plain, purse=replace(self.purse, start=money)))

    def fingerprint(self, purpose: Purpose) -> str:
        """It stands for the rules that the host has, which no Program shows."""
        board = self.game.board
        house = self._house(purpose, limits.NUMBER, kept_starts=0, first_draw=0)
        rules = (house, sorted(board.safe) if board else (), self._aimed_name)
        digest = hashlib.sha256(repr(rules).encode() + fingerprint(sources_of(move.__name__)))
        aimed = self._aimed
        for table in (self.tables.cells, self.tables.stops, aimed.pieces, aimed.plain, aimed.cards):
            digest.update(np.asarray(table).tobytes())
        return digest.hexdigest()

    @cached_property
    def options(self) -> Mapping[int, str]:
        """Of the board's own choices, by their codes."""
        deeds = self.plain.process.deeds
        codes = np.unique(deeds["option"][deeds["events"] & CHOSEN != 0])
        return {code: self.plain.narrator.option(code)[0] for code in codes.tolist()}

    @cached_property
    def _aimed_name(self) -> str | None:
        """Of squares and cards, if the aim is the times that they act."""
        match self.game.play.aim:
            case PlayAim(query=Total(Named(name))) if self.game.script.is_empty:
                return name
        return None

    @cached_property
    def _aimed(self) -> Naming:
        if self._aimed_name is None:
            return Naming(np.zeros(0, np.int64), np.zeros(0, np.bool_), np.zeros(0, np.int64))
        return self.plain.naming(self._aimed_name)

    @property
    def aim(self) -> PlayAim | None:
        """The game's, as the interpreter counts it."""
        aim = self.game.play.aim
        if not aim or self._aimed_name is None:
            return aim
        return aim._replace(query=Total(Named(cells.TALLIES[cells.AIMED])))

    @property
    def _logged_as(self) -> Mapping[str, str]:
        return {} if self._aimed_name is None else {self._aimed_name: cells.TALLIES[cells.AIMED]}

    def follows_money(self, purpose: Purpose) -> bool:
        if self.purse.start is None:
            return False
        chooses = bool(self.options) or self.game.chooses
        matters = chooses or self.purse.win_at or self.game.script.reach.money
        return purpose is not Purpose.ALONE or bool(matters)

    def program(self, play: Play, purpose: Purpose, richest: int = limits.NUMBER) -> Program:
        """A balance above `richest` is cut down to that."""
        game = self.game
        alone = purpose.is_alone
        seats = game.seats if game.script.reach.rivals or not alone else 1
        keeps_starts = seats > 1 if alone else self.purse.restarts
        names = tuple(sorted(set(self.options.values())))
        program = game.script.compiled(
            Variant(play.styles, bool(play.mistakes), seats, names, keeps_starts)
        )
        draws, weights = self._draws
        own_draws = np.array(draws)
        own_draws["weights"][own_draws["weights"] >= 0] += len(program.weights)
        counters = dict(program.counters)
        if not self.follows_money(purpose):
            del counters["money"]
        kept_starts = (program.each - len(cells.PAWN_COUNTERS)) // 2 if keeps_starts else 0
        house = self._house(purpose, richest, kept_starts, first_draw=len(program.dice))
        return replace(
            program,
            dice=cast(Table[Draw], np.concatenate([np.asarray(program.dice), own_draws])),
            weights=np.concatenate([program.weights, weights]),
            counters=counters,
            hosted=partial(self._hosted, house, program.labels),
            host_words=partial(self._words, house.first_draw),
            pawn=self._lone_pawn(play, purpose) if alone else None,
        )

    def _words(self, first_draw: int, die: int, side: int) -> str:
        """Of a roll or a card, on the way to a fault."""
        outcome = die - first_draw
        for _ in range(side - 1):
            outcome = int(self.tables.table(Outcome)["next"][outcome])
        if card := self.plain.narrator.card(outcome):
            return f'the card "{card[1]}"'
        result = self.plain.narrator.result(outcome)
        return f"a roll of {result}" if result else ""

    def _lone_pawn(self, play: Play, purpose: Purpose) -> LonePawn:
        game = self.game
        follows_money = self.follows_money(purpose)
        can_go_broke = follows_money and not self.purse.forgives
        nodes = self.plain.process.nodes
        ends = nodes["ending"].any() or self.plain.rolls or game.script.reach.ends
        named = [name for name, words in map(self.plain.narrator.option, self.options) if words]
        lacks_money = self.purse.start is not None and not follows_money
        return LonePawn(
            has_end=bool(ends or can_go_broke or self.purse.win_at),
            options=list(dict.fromkeys([*named, *game.script.outline.options])),
            restarts=self.purse.restarts,
            reserve=self.purse.reserve,
            with_money=partial(self.program, play, Purpose.WITH_MONEY) if lacks_money else None,
            logged_as=self._logged_as,
        )

    def _house(self, purpose: Purpose, richest: int, kept_starts: int, first_draw: int) -> House:
        board = self.game.board
        purse = self.purse
        return House(
            alone=purpose.is_alone,
            tells=purpose is Purpose.TELLING,
            counts_leads=purpose is Purpose.TABLE,
            meet=MEETS.index(board.meet if board and not purpose.is_alone else ""),
            follows_money=self.follows_money(purpose),
            purse=(purse.start or 0) + purse.reserve,
            richest=richest,
            reserve=purse.reserve,
            win_at=purse.win_at + purse.reserve if purse.win_at else 0,
            forgives=purse.forgives,
            restarts=purse.restarts,
            rolls=self.plain.rolls or 0,
            kept_starts=kept_starts,
            first_draw=first_draw,
        )

    @cached_property
    def _draws(self) -> tuple[Table[Draw], Floats]:
        """A die for each row at which a draw begins, and the weights of those."""
        outcomes = self.tables.table(Outcome)
        following = outcomes["next"].tolist()
        odds = outcomes["odds"].tolist()
        dice = blank_table(Draw, len(following))
        weights: list[float] = []
        for first in set(range(len(following))) - {NONE, *following}:
            chances = []
            row = first
            while row != NONE:
                chances.append(Fraction(self.plain.odds[odds[row]]))
                row = following[row]
            np.asarray(dice)[first] = table_of(Draw, [weighted_die(chances, NUMBERED, weights)])[0]
        return dice, np.array(weights)

    def _hosted(self, house: House, labels: Sequence[str], machine: Machine) -> Machine:
        words: Ints = np.asarray(machine.cells).view(np.int64)
        first_move = WORDS_A_CELL * (SEAT + 1)
        first_pawn = WORDS_A_CELL * machine.own
        a_pawn = WORDS_A_CELL * machine.each
        move_words = words[first_move : first_move + WORDS_A_CELL * len(MOVE_FIELDS)]
        option_labels = np.zeros(max(self.options, default=0) + 1, np.int64)
        option_labels[list(self.options)] = list(map(labels.index, self.options.values()))
        safe = np.zeros(self.game.places.numbers.stop, np.bool_)
        safe[list(self.game.board.safe if self.game.board else ())] = True
        rules = self.tables.rules(np.zeros(0))
        board = BoardMachine(
            **{field.name: getattr(machine, field.name) for field in fields(Machine)},
            # A rule that chooses writes to the track, and each machine may have its own thread.
            rules=replace(rules, track=cast(Table[Track], np.array(rules.track))),
            house=table_of(House, [house]),
            move=cast(Table[Move], move_words.view(_MOVE_IN_CELLS)),
            pawns=words[first_pawn : first_pawn + a_pawn * machine.players].reshape(-1, a_pawn),
            safe=safe,
            labels=np.array(list(map(labels.index, cells.TALLIES))),
            option_labels=option_labels,
            aimed=self._aimed,
            standings=np.zeros(machine.players, np.int64),
        )
        return replace(machine, host=callback(move.host, board))


def board_of(machine: Machine) -> BoardMachine:
    return cast(BoardMachine, machine.host.bundle)
