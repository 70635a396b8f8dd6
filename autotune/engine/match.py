"""One game as it is played: the state that it has come to, and who sits in each seat."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from autotune.core.arrays import Floats
from autotune.engine.best import Best, ChoiceAdvice, OutOfReach
from autotune.engine.events import Event
from autotune.engine.learned import StrongPlayer
from autotune.engine.players import AtRandom, Careless, Person, Player, Styled
from autotune.engine.setting_up import setup_of
from autotune.engine.state import CHANCE, Sight
from autotune.games.game import Game
from autotune.process.play import ALONE, BEST, RANDOM, STRONG, Play
from autotune.process.sides import side_of
from autotune.rules.stepping import Outcome

Seats = Sequence[str | None]  # the style of each, or None for a person


def styles_of(game: Game) -> list[str]:
    """All that a seat may be given."""
    if not game.chooses:
        return [RANDOM]
    alone = [ALONE] if game.can_play_alone and game.seats > 1 else []
    best = [] if game.hides_cards else [BEST]
    strong = [] if game.play.has_own_strong else [STRONG]
    return [*best, *alone, *strong, RANDOM, *game.styles]


def usual_seats(game: Game) -> Seats:
    return [None, *styles_in(game)[1:]]


def styles_in(game: Game) -> list[str]:
    """By seat, as the file says."""
    return list(game.play.styles) if game.chooses else [RANDOM] * game.seats


class Lineup:
    """A game, with a player for each seat. Nothing is solved or learned until a choice needs it."""

    def __init__(self, game: Game, seats: Seats) -> None:
        self.game = game
        self.seats = list(seats)
        self._setup = setup_of(game)
        self.engine = self._setup.engine(self._as_seen_from(1))
        self._best: dict[tuple[Play, str], Best] = {}
        self.strong = StrongPlayer(self._setup.strong, self.engine.reader.program)

    def is_strong(self, seat: int) -> bool:
        return self.seats[seat - 1] == STRONG and not self.game.play.has_own_strong

    def _as_seen_from(self, seat: int) -> Play:
        """The table that best play in this seat reckons with.

        Of one side or two, a person or strong play is taken to play best. Among more, best play has
        a meaning only for one side, and any other is taken to play as if alone, or else at random.
        """
        unknown = BEST
        if len(self.game.sides) > 2:
            unknown = ALONE if self.game.can_play_alone else RANDOM
        is_open = [
            style in (None, BEST) or self.is_strong(own) for own, style in enumerate(self.seats, 1)
        ]
        styles = [unknown if is_open[at] else str(style) for at, style in enumerate(self.seats)]
        for partner in side_of(self.game.sides, seat - 1):
            if is_open[partner]:
                styles[partner] = BEST
        return self.game.play.by(*styles)

    def best(self, seat: int) -> Best:
        """For a person's seat, or one whose style is best or alone."""
        asked = (self._as_seen_from(seat), self.seats[seat - 1] or BEST)
        if asked not in self._best:
            self._best[asked] = self._setup.best(*asked)
        return self._best[asked]

    def player(self, seat: int) -> Player:
        style = self.seats[seat - 1]
        if style is None:
            return Person()
        if style == RANDOM:
            return AtRandom()
        return Careless(self._careful_player(seat), self.game.play.mistakes)

    def _careful_player(self, seat: int) -> Player:
        if self.seats[seat - 1] in self.game.styles:
            return Styled()
        if self.is_strong(seat):
            return self.strong
        return _BestOrStrong(self) if self.game.play.may_turn_strong else self.best(seat)

    def advice(self, sight: Sight) -> ChoiceAdvice | None:
        """Best play's, or else strong play's. None if neither has any."""
        game = self.game
        has_strong_rivals = len(game.sides) > 2 and any(
            map(self.is_strong, range(1, game.seats + 1))
        )
        if not (game.hides_cards or game.play.strong_seats or has_strong_rivals):
            with suppress(OutOfReach):
                return self.best(sight.seat).advice(sight)
        return None if game.play.has_own_strong else self.strong.advice(sight)


class _BestOrStrong:
    """Where the file names no style, strong play takes over a seat that best play can't fill."""

    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup

    def chances(self, sight: Sight) -> Floats:
        lineup = self._lineup
        try:
            return lineup.best(sight.seat).chances(sight)
        except OutOfReach:
            lineup.seats[sight.seat - 1] = STRONG
        return lineup.strong.chances(sight)


class Match:
    def __init__(self, lineup: Lineup, seed: int) -> None:
        self.lineup = lineup
        self._random = np.random.default_rng(seed)
        self.state = lineup.engine.set_up
        self.opening: list[Event] = []
        while self.state.is_laying_out:
            self.opening += self.step()
        self.before_play = self.state
        self.opening += self.step()

    def step(self, player: Player | None = None) -> Sequence[Event]:
        """One draw or one choice. A `player` stands in for the seat's own. Raises Undecided."""
        self.state, happened = self.state.after(self._outcome(player))
        return happened

    def _outcome(self, player: Player | None) -> Outcome:
        state = self.state
        if state.actor == CHANCE:
            return state.drawn(self._random)
        chances = (player or self.lineup.player(state.actor)).chances(state.seen_by(state.actor))
        return (int(self._random.choice(len(chances), p=chances / chances.sum())),)
