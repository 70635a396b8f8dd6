"""All the changes from one version of a game to another, and whether they are versions at all."""

import ast
from collections.abc import Iterator

from autotune.core.words import counted
from autotune.games.game import Game
from autotune.process.sides import seats_in_words
from autotune.report.card_faces import spaced
from autotune.report.compare_page.changes.board import changes_to_a_board
from autotune.report.compare_page.changes.cards import changed_piles, changed_tables
from autotune.report.compare_page.changes.chart import changes_to_a_chart
from autotune.report.compare_page.changes.steps import changed_steps, is_rewritten, steps_of
from autotune.report.compare_page.changes.telling import RULES, Change, Fact, changed_facts
from autotune.report.compare_page.changes.values import changed_numbers, changed_starts
from autotune.report.rulebook.words import aim, all_of
from autotune.rules.source import Source

_ALIKE = 0.3  # the share of the smaller game's parts that the other must have, to be a version
_BROKE = {
    "out": "a player who runs out of money is out",
    "restart": "a player who runs out of money begins again",
    "pay_what_you_can": "a player who can't pay gives what they have, and plays on",
}


def _turn_of(game: Game) -> Source:
    return Source(game.document["rules"]["turn"], game.file, "rules.turn")


def _seats(game: Game) -> dict[str, Fact]:
    facts = {"count": Fact("the number of players is", game.seats)}
    if game.has_teams:
        teams = "; ".join(seats_in_words(side) for side in game.sides if side[1:])
        is_one = len(game.sides) == 1
        facts["teams"] = Fact("all win or lose together" if is_one else f"the teams are {teams}")
    if game.players and game.players.roles:
        facts["roles"] = Fact("each player is dealt one of the", spaced(game.players.roles))
    for words in aim(game):
        facts["aim"] = Fact(words[0].lower() + words[1:])
    return facts


def _money(game: Game) -> dict[str, Fact]:
    purse = game.purse
    if not purse or purse.start is None:
        return {}
    facts = {"start": Fact("each player starts with", purse.start, "money")}
    if purse.win_at:
        facts["win"] = Fact("you win on reaching", purse.win_at, "money")
    if purse.reserve:
        facts["zero"] = Fact("a player with exactly 0 has run out of money")
    return facts | {"broke": Fact(_BROKE[purse.on_bankrupt])}


def _changes_to_rules(before: Game, after: Game) -> Iterator[Change]:
    old = _turn_of(before)
    new = _turn_of(after)
    yield from changed_numbers(before, after, after.numbers)
    if is_rewritten(old, new):
        told = changed_steps(steps_of(before, old), steps_of(after, new), "a turn")
        yield from (Change(RULES, words) for words in told)
    yield from changed_tables(before, after)
    yield from changed_piles(before, after)


def changes_between(before: Game, after: Game) -> list[Change]:
    """Of two versions of one game. What bears on all of it comes first."""
    changes = list(changed_facts(RULES, _seats(before), _seats(after)))
    changes += changed_facts("the money", _money(before), _money(after))
    if after.has_track:
        changes += changes_to_a_board(before, after)
    elif after.has_pawns:
        changes += changes_to_a_chart(before, after)
    else:
        changes += _changes_to_rules(before, after)
    return [*changes, *changed_starts(before, after)]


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
