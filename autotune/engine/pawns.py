"""Reading the machine of a board, a flowchart, a flower or a matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from autotune.engine import events
from autotune.engine.events import Count, Event
from autotune.engine.reading import PawnStatus, Reader
from autotune.games.board import Board
from autotune.games.dice import DieResult
from autotune.games.hosted import log
from autotune.games.hosted.kernels import cells
from autotune.games.hosted.program import Hosting, board_of
from autotune.games.kernels.choosing import DECLINE, RESULT, option_of
from autotune.games.kernels.tables import Mouth
from autotune.process import names
from autotune.process.names import Ending
from autotune.rules.kernels import codes
from autotune.rules.stepping import Deal, Dice, Entry, Stepper


class PawnReader(Reader):
    def __init__(self, stepper: Stepper, hosting: Hosting) -> None:
        super().__init__(stepper)
        self._hosting = hosting
        self._game = hosting.game
        self._narrator = hosting.plain.narrator
        self._host = board_of(stepper.machine)

    @property
    def _board(self) -> Board:
        """For what can happen only on one."""
        assert self._game.board
        return self._game.board

    def _is_in_an_effect(self) -> bool:
        effects = self._game.board.effects.values() if self._game.board else ()
        return any(self.program.sites[self.stepper.stop].source is one.do for one in effects)

    # What stands

    def counters(self) -> list[Count]:
        return [count for count in self.watched() if count.name != "money"]

    def watched(self) -> list[Count]:
        """The log has all that the mover pays, but not what an effect does to the others' money."""
        return [count for count in super().watched() if count.name != "square"]

    def standings(self) -> list[PawnStatus]:
        has_money = "money" in self.program.counters
        has_laps = bool(self._game.board and self._game.board.laps > 1)
        by_seat = np.roll(self._host.pawns, self.stepper.seat - 1, axis=0).tolist()
        return [
            PawnStatus(
                place=None if pawn[cells.STATUS] == cells.OUT else pawn[cells.SQUARE],
                money=pawn[cells.MONEY] if has_money else None,
                lap=min(pawn[cells.LAP] + 1, self._board.laps) if has_laps else 0,
                is_held=pawn[cells.STATUS] == cells.HELD or bool(pawn[cells.TRIES]),
                misses=pawn[cells.MISSES],
            )
            for pawn in by_seat
        ]

    @cached_property
    def _option_words(self) -> dict[str, str]:
        """Of the board's own options, by their names."""
        found = {}
        for code in self._hosting.options:
            name, words = self._narrator.option(code)
            _, kind = option_of(code)
            found[name] = {DECLINE: name, RESULT: name.replace("roll", "the", 1)}.get(kind, words)
        return found

    def _is_label(self, option: str) -> bool:
        return super()._is_label(option) or self._option_words.get(option) == option

    def options(self) -> list[str]:
        options = super().options()
        return options if self._is_in_an_effect() else [self._option_words[o] for o in options]

    def ending(self) -> events.Ended:
        """The host's endings have no names. One that an effect gives is a tally."""
        ended = super().ending()
        if self.program.players > 1:
            return replace(ended, name="")
        place = self.standings()[0].place
        is_a_race = self._game.board and not self._has_no_rolls_left()
        reached = place if ended.winner and not is_a_race else None
        return replace(ended, name="", is_lost=ended.is_lost or place is None, reached=reached)

    def _has_no_rolls_left(self) -> bool:
        return bool(self._host.move["rolls"][0] == self._hosting.plain.rolls)

    # What is drawn

    def _results_by_arrow(self) -> list[tuple[int, DieResult]]:
        """Where an arrow stands for several results of a die, each is an outcome of its own."""
        if not self.program.is_move(self.stepper.stop):
            return []
        by_arrow = self._game.results_by_arrow(int(self._host.pawns[cells.MOVER, cells.SQUARE]))
        return [(arrow, result) for arrow, results in enumerate(by_arrow) for result in results]

    def dice(self) -> Dice | Deal:
        if results := self._results_by_arrow():
            return Dice(1, len(results), np.array([float(one.chance) for _, one in results]))
        return super().dice()

    def sides(self, outcome: Sequence[int]) -> Sequence[int]:
        results = self._results_by_arrow()
        return [results[outcome[0]][0]] if results else outcome

    def outcome(self, sides: Sequence[int]) -> Iterator[Event]:
        """The log tells of the board's own draws."""
        if results := self._results_by_arrow():
            yield events.Rolled(self.stepper.seat, [results[sides[0]][1].label])
        elif self.stepper.op == codes.CHOOSE or self._is_in_an_effect():
            yield from super().outcome(sides)

    # What happens

    def stretch(self, seat: int, entries: Sequence[Entry], before: Sequence[Count]) -> list[Event]:
        logged = list(log.read_log(entries))
        happened = [event for one in logged for event in self._events(one, seat)]
        of_effects = [
            *self._changes_by_effects(seat, logged, before),
            *self.tallies(seat, entries),
        ]
        # They belong with the stretch's one effect, which may have begun in an earlier one.
        begun = [at for at, event in enumerate(happened, 1) if isinstance(event, events.SetOff)]
        at = max(begun, default=0)
        happened[at:at] = of_effects
        has_moved = any(isinstance(one, log.SteppedEntry | log.EffectEndsEntry) for one in logged)
        if has_moved and self.program.is_move(self.stepper.stop):
            happened.append(events.GoesAgain(seat))
        if has_moved and self._has_no_rolls_left():
            happened.append(events.RanOutOfRolls(seat))
        return happened

    def _changes_by_effects(
        self, seat: int, logged: Sequence[object], before: Sequence[Count]
    ) -> Iterator[Event]:
        """A pawn that drops out has its counters reset, which is no news."""
        reset = {
            one.seat + 1
            for one in logged
            if isinstance(one, log.StoppedEntry) and one.ending != Ending.HELD
        }
        for change in self._changes(seat, before):
            is_paid = change.counter == "money" and change.seat == seat
            if not is_paid and (change.is_shared or change.seat not in reset):
                yield change

    def _events(self, one: object, mover: int) -> Iterator[Event]:
        match one:
            case log.DrewEntry(seat, outcome, square):
                if outcome in self._shut_portals:
                    yield events.FoundShut(seat + 1, square)
                elif result := self._narrator.result(outcome):
                    yield events.Rolled(seat + 1, [result])
            case log.SteppedEntry():
                yield from self._step(one)
            case log.EffectActsEntry(seat, number):
                effect = list(self._board.effects.values())[number - 1]
                yield events.SetOff(seat + 1, effect.name, effect.words)
            case log.EffectEndsEntry(seat, cost, missed):
                if cost:
                    yield events.Paid(seat + 1, cost)
                if missed > 0:
                    yield events.Delayed(seat + 1, missed)
            case log.PutEntry(seat, origin, square):
                yield events.Put(seat + 1, origin, square)
            case log.SettledEntry(seat, balance, forgiven):
                yield events.Settled(seat + 1, balance, forgiven)
            case log.BlockedEntry(seat, taken, square):
                yield events.Blocked(seat + 1, self._other_on(taken, seat + 1), square)
            case log.DisplacedEntry(seat, _, square):
                yield events.Displaced(mover, seat + 1, square, self._board.meet == "swap")
            case log.FreedEntry(seat):
                yield events.Freed(mover, seat + 1)
            case log.StoppedEntry(seat, ending, square, restarts) if ending != Ending.HELD:
                is_bankrupt = ending == Ending.BANKRUPT
                yield events.Dropped(seat + 1, is_bankrupt, self._is_hole(square), bool(restarts))
            case log.SkippedEntry(seat, is_held):
                yield events.Skipped(seat + 1, bool(is_held))

    def _step(self, step: log.SteppedEntry) -> Iterator[Event]:
        seat = step.seat + 1
        if step.events & names.PENALTY:
            turn = self._board.turn
            assert turn.penalty
            yield events.Punished(seat, turn.penalty_after, turn.penalty.words)
        if card := self._narrator.card(step.outcome):
            yield events.DrewCard(seat, *card)
        if step.events & names.PORTAL:
            yield events.Rode(seat, step.origin, step.square)
        elif step.square != step.origin or step.events & names.STAYS or not self._game.board:
            yield events.Moved(seat, step.origin, step.square)
        if step.cost:
            yield events.Paid(seat, step.cost)
        if step.events & names.MISS_TURNS:
            yield events.Delayed(seat, self._board.special[step.square].miss_turns)
        if step.events & names.HOLD:
            hold = self._board.special[step.square].hold
            yield events.Caught(seat, bool(hold and hold.until_replaced))

    @cached_property
    def _shut_portals(self) -> set[int]:
        """The outcomes in which one doesn't open."""
        return set(self._hosting.tables.table(Mouth)["stay"][1:].tolist())

    def _is_hole(self, place: int) -> bool:
        board = self._game.board
        return bool(board and place in board.special and board.special[place].hole)

    def _other_on(self, place: int, seat: int) -> int:
        pawns = enumerate(self.standings(), 1)
        return next((other for other, pawn in pawns if pawn.place == place and other != seat), seat)
