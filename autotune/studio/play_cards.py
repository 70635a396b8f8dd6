"""The cards, piles and roles of a game in play, as the page shows them."""

from collections.abc import Sequence

from autotune.core.files import Document
from autotune.core.words import capital
from autotune.engine.reading import PileStatus
from autotune.engine.state import Sight
from autotune.games.game import Game
from autotune.report.card_faces import faces_of, pile_name


class CardsOnShow:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._piles = {**game.piles, **game.own_piles}
        self._faces = {name: faces_of(game, table) for name, table in game.tables.items()}

    def of_options(self, options: Sequence[str]) -> list[Document | None]:
        """An option has a face if it names a row of one table."""
        found = ([own[name] for own in self._faces.values() if name in own] for name in options)
        return [faces[0]._asdict() if len(faces) == 1 else None for faces in found]

    def of_a_role(self, role: str) -> Document | None:
        roles = self._game.players and self._game.players.roles
        return self._faces[roles][role]._asdict() if roles else None

    def of_piles(self, sight: Sight, owner: int | None) -> list[Document]:
        """A seat's own, or the shared ones."""
        return [self._pile(status) for status in sight.piles if status.pile.owner == owner]

    def _pile(self, status: PileStatus) -> Document:
        pile = self._piles[status.pile.name]
        faces = self._faces[pile.of]
        cards = (status.cards or {}).items()
        return {
            "name": capital(pile_name(status.pile.name)),
            "size": status.size,
            "is_hidden": pile.is_hidden,
            "is_seen": status.cards is not None,
            "cards": [faces[name]._asdict() | {"copies": copies} for name, copies in cards],
        }
