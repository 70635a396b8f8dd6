"""The game that is being played by hand. It outlasts a reload of the page."""

import secrets
from dataclasses import asdict
from typing import TYPE_CHECKING

from autotune.core.files import Document
from autotune.formats.load import read_game
from autotune.studio.draft import Draft

if TYPE_CHECKING:
    from autotune.report.by_hand import Hand, Moment


class GameInPlay:
    def __init__(self) -> None:
        self._held: tuple[Hand, Moment] | None = None
        self._game_text = ""
        self._log: list[str] = []

    def _deal(self, draft: Draft) -> "Hand":
        from autotune.report.by_hand import by_hand

        self._game_text = draft.game_text
        self._log = []
        # A game of its own, since looking a position up moves a game's machine.
        return by_hand(read_game(draft.game.document, ""), secrets.randbits(32))

    def move(self, draft: Draft, option: int | None, anew: bool) -> Document:
        held, self._held = self._held, None  # a hand that fails can't go on
        if anew or not held or not held[1].seat:
            hand = self._deal(draft)
            moment = next(hand)
        elif held[1].options and option not in range(len(held[1].options)):
            self._held = held
            return asdict(held[1])
        else:
            hand = held[0]
            moment = hand.send(option or 0)
        self._held = hand, moment
        self._log += moment.lines
        return asdict(moment)

    def look(self, draft: Draft) -> Document:
        if not self._held or self._game_text != draft.game_text:
            return self.move(draft, None, anew=True)
        return asdict(self._held[1]) | {"lines": self._log}
