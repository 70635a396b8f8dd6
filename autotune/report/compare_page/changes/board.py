"""Changes to a board. `tests/report/test_compare_changes.py` fails for a field that none tells."""

import re
from collections.abc import Iterator
from dataclasses import replace

from autotune.games.board import THEMES, Board
from autotune.games.dice import Die
from autotune.games.game import Game
from autotune.report.compare_page.changes import squares as on_squares
from autotune.report.compare_page.changes.portals import changed_portals
from autotune.report.compare_page.changes.telling import RULES, Change, Fact, changed_facts
from autotune.report.compare_page.changes.values import changed_numbers, starts_of
from autotune.report.rulebook import effects
from autotune.report.rulebook.board import costs_by_square
from autotune.report.rulebook.pieces import card_words
from autotune.report.rulebook.words import any_of, rolling, squares
from autotune.rules.book import formulas_in
from autotune.rules.source import names_in

_COSTS = "the costs of rolling"
_OVERSHOOTS = {
    "finish": "a roll past the last square finishes the game",
    "stay": "a roll past the last square leaves you where you are",
    "bounce": "a roll past the last square bounces back",
    "wrap": "the track is a ring",
}
_MEETS = {
    "send_back": "a pawn that you land on goes back to the start",
    "swap": "a pawn that you land on goes to where your move began",
    "block": "you can't land on another pawn",
}


def _die(die: Die) -> Fact:
    verb, _, what = rolling(die).partition(" ")
    return Fact(f"you {verb}", what)


def _track(board: Board) -> dict[str, Fact]:
    facts = {
        "squares": Fact("the board has", board.squares, "squares"),
        "start": Fact("pawns start", f"on square {board.start}" if board.start else "off the board"),
        "overshoot": Fact(_OVERSHOOTS[board.overshoot]),
    }
    if board.laps:
        facts["laps"] = Fact("the number of laps to win is", board.laps)
    if board.rolls:
        facts["rolls"] = Fact("the number of rolls in a game is", board.rolls)
    if board.portal_takes_turn:
        facts["ride"] = Fact(f"{THEMES[board.theme].a_ride} takes a move of its own")
    if board.meet:
        safe = set(board.safe) - {0}
        facts["meet"] = Fact(_MEETS[board.meet])
        facts["safe"] = Fact("pawns are safe on", squares(safe) if safe else "no square")
    return facts


def _turn(board: Board) -> dict[str, Fact]:
    turn = board.turn
    facts = {}
    if turn.again_on:
        facts["again"] = Fact("you roll again after", any_of(turn.again_on))
    if turn.penalty:
        rolls = f"at roll {turn.penalty_after} in a row that would earn another"
        facts["penalty"] = Fact(f"{rolls}, {card_words(replace(board, special={}), turn.penalty)}")
    if turn.enter_on:
        facts["enter"] = Fact("to enter the board you must roll", any_of(turn.enter_on))
    if turn.enter_at:
        facts["enter at"] = Fact("a pawn enters on square", turn.enter_at)
    if turn.pick_one_of > 1:
        facts["pick"] = Fact("you pick one of", turn.pick_one_of, "rolls")
    return facts


def _price(what: str, cost: int) -> Fact:
    return Fact(f"{what} {'costs' if cost >= 0 else 'earns'}", abs(cost))


def _costs(board: Board) -> dict[object, Fact]:
    facts: dict[object, Fact] = {}
    if board.pass_start:
        facts["pass"] = _price("passing the start", -board.pass_start)
    for results, cost in board.roll_cost.values():
        facts[results] = _price(f"a roll of {any_of(results)} also", cost)
    for (at, to), cost in board.edge_cost.items():
        facts[at, to] = _price(f"a roll from {at or 'off the board'} to {to}", cost)
    return facts


def _changed_square_costs(before: Board, after: Board) -> Iterator[Change]:
    old = costs_by_square(before)
    new = costs_by_square(after)
    usual = max(set(old.values()), key=list(old.values()).count, default=0)  # for added squares
    alike: dict[tuple[int, int], list[int]] = {}
    for at, cost in new.items():
        if cost != (was := old.get(at, usual)):
            alike.setdefault((was, cost), []).append(at)
    for (was, now), where in alike.items():
        is_all = len(where) == len(new)
        what = "each roll" if is_all else f"a roll from square {squares(where, 'or')}"
        told = changed_facts(_COSTS, {what: _price(what, was)}, {what: _price(what, now)})
        yield from (change._replace(places=() if is_all else where) for change in told)


def _groups(board: Board) -> dict[str, Fact]:
    groups = board.groups.items()
    return {name: Fact(f"the squares of {name} are", squares(where)) for name, where in groups}


def _chances(die: Die) -> dict[str, object]:
    """A d6 is the same die if its faces are listed."""
    return {result.label: result.chance for result in die.results if result.chance}


def _numbers_unseen(game: Game, board: Board) -> set[str]:
    """Those that effects and counters read, and that no effect's words show."""
    starts = [*starts_of(game, is_own=False).values(), *starts_of(game, is_own=True).values()]
    names = {name for text in formulas_in(starts) for name in names_in(text.formula)}
    for effect in effects.in_play(board):
        words = game.document["effects"][effect.name].get("words", "")
        read = {name for step in effect.do.statements for name in names_in(step)}
        names |= read - set(re.findall(r"\{\s*(\w+)\s*\}", words))
    return names


def changes_to_a_board(before: Game, after: Game) -> Iterator[Change]:
    assert before.board and after.board
    old = on_squares.with_effects_of(before.board, after.board)
    new = on_squares.with_effects_of(after.board, after.board)
    yield from changed_facts(RULES, _track(old) | _turn(old), _track(new) | _turn(new))
    if _chances(old.die) != _chances(new.die):
        yield from changed_facts(RULES, {"die": _die(old.die)}, {"die": _die(new.die)})
    yield from changed_facts(_COSTS, _costs(old), _costs(new))
    yield from _changed_square_costs(old, new)
    yield from changed_portals(old, new)
    yield from on_squares.changed_orders(after, old, new)
    yield from on_squares.changed_effects(after, before.board, after.board)
    yield from changed_numbers(before, after, _numbers_unseen(after, after.board))
    yield from on_squares.changed_decks(old, new)
    yield from changed_facts("the groups of squares", _groups(old), _groups(new))
    yield from on_squares.changed_names(old, new)
    if (old.layout, old.columns, old.theme) != (new.layout, new.columns, new.theme):
        is_only_longer = old.squares != new.squares and old.layout == new.layout
        if not (is_only_longer and old.theme == new.theme):  # the columns follow from the squares
            yield Change("the picture", "The board is drawn differently.")
