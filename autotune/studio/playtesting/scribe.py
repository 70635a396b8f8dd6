"""Writing down one game of the Play tab, as somebody at the table would."""

from collections.abc import Sequence

from autotune.core.files import Document
from autotune.engine import events
from autotune.engine.events import Count, Event
from autotune.engine.hiding import DESIGNER
from autotune.engine.state import State, Step
from autotune.games.game import Game
from autotune.playtests.reading.headings import ENDING, MONEY, SQUARE, WINNER, for_turns
from autotune.playtests.reading.winners import winner_words
from autotune.playtests.sheet import LENGTHS
from autotune.rules.book import ROLE
from autotune.rules.program import Value

_MOST_TURNS = 5_000  # whose counters are kept. A game's file is written again after each turn


class Scribe:
    """It notes whole turns only: a game that is broken off lasted longer than those."""

    def __init__(self, game: Game, before_play: State) -> None:
        self._game = game
        self._columns = for_turns(game).names
        self._counters: dict[tuple[str, int | None], Value] = {}  # by name and seat
        self._note(before_play.seen_by(DESIGNER).counters)
        self._steps_read = 0
        self._seat = 0  # whose turn is under way
        self._was_out = False  # that seat, as its turn came round
        self._out: set[int] = set()  # the seats whose pawns have left the race
        self._places: dict[int, int | None] = {}  # by seat: where its pawn last went
        self._begun = dict.fromkeys(LENGTHS, 0)
        self._tallies: dict[str, float] = {}
        self.lengths = dict(self._begun)  # of the whole turns
        self.turns: list[Document] = []  # the counters after each
        self.result: Document = {}  # the winner, the ending and the tallies, once it is over

    def catch_up(self, steps: Sequence[Step]) -> None:
        """`steps` are all of the game so far."""
        for state, happened in steps[self._steps_read :]:
            for event in happened:
                self._read(event, state)
        self._steps_read = len(steps)

    def _read(self, event: Event, state: State) -> None:
        match event:
            case events.TurnBegan(seat):
                self._end_the_turn(state, ends_a_round=seat == 1)
                self._seat = seat
                self._was_out = seat in self._out
                self._begun["turns"] += not self._was_out
                self._begun["rounds"] += seat == 1
            case events.MoveBegan():
                self._begun["moves"] += 1
            case events.Tallied(_, name, amount):
                self._tallies[name] = self._tallies.get(name, 0) + float(amount)
            case events.Changed(seat, name, is_shared, _, after):
                self._counters[name, None if is_shared else seat] = after
            case events.Moved() | events.Rode() | events.Put():
                self._places[event.seat] = event.place
            case events.Dropped(seat, is_bankrupt, restarts=False):
                self._out.add(seat)
                if is_bankrupt:  # which may happen on the way
                    self._places[seat] = None
            case events.Ended():
                self._end_the_turn(state, ends_a_round=True)
                self.result = self._result(event, state)

    def _note(self, counts: Sequence[Count]) -> None:
        self._counters |= {(count.name, count.seat): count.value for count in counts}

    def _end_the_turn(self, state: State, ends_a_round: bool) -> None:
        if not self._seat:
            return
        self.lengths = self._begun | {"rounds": self._begun["rounds"] - (not ends_a_round)}
        if not self._was_out and len(self.turns) < _MOST_TURNS:
            values = self._of_the_pawn(state) if self._game.has_pawns else self._movers_counters()
            self.turns.append({name: one for name, one in values.items() if self._fits(name, one)})

    def _fits(self, name: str, value: object) -> bool:
        """A sheet has no cell for a list, or for a counter that holds a player."""
        is_plain = isinstance(value, int) or name == SQUARE or value in self._game.labels
        return is_plain and name in self._columns

    def _movers_counters(self) -> Document:
        counters = self._counters.items()
        return {name: value for (name, seat), value in counters if seat in (None, self._seat)}

    def _of_the_pawn(self, state: State) -> Document:
        """The next pawn does nothing before its roll, so the state after this turn's step tells."""
        sight = state.seen_by(DESIGNER)
        pawn = sight.pawns[self._seat - 1]
        if pawn.place is None:
            last = self._last_place()
            return {SQUARE: last} if last else {}
        self._note(sight.counters)
        own = {SQUARE: self._game.places.label(pawn.place), MONEY: pawn.money}
        return self._movers_counters() | own

    def _last_place(self) -> str | None:
        place = self._places.get(self._seat)
        return None if place is None else self._game.places.label(place)

    def _result(self, ended: events.Ended, state: State) -> Document:
        game = self._game
        role = self._counters.get((ROLE, ended.winner)) if game.roles and ended.winner else None
        ending = self._last_place() if game.has_pawns else state.ending_name
        return {
            WINNER: winner_words(game, ended.winner, str(role or "")),
            ENDING: ending if ending in game.ending_names else None,
        } | {name: f"{self._tallies.get(name, 0):.15g}" for name in game.tallies}
