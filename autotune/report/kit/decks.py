"""The decks to print: a board's, and one for each table.

A pile holds the rows of one table. So with one back for each table, no back gives a card away.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autotune.core import limits
from autotune.core.files import Document
from autotune.core.words import capital, listed, printable
from autotune.engine.stock import CardKind, Stock, stock_of
from autotune.games.board import Board, Card
from autotune.games.game import Game
from autotune.report.card_faces import handful, spaced
from autotune.report.kit.artwork import Artwork
from autotune.report.kit.faces import Faces, ShownField
from autotune.report.rulebook.effects import title_of, wording
from autotune.report.rulebook.pieces import card_orders, card_words, cards_of
from autotune.report.rulebook.words import Line, sentence
from autotune.rules.rows import RowTable

MOST_ROWS = 1_000  # of a table that is printed as cards: over 100 sheets, and as many backs


class PrintedCard(NamedTuple):
    name: str
    copies: int
    lines: Sequence[Line]
    fields: Sequence[ShownField] = ()
    picture: str | None = None  # its name among the Artwork's files
    note: str = ""


class PrintedDeck(NamedTuple):
    name: str
    cards: Sequence[PrintedCard]

    @property
    def size(self) -> int:
        return sum(card.copies for card in self.cards)


class Decks(NamedTuple):
    decks: Sequence[PrintedDeck]
    notes: Sequence[str]


def _lines_on(game: Game, board: Board, card: Card) -> list[Line]:
    """An effect that has no words gives its steps, so that nobody has to look them up."""
    effect = board.effects.get(card.effect)
    if not effect or effect.words.strip():
        return [Line(sentence(card_words(board, card)))]
    title = title_of(effect.name)
    opening = [card_orders(board, card), "" if title.casefold() == card.name.casefold() else title]
    return [*(Line(sentence(words)) for words in opening if words), *wording(game, effect)]


def _of_a_board(game: Game, board: Board) -> Iterator[PrintedDeck]:
    for name, cards in cards_of(board).items():
        printed = [
            PrintedCard(card.name, copies, _lines_on(game, board, card)) for copies, card in cards
        ]
        yield PrintedDeck(name, printed)


def _copies(game: Game, table: RowTable, stock: Stock) -> dict[str, int]:
    """A row that no pile holds has one card, if the game may need it to look at."""
    piles = (*game.piles.values(), *game.own_piles.values())
    is_of_roles = bool(game.players and game.players.roles == table.name)
    is_piled = any(pile.of == table.name for pile in piles)
    named = game.labels_mentioned
    copies = {}
    for row in table.index:
        kind = CardKind(table.name, row)
        least = int(not is_piled or row in named)
        copies[row] = max(stock.laid_out[kind] + stock.spare[kind] + is_of_roles, least)
    return copies


def _notes_on(table: RowTable, copies: dict[str, int], stock: Stock, faces: Faces) -> Iterator[str]:
    spares = [(kind.row, count) for kind, count in stock.spare.items() if kind.table == table.name]
    if spares:
        yield (
            "The rules add cards that come from no pile, so there are spares: "
            f"{handful(spares)}. They were counted in trial games, and yours may need more."
        )
    if unused := [row for row in copies if not copies[row]]:
        yield f"No pile holds {listed(unused)}, so there is no card of that name."
    if wordless := [row for row in copies if copies[row] and faces.lacks_words(table[row])]:
        yield (
            f"The column `words` is empty for {listed(wordless)}, "
            "so the card gives the steps of its `do`."
        )


def _of_tables(game: Game, artwork: Artwork) -> Decks:
    decks = []
    notes: list[str] = []
    stock = stock_of(game)
    for name, table in game.tables.items():
        copies = _copies(game, table, stock)
        rows = [row for row in copies if copies[row]]
        if len(rows) > MOST_ROWS:
            notes.append(f"The table `{name}` has over {MOST_ROWS:,} rows, and so has no cards.")
            continue
        faces = Faces(game, table)
        pictures = artwork.of_rows(game, table, rows)
        cards = [
            PrintedCard(
                name=row,
                copies=copies[row],
                lines=faces.lines(table[row]),
                fields=list(faces.fields(table[row])),
                picture=pictures.get(row),
            )
            for row in rows
        ]
        decks += [PrintedDeck(name, cards)] if cards else []
        notes += _notes_on(table, copies, stock, faces)
    return Decks(decks, [*artwork.notes, *notes])


def _once_each(deck: PrintedDeck) -> PrintedDeck:
    def once(card: PrintedCard) -> PrintedCard:
        note = f"Make {card.copies:,} of these." if card.copies > 1 else ""
        return card._replace(copies=1, note=note)

    return deck._replace(cards=list(map(once, deck.cards)))


def decks_of(game: Game, artwork: Artwork) -> Decks:
    """Too many cards are printed once each, with their counts."""
    board = game.board
    decks, notes = (list(_of_a_board(game, board)), ()) if board else _of_tables(game, artwork)
    has_copies = any(card.copies > 1 for deck in decks for card in deck.cards)
    if sum(deck.size for deck in decks) <= limits.PRINTED_CARDS or not has_copies:
        return Decks(decks, notes)
    too_many = "There are too many cards to print all. Each says how many to make of it."
    return Decks(list(map(_once_each, decks)), [*notes, too_many])


def notes_on_columns(game: Game) -> list[str]:
    """For the designer alone. The players need not know of the sheet's other columns."""
    notes = (Faces(game, table).note_on_columns() for table in game.tables.values())
    return [note for note in notes if note]


def as_data(game: Game, decks: Sequence[PrintedDeck]) -> list[Document]:
    """For card.typ."""

    def of_a_card(card: PrintedCard) -> Document:
        return card._asdict() | {
            "name": printable(card.name),
            "lines": [{"text": printable(line.text), "depth": line.depth} for line in card.lines],
            "fields": [{"heading": printable(h), "value": printable(v)} for h, v in card.fields],
        }

    return [
        {
            "name": printable(capital(spaced(deck.name))),
            "game": printable(game.name),
            "number": number,
            "is_named_on_the_face": len(decks) > 1 or game.has_pawns,
            "cards": list(map(of_a_card, deck.cards)),
        }
        for number, deck in enumerate(decks)
    ]
