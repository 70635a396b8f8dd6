"""Events in a player's words. The studio and `simulate --show` both tell a game with these."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autotune.core.words import capital, counted, figure, listed
from autotune.engine import events
from autotune.engine.events import Count, Event
from autotune.engine.hiding import DESIGNER, events_seen
from autotune.engine.reading import PawnStatus, PileStatus
from autotune.engine.state import Foresight, Sight
from autotune.games.board import PLAIN, THEMES
from autotune.games.game import Game
from autotune.process.sides import seats_in_words, side_of
from autotune.report.card_faces import handful, pile_name, spaced
from autotune.report.card_telling import card_deed, in_one_breath
from autotune.rules.book import ROLE
from autotune.rules.faults import written
from autotune.rules.program import Value

_BEGIN_A_LINE = (events.TurnBegan, events.MoveBegan, events.Chose, events.Ended)


class StoryLine(NamedTuple):
    turn: int  # from 1, counting all the seats'. The dealing of roles is turn 0
    seat: int  # whose turn that is
    words: str


class _Clause(NamedTuple):
    words: str
    doer: int | None = None  # the seat, if the words begin with its verb
    owner: int | None = None  # or if they begin with something of its


def _value(value: Value) -> str:
    if isinstance(value, list) and value and all(isinstance(entry, str) for entry in value):
        return f"[{', '.join(map(str, value))}]"
    return value if isinstance(value, str) else written(value)


def _counts(counts: Iterable[Count]) -> list[str]:
    return [f"{spaced(count.name)} {_value(count.value)}" for count in counts]


def _with(at_hand: Sequence[Count]) -> str:
    known = [f"{spaced(count.name)} at {_value(count.value)}" for count in at_hand]
    return f", with {listed(known, len(known))}" if known else ""


def _quoted(words: str) -> str:
    return f"“{' '.join(words.split()).removesuffix('.')}”"


def _for(purpose: str) -> str:
    return f" for {spaced(purpose)}" if purpose else ""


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
        own = [count for count in sight.counters if count.seat in owners]
        role = self.role(sight, seat)
        counts = _counts(count for count in own if not (role and count.name == ROLE))
        return ", ".join(filter(None, [role, *(self._pawn(pawn) if pawn else ()), *counts]))

    def role(self, sight: Sight, seat: int) -> str:
        """Nothing, in a game without roles."""
        if not self._game.roles:
            return ""
        return next(
            str(one.value) for one in sight.counters if (one.name, one.seat) == (ROLE, seat)
        )

    def pile(self, status: PileStatus) -> str:
        """Such as "deck: 5 Copper and a Hut"."""
        cards = handful((status.cards or {}).items()) or counted(status.size, "card")
        return f"{pile_name(status.pile.name)}: {cards}"

    def team(self, seat: int) -> str:
        """Nothing, for a seat that is in none."""
        side = side_of(self._game.sides, seat - 1)
        partners = [other for other in side if other != seat - 1]
        if not partners:
            return ""
        if len(side) == self._game.seats:
            return "with all the others"
        return f"with {seats_in_words(partners)}"

    def shared(self, sight: Sight) -> str:
        """The counters that are no one seat's, where there are several seats."""
        if self._game.seats == 1:
            return ""
        return ", ".join(_counts(count for count in sight.counters if count.seat is None))

    def prompt(self, sight: Sight) -> str:
        """What the seat has to do, and what that hangs on."""
        deed = f"choose{_for(sight.purpose)}" if sight.options else "play"
        if sight.question:
            deed = f"choose: {_quoted(spaced(sight.question))}"
        who = f"Seat {sight.seat}" if self._game.seats > 1 else "Your turn"
        return f"{who} to {deed}{_with(sight.at_hand)}."

    # What happens

    def foreseen(self, foresight: Foresight) -> str:
        chose, *then = foresight.events
        words = self._sentence(then, chose.seat)
        if foresight.is_cut_short:
            return f"{words} {'Then it' if words else 'It'} depends on hidden cards.".strip()
        is_passed = foresight.ends_the_turn and not self._game.has_pawns
        return f"{words} The turn ends.".strip() if is_passed else words

    def line(self, happened: Sequence[Event]) -> str:
        """Nothing, if there is nothing to tell."""
        if not any(isinstance(event, events.Paid | events.Chose) for event in happened):
            happened = [event for event in happened if not _is_only_a_balance(event)]
        return self._sentence(happened, None)

    def _sentence(self, happened: Sequence[Event], understood: int | None) -> str:
        """The seat that is `understood` isn't named."""
        parts = []
        for clause in (one for event in in_one_breath(happened) for one in self._clauses(event)):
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
                yield _Clause(_change(spaced(counter), before, after), owner=owner)
            case events.Tallied(_, name, amount):
                yield _Clause(f"{spaced(name)} {'' if amount < 0 else '+'}{written(amount)}")
            case events.RanOutOfRolls():
                yield _Clause("that was the last roll")
            case events.Chose() if self._game.seats == 1:  # all else is told as chance brings it
                yield _Clause(f"the player {_deed(event)}")
            case events.Ended():
                yield _Clause(self._ending(event))
            case events.GotRole(_, role) if self._game.seats == 1:
                yield _Clause(f"the player's role is {role}")
            case events.GotRole(seat, role):
                yield _Clause(f"role is {role}", owner=seat)
            case events.Scored(_, scores) if self._game.seats > 1:
                for seat, score in enumerate(scores, 1):
                    yield _Clause(f"scores {_value(score)}", doer=seat)
            case events.DrewLots(_, among):
                if not any({seat - 1 for seat in among} <= set(side) for side in self._game.sides):
                    yield _Clause(f"seats {listed(map(str, among))} tie, and draw lots")
            case _ if deed := card_deed(event, self._game.seats):
                yield _Clause(deed, doer=event.seat)
            case _ if deed := _deed(event) or self._deed_of_a_pawn(event):
                yield _Clause(deed, doer=event.seat)

    def _ending(self, ended: events.Ended) -> str:
        over = f"the game is over ({ended.name})" if ended.name else "the game is over"
        if ended.reached is not None:
            return f"{over}: it ends on {self.place(ended.reached)}"
        if ended.is_lost and ended.winner is None:
            return f"{over}: {'the player loses' if self._game.seats == 1 else 'everybody loses'}"
        if ended.winner is None:
            return f"{over}: nobody wins"
        if len(ended.team) == self._game.seats:
            return f"{over}: everybody wins"
        if ended.team:
            return f"{over}: seats {listed(map(str, ended.team))} win"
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
                return f"draws {_quoted(words)} from {spaced(deck)}"
            case events.Punished(_, rolls, words):
                return f"takes the penalty for {rolls} in a row, {_quoted(words)}"
            case events.SetOff(_, name, words):
                return f"reads {_quoted(words)}" if words else f"sets off {spaced(name)}"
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
            named = f" ({spaced(name)})" if name else ""
            which = "a" if chance is None else f"the {_percent(chance)}"
            return f"{'hits' if came_up else 'misses'} {which} chance{named}"
        case events.DrewInSecret():
            return "draws in secret"
        case events.Picked(_, label):
            return f"draws {_value(label)}"
        case events.Chose(_, option, is_label, purpose, at_hand, question, is_card):
            taken = _quoted(option) if is_label and not is_card else option or "in secret"
            asked = f" ({spaced(question)})" if question else _for(purpose)
            return f"chooses {taken}{asked}{_with(at_hand)}"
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
    viewer: int = DESIGNER  # whom it is told to
    turn: int = 0  # of the last line. A turn in which nothing happens isn't counted
    _seat: int = 1
    _is_new_turn: bool = False
    _untold: list[Event] = field(default_factory=list)

    def add(self, happened: Iterable[Event]) -> list[StoryLine]:
        """Gives the lines that are now whole."""
        lines = []
        for event in events_seen(self.viewer, happened):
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
