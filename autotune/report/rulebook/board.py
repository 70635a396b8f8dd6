"""A board's rules. `tests/report/test_rulebook.py` fails for a field that changes no word here."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from autotune.core.words import counted
from autotune.games.board import THEMES, Board, Card, Hold, Portal, Square
from autotune.games.game import Game
from autotune.report.rulebook import words
from autotune.report.rulebook.words import Chapter, Line, all_of, any_of, paying, sentence, squares

_MEETS = {
    "send_back": "that one goes back to the start",
    "swap": "that one goes to where your move began",
    "block": "go back to where your move began, and the square does nothing",
}
_OVERSHOOTS = {
    "finish": "You don't need the exact roll to finish.",
    "stay": "You need the exact roll to finish. If you roll more, stay where you are.",
    "bounce": "You need the exact roll to finish. If you roll more, count the rest backward.",
    "wrap": "The track is a ring: after square {} comes square 1.",
}


def _aim(game: Game, board: Board) -> Iterator[str]:
    yield from words.seats(game)
    start = f"on square {board.start}" if board.start else "off the board, before square 1"
    yield f"Each pawn starts {start}."
    if not board.ring:
        yield f"The first to reach square {board.squares} wins."
    elif board.laps:
        yield f"The first to go {counted(board.laps, 'lap')} of the {board.squares} squares wins."
    elif board.rolls:
        yield f"Your game is over after {counted(board.rolls, 'roll')}."
    elif not (game.purse and game.purse.win_at):
        yield "There is no finish. Play for as long as you like."


def _turn(game: Game, board: Board) -> Iterator[str]:
    turn, dice = board.turn, [board.die, *(s.die for s in board.special.values() if s.die)]
    results = [result for die in dice for result in die.results]
    colours = [result for result in results if result.colour]
    how = "move" if colours else "move that many squares"
    yield sentence(f"{words.rolling(board.die)}, and {how}")
    if turn.pick_one_of > 1:
        yield f"Roll {turn.pick_one_of} times, and use only the result that you prefer."
    if colours:
        further = ", and x2 to the second" * any(result.value > 1 for result in colours)
        none = "you finish" if board.overshoot == "finish" else "stay where you are"
        yield f"A colour takes you to the next square of that colour{further}."
        yield from [f"If there is none ahead, {none}."] * (not board.ring)
    if any(result.value < 0 for result in results):
        yield (
            "A result below 0 moves you back" + ", but never past square 1" * (not board.ring) + "."
        )
    if turn.enter_on:
        where = f"Put your pawn on square {turn.enter_at}" if turn.enter_at else "Move by that roll"
        yield f"To enter the board you must roll {any_of(turn.enter_on)}. {where}."
    yield _OVERSHOOTS[board.overshoot].format(board.squares)
    if board.pieces:
        yield (
            "Do what the square that you land on says. If that moves you, do only what the square "
            "where you arrive says. Nothing happens if your roll leaves you where you were."
        )
    if any(at in board.portals for at, square in board.special.items() if square.pieces):
        yield "A ride comes before anything else on its square."
    if turn.again_on:
        rolls = any_of(turn.again_on)
        yield f"If you rolled {rolls}, roll again, unless you must miss a turn or are held."
    if turn.penalty:
        row = counted(turn.penalty_after, "such roll")
        yield f"With {row} in a row, don't move by the last. Instead: {card_words(turn.penalty)}."
    if board.meet:
        safe = "the start" if list(board.safe) == [board.start] else squares(board.safe, "or")
        yield (
            f"If your move ends on another pawn, {_MEETS[board.meet]}. "
            "A pawn that is put somewhere so does nothing there, and misses no more turns. "
            f"Pawns never meet on the finish or in a hole{f', nor on {safe}' * bool(safe)}."
        )


def _money(game: Game, board: Board) -> Iterator[str]:
    yield from words.purse(game)
    alike: dict[int, list[int]] = {}
    for at, cost in enumerate(board.square_cost[1:], 1):
        alike.setdefault(cost, []).append(at)
    for cost, where in alike.items():
        start = f"square {squares(where, 'or')}" if len(alike) > 1 else "any square"
        yield from [f"Each time that you roll while on {start}, {paying(cost)}."] * bool(cost)
    for results, cost in board.roll_cost.values():
        yield f"If you roll {any_of(results)}, {paying(cost)}{' more' * any(board.square_cost)}."
    for (at, to), cost in board.edge_cost.items():
        yield f"For a roll from square {at} to square {to}, {paying(cost)} in place of the above."
    if board.pass_start:
        line = max(board.start, 1)
        yield f"Whenever you go forward past or onto square {line}, {paying(-board.pass_start)}."


def _ride(board: Board, mouth: int, portal: Portal) -> str:
    theme = THEMES[board.theme]
    way = f"{theme.going_up if portal.to > mouth else theme.going_down} {portal.to or 'the start'}"
    cost = f", and {paying(portal.cost)}" if portal.cost else ""
    return f"you may {way}{cost}, or stay for free" if portal.optional else f"{way}{cost}"


def _portals(board: Board) -> Iterator[str]:
    if board.portals and board.portal_takes_turn:
        yield "These don't act when you land. On your next move, the ride replaces your roll."
    for mouth, portals in sorted(board.portals.items()):
        rides, chances = [_ride(board, mouth, p) for p in portals], [p.chance for p in portals]
        if chances == [1]:
            yield f"On {mouth}: {rides[0]}."
            continue
        how, results = words.by_a_die(chances)
        ways = [sentence(f"{when}, {ride}") for when, ride in zip(results, rides, strict=True)]
        rest = "Otherwise, roll as usual." if board.portal_takes_turn else "Otherwise, stay."
        yield " ".join([f"On {mouth}: {how}.", *ways, *[rest] * (sum(chances) < 1)])


def _hold(hold: Hold) -> str:
    when = "if a card or a ride sends you here, " * hold.only_if_sent
    if hold.until_replaced:
        return (
            f"{when}you are held, and take no turns until another pawn is held here in your place"
        )
    ways = [f"when you roll {any_of(hold.leave_on)}"] * bool(hold.leave_on)
    if hold.tries:
        ways.append(
            f"at try {hold.tries}" + f", for which you {paying(hold.fine)}" * bool(hold.fine)
        )
    return (
        f"{when}you are held. Roll once each turn. You are free {', or else '.join(ways)}. "
        "Move by the roll that frees you, and don't roll again"
    )


def _square(game: Game, square: Square) -> Iterator[str]:
    if square.deck:
        yield f"draw a card from {square.deck}"
    if square.move:
        yield f"go {'forward' if square.move > 0 else 'back'} {counted(abs(square.move), 'square')}"
    if square.move_again:
        yield "move as far again, the way that you were going"
    if len(amounts := list(dict.fromkeys(square.money))) > 1:
        how, results = words.by_a_die(
            [Fraction(square.money.count(a), len(square.money)) for a in amounts]
        )
        yield f"{how}: " + "; ".join(
            f"{when}, {paying(-a)}" for when, a in zip(results, amounts, strict=True)
        )
    elif amounts:
        yield paying(-amounts[0])
    if square.hole:
        yield f"you fall into the hole, and {words.restart(game)}"
    if square.miss_turns:
        yield f"miss {counted(square.miss_turns, 'turn')}"
    if square.roll_again:
        yield "roll again"
    if square.hold:
        yield _hold(square.hold)
    if square.die:
        yield f"from here, in place of the usual die, {words.rolling(square.die)}"
    for results_of_the_die, to in square.jumps.items():
        yield f"from here, a roll of {any_of(results_of_the_die)} takes you to {to}"
    if square.next:
        choice = ", as you choose after rolling" * (len(square.next) > 1)
        yield f"a step forward from here leads to {all_of(map(str, square.next), 'or')}{choice}"


def _squares(game: Game, board: Board) -> Iterator[str]:
    alike: dict[tuple[str, str], list[int]] = {}
    for at, square in board.special.items():
        first, *rest = list(_square(game, square)) or ["nothing happens"]
        if square.name or first != "nothing happens":
            text = " ".join([f"{first}.", *map(sentence, rest)])
            alike.setdefault((square.name, text), []).append(at)
    plain = {key: where for key, where in alike.items() if key[1] == "nothing happens."}
    for (name, text), where in alike.items():
        if (name, text) not in plain:
            place = f"On {squares(where, 'or')}" if any(where) else "Off the board"
            yield f"{place}{f' ({name})' * bool(name)}: {text}"
    if any(square.next for square in board.special.values()):
        yield "A step back leads to the lowest square that leads here."
    if plain:
        yield f"Only names: {all_of(f'{name} ({squares(at)})' for (name, _), at in plain.items())}."
    for name, where_it_is in board.groups.items():
        yield f"The squares of {name} are {squares(where_it_is)}."


def card_words(card: Card) -> str:
    orders = []
    if card.go_to is not None:
        orders.append(f"go straight to square {card.go_to}" if card.go_to else "go off the board")
    if card.advance_to:
        nearest = "the next of squares" if card.advance_to[1:] else "square"
        orders.append(f"go forward to {nearest} {all_of(map(str, card.advance_to))}")
    if card.move:
        orders.append(
            f"go {'forward' if card.move > 0 else 'back'} {counted(abs(card.move), 'square')}"
        )
    orders += [paying(card.pay - card.collect)] * (card.pay != card.collect)
    orders += [f"miss {counted(card.miss_turns, 'turn')}"] * bool(card.miss_turns)
    orders += ["roll again"] * card.roll_again
    return all_of(orders) or "nothing happens"


def cards_of(board: Board) -> Mapping[str, Sequence[tuple[int, Card]]]:
    """By deck, with their counts."""
    return {name: [one for one in deck.with_blanks if one[0]] for name, deck in board.decks.items()}


def _cards(board: Board) -> Iterator[str | Line]:
    if board.decks:
        yield "After each card, shuffle it back into its deck."
    if board.decks and board.pass_start:
        yield "A card that says to go straight to a square passes no other on the way."
    for name, cards in cards_of(board).items():
        yield f"{name} has {counted(sum(count for count, _ in cards), 'card')}:"
        for count, card in cards:
            yield Line(f"{count} \u00d7 {f'{card.name}: ' * bool(card.name)}{card_words(card)}", 1)


def of_a_board(game: Game, board: Board) -> list[Chapter]:
    return words.chapters(
        {
            "The game": _aim(game, board),
            "Your turn": _turn(game, board),
            "Money": _money(game, board),
            THEMES[board.theme].title: _portals(board),
            "Special squares": _squares(game, board),
            "Cards": _cards(board),
        }
    )
