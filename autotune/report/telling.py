"""Events in a player's words. The studio and `simulate --show` both tell a game with these."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from autotune.core.words import capital, counted, figure, listed
from autotune.engine import events
from autotune.engine.events import Count, Event
from autotune.engine.reading import PawnStatus
from autotune.engine.state import Sight
from autotune.games.board import PLAIN, THEMES
from autotune.games.game import Game
from autotune.rules.faults import written
from autotune.rules.program import Value

_BEGIN_A_LINE = (events.TurnBegan, events.MoveBegan, events.Chose, events.Ended)


class StoryLine(NamedTuple):
    turn: int  # from 1, counting all the seats'
    seat: int  # whose turn that is
    words: str


class _Clause(NamedTuple):
    words: str
    doer: int | None = None  # the seat, if the words begin with its verb
    owner: int | None = None  # or if they begin with something of its


def _name(name: str) -> str:
    return name.replace("_", " ").strip()


def _value(value: Value) -> str:
    return value if isinstance(value, str) else written(value)


def _counts(counts: Iterable[Count]) -> list[str]:
    return [f"{_name(count.name)} {_value(count.value)}" for count in counts]


def _with(at_hand: Sequence[Count]) -> str:
    known = [f"{_name(count.name)} at {_value(count.value)}" for count in at_hand]
    return f", with {listed(known, len(known))}" if known else ""


def _quoted(words: str) -> str:
    return f"“{' '.join(words.split()).removesuffix('.')}”"


def _for(purpose: str) -> str:
    return f" for {_name(purpose)}" if purpose else ""


def _percent(chance: float) -> str:
    return f"{figure(float(f'{100 * chance:.4g}'))}%"


class Teller:
    def __init__(self, game: Game) -> None:
        self._game = game

    # What stands

    def place(self, place: int) -> str:
        places = self._game.places
        board = self._game.board
        if board and not place:
            return "the start"
        groups = (name for name, own in places.groups.items() if place in own)
        names = (board and board.special.get(place, PLAIN).name) or ", ".join(groups)
        if not names:
            return places.label(place)
        if places.is_track:
            return f"{places.label(place)} ({names})"
        return f"{names} ({places.noun} {places.label(place)})"

    def _pawn(self, pawn: PawnStatus) -> list[str]:
        words = [f"{'held ' if pawn.is_held else ''}on {self.place(pawn.place or 0)}"]
        if pawn.lap:
            words.append(f"lap {pawn.lap}")
        if pawn.money is not None:
            words.append(f"money {pawn.money}")
        if pawn.misses:
            words.append(f"{counted(pawn.misses, 'turn')} to miss")
        return words

    def standing(self, sight: Sight, seat: int) -> str:
        """Of one seat, such as "on 14, money 6, keys 1"."""
        pawn = sight.pawns[seat - 1] if sight.pawns else None
        if pawn and pawn.place is None:
            return "out"
        owners = (seat, None) if self._game.seats == 1 else (seat,)
        own = _counts(count for count in sight.counters if count.seat in owners)
        return ", ".join([*(self._pawn(pawn) if pawn else ()), *own])

    def shared(self, sight: Sight) -> str:
        """The counters that are no one seat's, where there are several seats."""
        if self._game.seats == 1:
            return ""
        return ", ".join(_counts(count for count in sight.counters if count.seat is None))

    def prompt(self, sight: Sight) -> str:
        """What the seat has to do, and what that hangs on."""
        deed = f"choose{_for(sight.purpose)}" if sight.options else "play"
        who = f"Seat {sight.seat}" if self._game.seats > 1 else "Your turn"
        return f"{who} to {deed}{_with(sight.at_hand)}."

    # What happens

    def foreseen(self, happened: Sequence[Event]) -> str:
        """What an option leads to before chance has a say, from its events."""
        chose, *then = happened
        turn = list(takewhile(lambda event: not isinstance(event, events.TurnBegan), then))
        words = self._sentence(turn, chose.seat)
        is_passed = len(turn) < len(then) and not self._game.has_pawns
        return f"{words} The turn ends.".strip() if is_passed else words

    def line(self, happened: Sequence[Event]) -> str:
        """Nothing, if there is nothing to tell."""
        if not any(isinstance(event, events.Paid | events.Chose) for event in happened):
            happened = [event for event in happened if not _is_only_a_balance(event)]
        return self._sentence(happened, None)

    def _sentence(self, happened: Sequence[Event], understood: int | None) -> str:
        """The seat that is `understood` isn't named."""
        parts = []
        for clause in (clause for event in happened for clause in self._clauses(event)):
            seat = clause.doer or clause.owner
            if seat is None or seat == understood or self._game.seats == 1:
                parts.append(clause.words)
            elif clause.doer:
                parts.append(f"seat {seat} {clause.words}")
            else:
                parts.append(f"seat {seat}'s {clause.words}")
            if seat not in (None, understood):
                understood = clause.doer
        return f"{capital('; '.join(parts))}." if parts else ""

    def _clauses(self, event: Event) -> Iterator[_Clause]:
        match event:
            case events.Changed(seat, counter, is_shared, before, after):
                owner = None if is_shared else seat
                yield _Clause(_change(_name(counter), before, after), owner=owner)
            case events.Tallied(_, name, amount):
                yield _Clause(f"{_name(name)} {'' if amount < 0 else '+'}{written(amount)}")
            case events.RanOutOfRolls():
                yield _Clause("that was the last roll")
            case events.Chose() if self._game.seats == 1:  # all else is told as chance brings it
                yield _Clause(f"the player {_deed(event)}")
            case events.Ended():
                yield _Clause(self._ending(event))
            case _ if deed := _deed(event) or self._deed_of_a_pawn(event):
                yield _Clause(deed, doer=event.seat)

    def _ending(self, ended: events.Ended) -> str:
        over = f"the game is over ({ended.name})" if ended.name else "the game is over"
        if ended.reached is not None:
            return f"{over}: it ends on {self.place(ended.reached)}"
        if ended.winner is None:
            return f"{over}: {'the player loses' if ended.is_lost else 'nobody wins'}"
        if self._game.seats > 1:
            return f"{over}: seat {ended.winner} wins"
        return f"{over}: the player wins"

    def _deed_of_a_pawn(self, event: Event) -> str:
        match event:
            case events.Moved(_, origin, place):
                return f"{'stays on' if place == origin else 'moves to'} {self.place(place)}"
            case events.Rode(_, origin, place):
                return f"{self._ride(place > origin)} {self.place(place)}"
            case events.FoundShut():
                return "finds the way shut"
            case events.DrewCard(_, deck, words):
                return f"draws {_quoted(words)} from {_name(deck)}"
            case events.Punished(_, rolls, words):
                return f"takes the penalty for {rolls} in a row, {_quoted(words)}"
            case events.SetOff(_, name, words):
                return f"reads {_quoted(words)}" if words else f"sets off {_name(name)}"
            case events.Put(_, _, place):
                return f"is put on {self.place(place)}"
            case events.Paid(_, amount):
                return f"pays {amount}" if amount > 0 else f"collects {-amount}"
            case events.Settled(_, balance, forgiven):
                if forgiven:
                    return f"is let off {forgiven}, and has {balance}"
                return f"is {-balance} short" if balance < 0 else f"now has {balance}"
            case events.Blocked(_, other, place):
                return f"is blocked by seat {other}, and goes back to {self.place(place)}"
            case events.Displaced(_, other, place, is_swap):
                if is_swap:
                    return f"swaps with seat {other}, who goes to {self.place(place)}"
                return f"sends seat {other} back to {self.place(place)}"
            case events.Caught(_, until_replaced):
                return "is held until another pawn comes" if until_replaced else "is held"
            case events.Freed(_, other):
                return f"frees seat {other}"
            case events.Delayed(_, turns):
                return f"will miss {counted(turns, 'turn')}"
            case events.Skipped(_, is_held):
                return "is still held" if is_held else "misses a turn"
            case events.GoesAgain():
                return "goes again"
            case events.Dropped():
                return _drop(event)
        return ""

    def _ride(self, goes_up: bool) -> str:
        assert self._game.board
        theme = THEMES[self._game.board.theme]
        verb, _, rest = (theme.going_up if goes_up else theme.going_down).partition(" ")
        return f"{'goes' if verb == 'go' else verb + 's'} {rest}"


def _is_only_a_balance(event: Event) -> bool:
    return isinstance(event, events.Settled) and not event.forgiven


def _change(name: str, before: Value, after: Value) -> str:
    if isinstance(before, int) and isinstance(after, int):
        return f"{name} {'up' if after > before else 'down'} {abs(after - before)}, to {after}"
    return f"{name} now {_value(after)}"


def _deed(event: Event) -> str:
    match event:
        case events.Rolled(_, faces, purpose):
            return f"rolls {listed(map(_value, faces)) or 'no dice'}{_for(purpose)}"
        case events.Risked(_, chance, came_up, name):
            named = f" ({_name(name)})" if name else ""
            return f"{'hits' if came_up else 'misses'} the {_percent(chance)} chance{named}"
        case events.Picked(_, label):
            return f"draws {_value(label)}"
        case events.Chose(_, option, is_label, purpose, at_hand):
            taken = _quoted(option) if is_label else option
            return f"chooses {taken}{_for(purpose)}{_with(at_hand)}"
    return ""


def _drop(dropped: events.Dropped) -> str:
    then = "starts again" if dropped.restarts else "is out"
    if dropped.is_bankrupt:
        return f"is bankrupt, and {then}"
    return f"falls into the hole, and {then}" if dropped.is_in_a_hole else then


@dataclass
class Story:
    """The lines of one game. Each move and each choice begins one."""

    teller: Teller
    turn: int = 0  # of the last line. A turn in which nothing happens isn't counted
    _seat: int = 1
    _is_new_turn: bool = True
    _untold: list[Event] = field(default_factory=list)

    def add(self, happened: Iterable[Event]) -> list[StoryLine]:
        """Gives the lines that are now whole."""
        lines = []
        for event in happened:
            if isinstance(event, _BEGIN_A_LINE):
                lines += self.so_far()
            if isinstance(event, events.TurnBegan):
                self._seat = event.seat
                self._is_new_turn = True
            self._untold.append(event)
        return lines

    def so_far(self) -> list[StoryLine]:
        """End the line that is under way, if it says anything."""
        words = self.teller.line(self._untold)
        self._untold.clear()
        return [self.line(words)] if words else []

    def line(self, words: str) -> StoryLine:
        """In the turn that is under way."""
        self.turn += self._is_new_turn
        self._is_new_turn = False
        return StoryLine(self.turn, self._seat, words)
