"""All the changes from one version of a game to another, and whether they are versions at all."""

import ast
from collections.abc import Iterator

from autotune.core.words import counted
from autotune.games.game import Game
from autotune.report.card_faces import spaced
from autotune.report.compare_page.changes import own_words
from autotune.report.compare_page.changes.board import changes_to_a_board, changes_to_a_chart
from autotune.report.compare_page.changes.cards import changed_piles, changed_tables
from autotune.report.compare_page.changes.steps import changed_steps, is_rewritten, steps_of
from autotune.report.compare_page.changes.telling import RULES, RuleChange, changed_sentences
from autotune.report.compare_page.changes.values import changed_values
from autotune.report.rulebook import cards, words
from autotune.report.rulebook.words import all_of
from autotune.rules.source import Source

_ALIKE = 0.3  # the share of the smaller game's parts that the other must have, to be a version


def _turn_of(game: Game) -> Source:
    return game.texts_played[0]


def _on_the_players(game: Game) -> list[str]:
    return [*words.seats(game), *cards.sides(game), *cards.roles(game), *words.aim(game)]


def _changed_turn(before: Game, after: Game) -> list[RuleChange]:
    """In the designer's words if those have changed with it, and otherwise in ours."""
    old = _turn_of(before)
    new = _turn_of(after)
    if not is_rewritten(old, new):
        return []
    steps = changed_steps(steps_of(before, old), steps_of(after, new), "a turn")
    return own_words.reworded(before, after) or [RuleChange(RULES, step) for step in steps]


def _changes_to_rules(before: Game, after: Game) -> Iterator[RuleChange]:
    yield from changed_sentences(RULES, _on_the_players(before), _on_the_players(after))
    yield from _changed_turn(before, after)
    sentences, told = own_words.renumbered(before, after)
    yield from sentences
    yield from changed_values(before, after, told)
    yield from changed_tables(before, after)
    yield from changed_piles(before, after)


def changes_between(before: Game, after: Game) -> list[RuleChange]:
    """Of two versions of one game. What bears on all of it comes first."""
    if after.has_track:
        return list(changes_to_a_board(before, after))
    if after.has_pawns:
        return changes_to_a_chart(before, after)
    return list(_changes_to_rules(before, after))


def _kind(game: Game) -> str:
    if game.has_track:
        return "board"
    if game.has_pawns:
        return "flower" if game.places.noun == "hex" else "chart"
    return "rules"


def _parts(game: Game) -> set[object]:
    """What a version would mostly keep."""
    if game.board:
        return set(game.board.pieces)
    if game.has_pawns:
        return {*game.places.labels, *game.places.groups}
    steps = (node for node in _turn_of(game).nodes if isinstance(node, ast.stmt))
    rows = (name for table in game.tables.values() for name in table.index)
    return {*map(ast.dump, steps), *game.numbers, *game.counters, *rows}


def are_versions(before: Game, after: Game) -> bool:
    """Or else they have so little in common that a list of changes would say nothing."""
    if _kind(before) != _kind(after):
        return False
    if before.name == after.name:
        return True
    if before.board and after.board and before.board.squares == after.board.squares:
        return True
    old = _parts(before)
    new = _parts(after)
    return len(old & new) >= _ALIKE * min(len(old), len(new))


def outline(game: Game) -> str:
    """What kind of game it is, in a sentence."""
    players = counted(game.seats, "player")
    if game.has_teams:
        players += ", who play together" if len(game.sides) == 1 else ", in teams"
    if game.board:
        return f"{game.name} is played on a board of {game.board.squares:,} squares, by {players}."
    if game.has_pawns:
        places = "hexes" if _kind(game) == "flower" else "places"
        return f"{game.name} is a walk among {len(game.places.numbers):,} {places}, for {players}."
    kinds = (f"{len(table.rows):,} different {spaced(name)}" for name, table in game.tables.items())
    has = all_of(kinds)
    return f"{game.name} has no board, and is for {players}.{has and f' It has {has}.'}"
