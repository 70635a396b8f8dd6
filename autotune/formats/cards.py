"""Read decks of cards."""

from collections.abc import Mapping

from autotune.core import limits
from autotune.core.section import Section
from autotune.core.words import counted, listed
from autotune.formats.effects import effect_named
from autotune.games.board import Card, Deck, Effect

_MOVES = ("go_to", "advance_to", "nearest", "move", "back")
CARD_KEYS = (*_MOVES, "pay", "collect", "miss_turns", "roll_again", "name", "effect")


def read_card(card: Section, first: int, last: int, effects: Mapping[str, Effect]) -> Card:
    how = card.one_of(*_MOVES)
    go_to = card.square(how, last, first) if how == "go_to" else None
    ahead = card.squares(how, last) if how in ("advance_to", "nearest") else []
    move = card.whole("move", 0, -last, last) - card.whole("back", 0, 0, last)
    collect = card.whole("collect", 0, low=0)
    pay = card.whole("pay", 0, low=0)
    money = collect - pay
    miss = card.whole("miss_turns", 0, 0, limits.WAIT)
    again = card.flag("roll_again")
    orders = {
        f"go to {go_to}": go_to is not None,
        f"advance to {' or '.join(map(str, ahead))}": ahead,
        f"go {'forward' if move > 0 else 'back'} {abs(move)}": move,
        f"{'collect' if money > 0 else 'pay'} {abs(money)}": money,
        f"miss {counted(miss, 'turn')}": miss,
        "roll again": again,
    }
    effect = effect_named(card, effects) if "effect" in card else ""
    if effect:
        orders[effects[effect].words.removesuffix(".") or f"the effect {effect}"] = True
    words = listed(order for order, given in orders.items() if given) or "nothing happens"
    if "name" in card:
        words = f"{card.text('name')}: {words}"
    return Card(
        words=words,
        go_to=go_to,
        advance_to=tuple(ahead),
        move=move,
        pay=pay,
        collect=collect,
        miss_turns=miss,
        roll_again=again,
        name=card.text("name", ""),
        effect=effect,
    )


def read_decks(
    decks: Section, first: int, last: int, effects: Mapping[str, Effect]
) -> dict[str, Deck]:
    return {name: _read_deck(decks.table(name), first, last, effects) for name in decks}


def _read_deck(deck: Section, first: int, last: int, effects: Mapping[str, Effect]) -> Deck:
    cards = [
        (
            card.only("count", *CARD_KEYS).whole("count", 1, low=0),
            read_card(card, first, last, effects),
        )
        for card in deck.only("size", "cards").tables("cards")
    ]
    total = sum(count for count, _ in cards)
    if not total and "size" not in deck:
        deck.fail("cards", "the deck is empty.", "Add cards = [{ go_to = 1 }, ...].")
    return Deck(cards, deck.whole("size", low=max(total, 1)) if "size" in deck else None)
