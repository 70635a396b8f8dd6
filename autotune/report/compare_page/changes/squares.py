"""Changes to what a board's squares, cards and effects tell a player to do."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from autotune.core.words import counted
from autotune.games.board import PLAIN, Board, Effect
from autotune.games.game import Game
from autotune.report.compare_page.changes.steps import changed_steps, is_rewritten
from autotune.report.compare_page.changes.telling import (
    Change,
    now_says,
    paired,
    quoted,
    with_old_numbers,
    without_numbers,
)
from autotune.report.rulebook import effects, pieces
from autotune.report.rulebook.words import sentence, squares

_SQUARES = "the squares"
_CARDS = "the cards"
_EFFECTS = "special rules"
_NO_WORDS = "Follow its own rule"  # for an effect that has none


def with_effects_of(board: Board, other: Board) -> Board:
    """So that a change to an effect is told once, and not again for each square that has it."""
    every = {**board.effects, **other.effects}
    worded = {name: one._replace(words=one.words.strip() or _NO_WORDS) for name, one in every.items()}
    return replace(board, effects=worded)


def _orders(game: Game, board: Board) -> dict[int, str]:
    """By square: the kit's words for it, as if it were the only one."""
    orders = {}
    for at, square in board.special.items():
        alone = replace(board, special={at: replace(square, name="")}, groups={})
        if words := next(pieces.special_squares(game, alone), ""):
            orders[at] = sentence(words.partition(": ")[2])
    return orders


def _subject(numbers: Collection[int]) -> str:
    return f"{'Each of squares' if len(numbers) > 1 else 'Square'} {squares(numbers)}"


def _by_words(orders: Mapping[int, str], numbers: Collection[int]) -> dict[str, list[int]]:
    where: dict[str, list[int]] = {}
    for at in sorted(orders.keys() & numbers):
        where.setdefault(orders[at], []).append(at)
    return where


def _moved(words: str, left: list[int], came: list[int]) -> str:
    if len(left) == len(came):
        noun = "squares" if left[1:] else "square"
        return f"Moved from {noun} {squares(left)} to {squares(came)}: {quoted(words)}"
    if not left or not came:
        return f"{_subject(left or came)} {now_says(words if left else '', words if came else '')}"
    return f"Now on {squares(came)}, and no longer on {squares(left)}: {quoted(words)}"


def changed_orders(game: Game, before: Board, after: Board) -> Iterator[Change]:
    old = _orders(game, before)
    new = _orders(game, after)
    differing = {at for at in old | new if old.get(at) != new.get(at)}
    renumbered: dict[tuple[str, str], list[int]] = {}
    for at in sorted(differing & old.keys() & new.keys()):
        if without_numbers(old[at]) == without_numbers(new[at]):
            renumbered.setdefault((old[at], new[at]), []).append(at)
            differing.remove(at)
    for (was, now), where in renumbered.items():
        yield Change(_SQUARES, f"{_subject(where)} {now_says(was, now)}", where)
    left = _by_words(old, differing)
    came = _by_words(new, differing)
    for words in came | left:
        ends = left.get(words, []), came.get(words, [])
        yield Change(_SQUARES, _moved(words, *ends), [*ends[0], *ends[1]])


def changed_names(before: Board, after: Board) -> Iterator[Change]:
    """Where a square is otherwise the same. One that has changed is told of already."""
    for at in sorted({*before.special, *after.special}):
        old = before.special.get(at, PLAIN)
        new = after.special.get(at, PLAIN)
        is_same_kind = old.pieces == new.pieces and (at in before.portals) == (at in after.portals)
        if old.name != new.name and is_same_kind:
            now = f"now called {new.name}" if new.name else f"no longer called {old.name}"
            was = f", not {old.name}" if old.name and new.name else ""
            yield Change("the names of squares", f"Square {at} is {now}{was}.")


def _cards(board: Board, deck: str) -> Counter[str]:
    """The copies of each, by what it says."""
    copies = Counter[str]()
    for count, card in pieces.cards_of(board)[deck]:
        words = sentence(pieces.card_words(replace(board, special={}), card))
        copies[f"{card.name}: {words}" if card.name else words] += count
    return copies


def _changed_cards(deck: str, before: Counter[str], after: Counter[str]) -> Iterator[str]:
    gone = before - after
    come = after - before
    for old, new in paired(gone, come):
        if old and new and gone[old] == come[new]:
            say = "say" if come[new] > 1 else "says"
            cards = counted(come[new], "card")
            yield f"In {deck}, {cards} now {say} {quoted(with_old_numbers(old, new))}"
            continue
        for words in filter(None, (old, new)):
            cards = counted(after[words], "card") if after[words] else "no card"
            yield f"In {deck}, this is on {cards}, not {before[words] or 'none'}: {quoted(words)}"


def changed_decks(before: Board, after: Board) -> Iterator[Change]:
    for name in {**after.decks, **before.decks}:
        deck = f"the deck {quoted(name)}"
        if name not in after.decks:
            yield Change(_CARDS, sentence(f"{deck} is gone"))
        elif name not in before.decks:
            cards = counted(_cards(after, name).total(), "card")
            yield Change(_CARDS, sentence(f"{deck} is new, with {cards}"))
        else:
            told = _changed_cards(deck, _cards(before, name), _cards(after, name))
            yield from (Change(_CARDS, words) for words in told)


def _changed_effect(game: Game, old: Effect, new: Effect) -> Iterator[str]:
    title = quoted(effects.title_of(new.name))
    said, says = (one.words.strip() and sentence(one.words.strip()) for one in (old, new))
    if said != says:
        yield f"{title} {now_says(said, says)}"
    is_told = says and without_numbers(said) != without_numbers(says)
    if is_rewritten(old.do, new.do) and not is_told:
        steps = (effects.wording(game, one._replace(words="")) for one in (old, new))
        yield from changed_steps(*steps, whose=title)


def changed_effects(game: Game, before: Board, after: Board) -> Iterator[Change]:
    """One that comes or goes is told of with its squares and cards."""
    for new in effects.in_play(after):
        if old := before.effects.get(new.name):
            where = [at for at, square in after.special.items() if square.effect == new.name]
            yield from (Change(_EFFECTS, one, where) for one in _changed_effect(game, old, new))
