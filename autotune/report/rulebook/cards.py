"""The rules of tables, piles, roles and teams."""

import ast
from collections.abc import Iterator, Mapping
from copy import deepcopy
from fractions import Fraction
from typing import TypeVar

from autotune.core.words import capital
from autotune.formats.row_words import fields_as_shown
from autotune.games.game import Game
from autotune.process.sides import seats_in_words
from autotune.report.card_faces import handful, pile_name, spaced
from autotune.report.rulebook.formulas import Phrase, PilePhrase, TablePhrase, said
from autotune.report.rulebook.words import all_of
from autotune.rules.book import ROLE, Given
from autotune.rules.labels import THIS, label_in
from autotune.rules.rows import Pile, Row, RowTable
from autotune.rules.source import Source

Tree = TypeVar("Tree", bound=ast.AST)


def list_name(table: str) -> str:
    return f"the list of {spaced(table)}"


def cells_of(table: RowTable, row: Row) -> dict[str, str]:
    """By field, as a player reads them. A flag is "yes" or "no"."""
    flags = {field: "yes" if row.fields[field] else "no" for field in table.flags}
    return fields_as_shown(table, row) | flags


class Naming(ast.NodeTransformer):
    """Puts what a player calls each pile, table and role in the place of its name."""

    def __init__(self, game: Game, row: str = "", whose: str = "your") -> None:
        """With the `row` whose own rules it is to read, if any."""
        self._game = game
        self._row = row
        self._whose = whose

    def of(self, tree: Tree) -> Tree:
        named: Tree = self.visit(deepcopy(tree))
        return named

    def visit_Name(self, node: ast.Name) -> ast.expr:
        game = self._game
        if node.id in game.own_piles:
            return PilePhrase(f"{self._whose} {pile_name(node.id)}", node)
        if node.id in game.piles:
            return PilePhrase(f"the {pile_name(node.id)}", node)
        if node.id in game.tables:
            return TablePhrase(list_name(node.id), node)
        if node.id == THIS and self._row and THIS not in (*game.counters, *game.numbers):
            return Phrase(said(ast.Constant(self._row)), node)
        if node.id == ROLE and game.roles:
            return Phrase(f"{self._whose} role", node)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr in self._game.own_piles and not self._is_a_field(node):
            pile = ast.Attribute(self.visit(node.value), pile_name(node.attr))
            return PilePhrase(said(pile), node)
        return self.generic_visit(node)

    def _is_a_field(self, node: ast.Attribute) -> bool:
        """A column may have the name of a pile, as a hero's `hand` of so many cards does."""
        match node.value:
            case ast.Name("opponent") | ast.Call(ast.Name("player")):
                return False
        return any(node.attr in table.fields for table in self._game.tables.values())

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name(name), row) if name in self._game.tables and label_in(row):
                return row
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """A function may have the name of a pile."""
        return ast.Call(node.func, list(map(self.visit, node.args)), node.keywords)


def at_the_start(game: Game, formula: Source) -> str:
    """Of several, the rules speak of each player there, and not to the one whose turn it is."""
    return said(Naming(game, whose="their" if game.seats > 1 else "your").of(formula.formula))


def sides(game: Game) -> Iterator[str]:
    if not game.has_teams:
        return
    if len(game.sides) == 1:
        yield "You play together: you all win, or you all lose."
        return
    yield "The seats are numbered from 1, in the order of play."
    for side in game.sides:
        yield f"{capital(seats_in_words(side))} {'are a team' if side[1:] else 'is a side alone'}."
    yield "Each team is a side, and wins or loses as one."


def roles(game: Game) -> Iterator[str]:
    if game.players and game.players.roles:
        who = "each player a different role" if game.seats > 1 else "yourself a role"
        seen = " Everybody sees the roles." if game.seats > 1 else ""
        yield f"First deal {who}, at random, from {list_name(game.players.roles)}.{seen}"


def _copies(game: Game, pile: Pile) -> Mapping[str, Given]:
    if isinstance(pile.start, str):
        return {row.name: row.fields[pile.start] for row in game.tables[pile.of].rows}
    return pile.start


def _start(game: Game, pile: Pile) -> str:
    parts = []
    for name, copies in _copies(game, pile).items():
        if isinstance(copies, Source):
            parts.append(f"as many {name} as {at_the_start(game, copies)}")
        elif isinstance(copies, Fraction) and copies:
            parts.append(handful([(name, int(copies))]))
    return f"starts with {all_of(parts)}" if parts else "starts empty"


def _pile(game: Game, name: str, pile: Pile, is_own: bool) -> str:
    is_each = is_own and game.seats > 1
    whose = "each player's" if is_each else "your" if is_own else "the"
    of = f" of {spaced(pile.of)}" if len(game.tables) > 1 and pile.of != name else ""
    rules = [f"{capital(whose)} {pile_name(name)}{of} {_start(game, pile)}."]
    if not pile.is_hidden:
        rules.append(
            "Anybody may look through it." if game.seats > 1 else "You may look through it."
        )
    elif is_each:
        rules.append("Only its owner may look at its cards, but anybody may count them.")
    elif is_own:
        rules.append("You may look through it.")
    else:
        rules.append("Nobody may look at its cards, but anybody may count them.")
    if pile.refill:
        owner = "the" if pile.refill not in game.own_piles else "their" if is_each else "your"
        rules.append(
            "When a card is needed from it and it is empty, "
            f"first shuffle all of {owner} {pile_name(pile.refill)} into it."
        )
    return " ".join(rules)


def piles(game: Game) -> Iterator[str]:
    for name, pile in game.piles.items():
        yield _pile(game, name, pile, is_own=False)
    for name, pile in game.own_piles.items():
        yield _pile(game, name, pile, is_own=True)
    if game.piles or game.own_piles:
        yield (
            "Cards are always drawn and dealt at random. So shuffle a pile before you draw from "
            "it, if it has been looked through or added to."
        )
