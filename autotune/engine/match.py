"""One game as it is played: the state that it has come to, and who sits in each seat."""

from collections.abc import Sequence

import numpy as np

from autotune.engine.best import Best
from autotune.engine.events import Event
from autotune.engine.players import AtRandom, Careless, Person, Player, Styled
from autotune.engine.setting_up import setup_of
from autotune.engine.state import CHANCE
from autotune.games.game import Game
from autotune.process.play import ALONE, BEST, RANDOM, Play
from autotune.process.sides import side_of
from autotune.rules.stepping import Outcome

Seats = Sequence[str | None]  # the style of each, or None for a person


def styles_of(game: Game) -> list[str]:
    """All that a seat may be given."""
    if not game.chooses:
        return [RANDOM]
    alone = [ALONE] if game.can_play_alone and game.seats > 1 else []
    best = [] if game.hides_cards else [BEST]
    return [*best, *alone, RANDOM, *game.styles]


def usual_seats(game: Game) -> Seats:
    return [None, *styles_in(game)[1:]]


def styles_in(game: Game) -> list[str]:
    """By seat, as the file says."""
    return list(game.play.styles) if game.chooses else [RANDOM] * game.seats


class Lineup:
    """A game, with a player for each seat. Nothing is solved until a choice needs it."""

    def __init__(self, game: Game, seats: Seats) -> None:
        self.game = game
        self.seats = seats
        self._setup = setup_of(game)
        self.engine = self._setup.engine(self._as_seen_from(1))
        self._best: dict[tuple[Play, str], Best] = {}

    def _as_seen_from(self, seat: int) -> Play:
        """The table that best play in this seat reckons with.

        Of one side or two, a person is taken to play best. Among more, best play has a meaning
        only for one side, and any other is taken to play as if alone, or else at random.
        """
        unknown = BEST
        if len(self.game.sides) > 2:
            unknown = ALONE if self.game.can_play_alone else RANDOM
        styles = [unknown if style in (None, BEST) else str(style) for style in self.seats]
        for partner in side_of(self.game.sides, seat - 1):
            if self.seats[partner] in (None, BEST):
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
        player = Styled() if style in self.game.styles else self.best(seat)
        return Careless(player, self.game.play.mistakes)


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
