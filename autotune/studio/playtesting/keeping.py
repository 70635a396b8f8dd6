"""Keeping the game in play, after each of its turns."""

from autotune.playtests.reading.columns import length_column
from autotune.studio.play_session import PlaySession
from autotune.studio.playtesting.kept import KeptGame, KeptGames, name_for
from autotune.studio.playtesting.scribe import Scribe


class Keeper:
    """Of one game that has a person in it."""

    def __init__(self, session: PlaySession, games: KeptGames) -> None:
        self._session = session
        self._games = games
        self._game = session.lineup.game
        self._scribe = Scribe(self._game, session.steps[0].state)
        self._scribe.catch_up(session.steps)
        # Nothing is kept until a person has played, unless the game is over before they can.
        self._kept = {} if session.is_over else self._scribe.lengths
        self.name = name_for(self._game)
        self.had_advice = False

    def keep(self) -> None:
        scribe = self._scribe
        scribe.catch_up(self._session.steps)
        has_a_length = scribe.lengths[length_column(self._game).heading] > 0
        if scribe.lengths != self._kept and (has_a_length or scribe.result):
            played = KeptGame(
                self._computer(), self.had_advice, scribe.lengths, scribe.turns, scribe.result
            )
            self._games.keep(self.name, played)
            self._kept = scribe.lengths

    def _computer(self) -> str:
        """Where nobody has a choice, it doesn't matter who rolls."""
        seats = enumerate(self._session.lineup.seats, 1) if self._game.chooses else ()
        return ", ".join(f"seat {seat}: {style}" for seat, style in seats if style)
