"""Changes to a board or a flowchart. Most are found by comparing the rules that the kit prints."""

from collections.abc import Iterator
from dataclasses import replace

from autotune.core.words import capital
from autotune.formats.braces import fillings
from autotune.formats.rule_words import glossary_of
from autotune.games.board import PLAIN, THEMES, Board
from autotune.games.game import Game
from autotune.report.compare_page.changes.portals import changed_portals
from autotune.report.compare_page.changes.steps import changed_steps, is_rewritten
from autotune.report.compare_page.changes.telling import (
    RULES,
    Rewording,
    RuleChange,
    changed_sentences,
    quoted,
    with_conditions,
    with_old,
)
from autotune.report.compare_page.changes.values import changed_numbers
from autotune.report.forms import form_of
from autotune.report.rulebook import effects, pieces
from autotune.report.rulebook.board import costs_by_square, of_a_board
from autotune.report.rulebook.words import Chapter, Line, paying, sentence, squares
from autotune.rules.book import formulas_in
from autotune.rules.source import names_in

_SQUARES = "the squares"
_EFFECTS = "the special rules"
_MEETING = "Pawns that meet"  # this and the next are titles of the kit's chapters
_TOLD_APART = ("Special squares", "Cards", "Effects", *(one.title for one in THEMES.values()))


def _sentences(book: list[Chapter]) -> Iterator[str]:
    for title, lines in book:
        if title not in _TOLD_APART:
            yield from with_conditions(Line(line.text, line.depth) for line in lines)


def changes_to_a_chart(before: Game, after: Game) -> list[RuleChange]:
    old, new = (_sentences(form_of(game).words(game)) for game in (before, after))
    return changed_sentences(RULES, old, new)


def _general_rules(game: Game, board: Board, has_small_print: bool) -> Iterator[str]:
    """The small print is all but the first line on pawns that meet."""
    for title, lines in of_a_board(game, board):
        shown = lines if has_small_print or title != _MEETING else lines[:1]
        yield from _sentences([Chapter(title, shown)])


def _changed_general_rules(before: Game, after: Game, old: Board, new: Board) -> list[RuleChange]:
    """Both get the new pieces, or a first ladder would bring all the small print on ladders."""
    alike = replace(old, portals=new.portals, special=new.special, decks=new.decks)
    alike = replace(alike, effects={**old.effects, **new.effects})
    if _has_uneven_costs(old, new):
        alike = replace(alike, square_cost=new.square_cost)
    meet_alike = old.meet == new.meet
    olds = _general_rules(before, alike, meet_alike)
    return changed_sentences(RULES, olds, _general_rules(after, new, meet_alike))


def _has_uneven_costs(*boards: Board) -> bool:
    return any(len(set(costs_by_square(board).values())) > 1 for board in boards)


def _changed_costs(old: Board, new: Board) -> Iterator[RuleChange]:
    """Square by square, where a roll costs more on some than on others."""
    if not _has_uneven_costs(old, new):
        return
    olds = costs_by_square(old)
    alike: dict[Rewording, list[int]] = {}
    for at, cost in costs_by_square(new).items():
        if cost != olds.get(at, 0):
            was = paying(olds[at]) if at in olds else ""
            alike.setdefault(Rewording(was, paying(cost)), []).append(at)
    for order, where in alike.items():
        now = order.marked if order.is_renumbered else with_old(order.new, order.old or order.new)
        words = f"For a roll from square {squares(where, 'or')}, {now}."
        yield RuleChange("the costs of rolling", words, where)


def _orders(game: Game, board: Board) -> dict[int, str]:
    """By square: the kit's words for it, as if it were the only one."""
    orders = {}
    for at, square in board.special.items():
        alone = replace(board, special={at: replace(square, name="")}, groups={})
        if words := next(pieces.special_squares(game, alone), ""):
            orders[at] = capital(words.partition(": ")[2])
    return orders


def _numbered(numbers: list[int]) -> str:
    if numbers == [0]:
        return "the start"
    return f"{'squares' if numbers[1:] else 'square'} {squares(numbers)}"


def _changed_orders(old: dict[int, str], new: dict[int, str]) -> Iterator[RuleChange]:
    alike: dict[Rewording, list[int]] = {}
    for at in sorted(old | new):
        if old.get(at) != new.get(at):
            alike.setdefault(Rewording(old.get(at, ""), new.get(at, "")), []).append(at)
    for change in list(alike):
        leaving = Rewording(change.new, "")
        if not change.old and leaving in alike:
            left = alike.pop(leaving)
            came = alike.pop(change)
            words = f"Moved from {_numbered(left)} to {_numbered(came)}: {quoted(change.new)}"
            yield RuleChange(_SQUARES, words, [*left, *came])
    for change, where in alike.items():
        subject = f"{'each of ' if where[1:] else ''}{_numbered(where)}"
        yield RuleChange(_SQUARES, capital(f"{subject} {change.now_says}"), where)


def _cards(board: Board) -> Iterator[str]:
    without_names = replace(board, special={})  # a square's new name is no change to a card
    for deck, cards in pieces.cards_of(board).items():
        for count, card in cards:
            words = sentence(pieces.card_words(without_names, card))
            says = quoted(f"{card.name}: {words}" if card.name else words)
            yield f"In the deck {quoted(deck)}, {count} \u00d7 {says}"


def _groups(board: Board) -> Iterator[str]:
    return (f"The squares of {name} are {squares(at)}." for name, at in board.groups.items())


def _changed_names(old: Board, new: Board) -> Iterator[RuleChange]:
    """Where a square is otherwise the same. One that has changed is told of already."""
    for at in sorted({*old.special, *new.special}):
        was = old.special.get(at, PLAIN)
        now = new.special.get(at, PLAIN)
        is_same_kind = was.pieces == now.pieces and (at in old.portals) == (at in new.portals)
        if was.name != now.name and is_same_kind:
            called = f"now called {now.name}" if now.name else f"no longer called {was.name}"
            yield RuleChange("the names of squares", f"Square {at} is {called}.")


def _changed_effects(before: Game, after: Game, old: Board, new: Board) -> Iterator[RuleChange]:
    """What their own words don't show. Those are told with the squares and the cards."""
    formulas = formulas_in([*after.starts.values(), *after.numbers.values()])
    unshown = {name for text in formulas for name in names_in(text.formula)}
    for now in effects.in_play(new):
        if not (was := old.effects.get(now.name)):
            continue
        words = Rewording(was.words, now.words)
        if is_rewritten(was.do, now.do) and words.is_renumbered:
            olds, news = (effects.wording(after, one._replace(words="")) for one in (was, now))
            where = [at for at, square in new.special.items() if square.effect == now.name]
            for told in changed_steps(olds, news, quoted(effects.title_of(now.name))):
                yield RuleChange(_EFFECTS, told, where)
        written = after.document["effects"][now.name].get("words", "")
        shown = {path for one in fillings(written, glossary_of(after)) for path in one.paths}
        read = (name for step in now.do.statements for name in names_in(step))
        unshown.update(name for name in read if (name,) not in shown)
    yield from changed_numbers(before, after, unshown)


def changes_to_a_board(before: Game, after: Game) -> Iterator[RuleChange]:
    old = before.board
    new = after.board
    assert old and new
    yield from _changed_general_rules(before, after, old, new)
    yield from changed_portals(old, new)
    yield from _changed_orders(_orders(before, old), _orders(after, new))
    yield from _changed_costs(old, new)
    yield from _changed_effects(before, after, old, new)
    yield from changed_sentences("the cards", _cards(old), _cards(new))
    yield from changed_sentences(_SQUARES, _groups(old), _groups(new))
    yield from _changed_names(old, new)
