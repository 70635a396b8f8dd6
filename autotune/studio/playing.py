"""The game that is being played in the studio. It outlasts a reload of the page."""

import secrets
from typing import TYPE_CHECKING

from autotune.core.files import Document
from autotune.studio.draft import Draft
from autotune.studio.playtesting.kept import KeptGames

if TYPE_CHECKING:
    from autotune.studio.play_session import PlaySession
    from autotune.studio.playtesting.keeping import Keeper

Asked = list[str | None] | None  # who plays, as in `Session.play`


class GameInPlay:
    def __init__(self, kept: KeptGames) -> None:
        self._kept = kept
        self._keeper: Keeper | None = None  # unless the computer has every seat
        self.trouble = ""  # why the last game could not be kept
        self._held: PlaySession | None = None
        self._written: object = None  # what its game was read from

    def move(
        self, draft: Draft, option: int | None, anew: bool, seats: Asked, advice: bool
    ) -> Document:
        held = self._held
        self._held = None  # a game that fails can't go on
        if anew or not held or held.is_over:
            held = self._dealt(draft, seats, held)
        else:
            held.press(option)
        self._keep()
        self._held = held
        return self._moment(held, advice) | {"lines": held.new_lines}

    def look(self, draft: Draft, seats: Asked, advice: bool) -> Document:
        if not self._held or self._written != draft.game_as_written:
            return self.move(draft, None, True, seats, advice)
        return self._moment(self._held, advice) | {"lines": self._held.all_lines}

    def earlier_games(self, draft: Draft) -> list[str]:
        """The names of those that were played by these rules, but for one that is still going."""
        is_going = self._held and not self._held.is_over
        own = self._keeper.name if self._keeper and is_going else None
        return [name for name in self._kept.names(draft.game) if name != own]

    def _moment(self, held: "PlaySession", advice: bool) -> Document:
        moment = held.moment(advice)
        if self._keeper and moment["advice"]:
            self._keeper.had_advice = True
        return moment

    def _keep(self) -> None:
        """Play goes on in a folder that can't be written to."""
        try:
            if self._keeper:
                self._keeper.keep()
            self.trouble = ""
        except OSError as error:
            self.trouble = f"Your games can't be kept in this folder: {error.strerror}."

    def _dealt(self, draft: Draft, seats: Asked, last: "PlaySession | None") -> "PlaySession":
        from autotune.studio.play_session import PlaySession, lineup_for
        from autotune.studio.playtesting.keeping import Keeper

        self._written = draft.game_as_written
        lineup = lineup_for(draft.game, seats, last.lineup if last else None)
        session = PlaySession(lineup, secrets.randbits(32))
        self._keeper = Keeper(session, self._kept) if None in lineup.seats else None
        return session
