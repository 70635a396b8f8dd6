"""Editing a board's effects.

A rule or words with a slip are kept, as in the Text tab, and the fault is shown by their box. So
these edits work on the game's tables, which can be read while the game can't.
"""

from collections.abc import Iterator
from copy import deepcopy
from itertools import count

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section, shown
from autotune.formats import paths
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.edits.following import following
from autotune.studio.edits.resizing import cards_in
from autotune.studio.pieces import wishes_in

_FIRST_RULE = "move(2)"  # of a new effect: it works on any board
_FIRST_DECK = "luck"


def _check_that_they_are_tables(top: Section) -> None:
    """The squares and the cards, which a slip in the text may have made into anything."""
    top.tables("square")
    top.table("turn").table("penalty")
    for deck in top.table("decks"):
        top.table("decks").table(deck).tables("cards")


def _tables(draft: Draft, *effects: str) -> Document:
    """A copy to change, which has these effects."""
    if "board" not in draft.game_tables:
        raise InputError("", "", "only a board has effects.", "Edit its numbers or its text.")
    game = paths.editable(draft.game_tables)
    top = Section(game, GAME)
    _check_that_they_are_tables(top)
    known = top.table("effects")
    for name in effects:
        if name not in known:
            raise InputError("", "", "that effect is no longer there.", "Load the page again.")
        known.table(name)
    return game


def _holders(game: Document, name: str) -> Iterator[Document]:
    """The squares and the cards that have this effect."""
    tables = (*game.get("square", []), *cards_in(game))
    return (one for one in tables if one.get("effect") == name)


def _goal_with_wishes(draft: Draft, name: str, other: str | None) -> Draft:
    """The entries of [place] for an effect get its other name, or with None they go."""
    goal = deepcopy(draft.goal)
    place = Section(goal, GOAL).table("place").data
    wishes = wishes_in(place, "effects")
    own = [wish for wish in wishes if wish.get("effect") == name]
    for wish in own:
        wish["effect"] = other
    if own and other is None:
        place["effects"] = [wish for wish in wishes if wish not in own]
        if not place["effects"]:
            del place["effects"]
    return draft.with_goal(goal)


def with_a_new_one(draft: Draft) -> Draft:
    game = _tables(draft)
    effects = game.setdefault("effects", {})
    name = next(name for number in count(1) if (name := f"effect_{number}") not in effects)
    effects[name] = {"do": _FIRST_RULE}
    return draft.with_game(game)


def renamed(draft: Draft, name: str, other: str) -> Draft:
    game = _tables(draft, name)
    other = other.strip()
    if not other:
        raise InputError("", "", "an effect needs a name.", "Type one.")
    if other != name and other in game["effects"]:
        raise InputError(
            "", "", f"there is an effect {shown(other)} already.", "Type another name."
        )
    for holder in _holders(game, name):
        holder["effect"] = other
    game["effects"] = {other if old == name else old: own for old, own in game["effects"].items()}
    return _goal_with_wishes(draft.with_game(game), name, other)


def with_text(draft: Draft, name: str, key: str, text: str) -> Draft:
    """`key` is "words" or "do"."""
    game = _tables(draft, name)
    effect = game["effects"][name]
    text = text.rstrip()
    effect[key] = f"{text}\n" if "\n" in text else text
    if key == "words" and not text:
        del effect[key]
    return following(draft, draft.with_game(game))


def _drop_blank(game: Document, card: Document) -> None:
    """A card that had nothing but an effect goes with it, unless its deck would be empty."""
    for deck in game.get("decks", {}).values():
        cards = deck.get("cards")
        if isinstance(cards, list) and len(cards) > 1 and card.keys() <= {"count"}:
            cards[:] = (one for one in cards if one is not card)


def without(draft: Draft, name: str) -> Draft:
    """It is taken off its squares and its cards too."""
    game = _tables(draft, name)
    for holder in list(_holders(game, name)):
        del holder["effect"]
        _drop_blank(game, holder)
    game["square"] = [one for one in game.get("square", []) if one.keys() != {"at"}]
    del game["effects"][name]
    if not game["effects"]:
        del game["effects"]
    return following(draft, _goal_with_wishes(draft.with_game(game), name, None))


def on_a_card(draft: Draft, deck: str, card: int | None, name: str) -> Draft:
    """With no `card` or no `deck`, a new one is made. With no `name`, the card loses its effect."""
    game = _tables(draft.checked(), *filter(None, [name]))
    board = draft.game.board
    assert board
    table = game.setdefault("decks", {}).setdefault(deck or _FIRST_DECK, {})
    cards = table["cards"] = [one.data for one in Section(table, GAME).tables("cards")]
    if card is None:
        cards.append({})
        if (
            deck in board.decks
            and board.decks[deck].size
            and not board.decks[deck].with_blanks[-1][0]
        ):
            del table["size"]  # it has no blank card to give up
    elif card not in range(len(cards)):
        raise InputError("", "", "that card is no longer there.", "Pick it again.")
    chosen = cards[-1 if card is None else card]
    if name:
        chosen["effect"] = name
    elif chosen.pop("effect", None):
        _drop_blank(game, chosen)
    return draft.with_game(game).checked()
