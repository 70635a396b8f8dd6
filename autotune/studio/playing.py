"""The game that is being played in the studio. It outlasts a reload of the page."""

import secrets
from typing import TYPE_CHECKING

from autotune.core.files import Document
from autotune.studio.draft import Draft

if TYPE_CHECKING:
    from autotune.studio.play_session import PlaySession

Asked = list[str | None] | None  # who plays, as in `Session.play`


class GameInPlay:
    def __init__(self) -> None:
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
        self._held = held
        return held.moment(advice) | {"lines": held.new_lines}

    def look(self, draft: Draft, seats: Asked, advice: bool) -> Document:
        if not self._held or self._written != draft.game_as_written:
            return self.move(draft, None, True, seats, advice)
        return self._held.moment(advice) | {"lines": self._held.all_lines}

    def _dealt(self, draft: Draft, seats: Asked, last: "PlaySession | None") -> "PlaySession":
        from autotune.studio.play_session import PlaySession, lineup_for

        self._written = draft.game_as_written
        lineup = lineup_for(draft.game, seats, last.lineup if last else None)
        return PlaySession(lineup, secrets.randbits(32))
