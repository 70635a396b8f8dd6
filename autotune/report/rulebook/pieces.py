"""The rules of what lies on a board: its portals, its special squares and its cards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from autotune.core.words import capital, counted
from autotune.games.board import PLAIN, THEMES, Board, Card, Hold, Portal, Square
from autotune.games.game import Game
from autotune.report.rulebook import words
from autotune.report.rulebook.effects import order_to_follow
from autotune.report.rulebook.words import Line, all_of, any_of, going, paying, sentence, squares


def place(board: Board, at: int) -> str:
    """A square's number, with its name if it has one."""
    name = board.special.get(at, PLAIN).name
    return f"{at} ({name})" if name else str(at)


def _places(board: Board, numbers: Iterable[int], word: str) -> str:
    return all_of((place(board, at) for at in numbers), word)


def with_none_ahead(board: Board) -> str:
    """What becomes of a pawn that is bound for a kind of square, and has passed the last."""
    return "go to the finish" if board.overshoot == "finish" else "stay where you are"


def _ride(board: Board, mouth: int, portal: Portal) -> str:
    theme = THEMES[board.theme]
    going = theme.going_up if portal.to > mouth else theme.going_down
    ride = f"{going} {place(board, portal.to) if portal.to else 'the start, off the board'}"
    if portal.cost:
        ride += f", and {paying(portal.cost)}"
    if not portal.optional:
        return ride
    return f"you may {ride}, or {'roll as usual' if board.portal_takes_turn else 'stay for free'}"


def portals(board: Board) -> Iterator[str]:
    if board.portals and board.portal_takes_turn:
        yield (
            "These don't act when you land. They act each time that you begin a move there, even "
            "if you are held. The ride then replaces your roll, and what that roll would cost."
        )
    for mouth, shared in sorted(board.portals.items()):
        rides = [_ride(board, mouth, portal) for portal in shared]
        chances = [portal.chance for portal in shared]
        if chances == [1]:
            yield f"On {place(board, mouth)}: {rides[0]}."
            continue
        how, results = words.by_a_die(chances)
        ways = [sentence(f"{when}, {ride}") for when, ride in zip(results, rides, strict=True)]
        if sum(chances) < 1:
            rest = "roll as usual" if board.portal_takes_turn else "stay"
            ways.append(f"Otherwise, {rest}.")
        yield " ".join([f"On {place(board, mouth)}: {how}.", *ways])


def _senders(board: Board, at: int) -> list[str]:
    """All that can put a pawn straight on a square."""
    senders = []
    mouths = [mouth for mouth, own in board.portals.items() if any(p.to == at for p in own)]
    if mouths:
        senders.append(f"from square {_places(board, sorted(mouths), 'or')}")
    if any(card.go_to == at for deck in board.decks.values() for _, card in deck.shares):
        senders.append("by a card that says to go straight here")
    if board.turn.penalty and board.turn.penalty.go_to == at:
        rolls = any_of(board.turn.again_on)
        senders.append(f"for {counted(board.turn.penalty_after, 'roll')} of {rolls} in a row")
    return senders


def _hold(board: Board, at: int, hold: Hold) -> Iterator[str]:
    if not hold.only_if_sent:
        yield "you are held"
    elif senders := _senders(board, at):
        yield f"you are held if you are sent here {', or '.join(senders)}"
        yield "otherwise you are just visiting"
    else:
        yield "you are just visiting"
        yield "nothing in this game sends a pawn here to be held"
    if hold.until_replaced:
        yield "while held, take no turns until another pawn is held here in your place"
        yield "if every pawn in play is held like this, the game is over, and nobody wins"
        return
    ways = []
    if hold.leave_on:
        ways.append(f"when you roll {any_of(hold.leave_on)}")
    if hold.tries:
        fine = f", for which you {paying(hold.fine)}" if hold.fine else ""
        ways.append(f"at try {hold.tries}{fine}")
    yield "while held, roll once each turn, from your next turn on"
    yield f"you are free {', or else '.join(ways)}"
    yield "move by the roll that frees you"
    if board.turn.again_on:
        yield "that roll earns no other"


def _amounts(money: Sequence[int]) -> str:
    amounts = list(dict.fromkeys(money))
    if len(amounts) == 1:
        return paying(-amounts[0])
    how, results = words.by_a_die([Fraction(money.count(one), len(money)) for one in amounts])
    ways = (f"{when}, {paying(-one)}" for when, one in zip(results, amounts, strict=True))
    return f"{how}: {'; '.join(ways)}"


def _moving_on(square: Square) -> str:
    if square.deck:
        return f"draw a card from {square.deck}"
    if square.move:
        return going(square.move)
    return "move as far again as your roll took you" if square.move_again else ""


def _resting(game: Game, board: Board, at: int, square: Square) -> Iterator[str]:
    if square.money:
        yield _amounts(square.money)
    if square.hole:
        yield f"you fall into the hole, and {words.restart(game)}"
        return
    if square.miss_turns:
        yield f"miss {counted(square.miss_turns, 'turn')}"
    if square.roll_again:
        yield "roll again"
    if square.hold:
        yield from _hold(board, at, square.hold)


def _leaving(board: Board, at: int, square: Square) -> Iterator[str]:
    if square.die:
        yield f"from here, in place of the usual die, {words.rolling(square.die)}"
    if square.jumps:
        way = "forward to" if board.ring else "to"
        jumps = (
            f"a roll of {any_of(results)} takes you {way} {place(board, to)}"
            for results, to in square.jumps.items()
        )
        entering = ", if it is a roll that lets you enter" if board.turn.enter_on and not at else ""
        yield f"from here, {', or else '.join(jumps)}{entering}"
    if square.next:
        choice = ", as you choose after rolling" if len(square.next) > 1 else ""
        yield f"a step forward from here leads to {_places(board, square.next, 'or')}{choice}"


def _square(game: Game, board: Board, at: int, square: Square) -> str:
    """Empty if it does nothing."""
    orders = [f"{order}." for order in _resting(game, board, at, square)]
    if square.effect:
        orders.append(order_to_follow(board.effects[square.effect]))
    if moving_on := _moving_on(square):
        if orders:
            orders[0] = f"only if that leaves you here: {orders[0]}"
        orders.insert(0, f"{moving_on}.")
    orders += (f"{order}." for order in _leaving(board, at, square))
    return " ".join([*orders[:1], *map(capital, orders[1:])])


def special_squares(game: Game, board: Board) -> Iterator[str]:
    alike: dict[tuple[str, str], list[int]] = {}
    only_named: dict[str, list[int]] = {}
    for at, square in board.special.items():
        if orders := _square(game, board, at, square):
            alike.setdefault((square.name, orders), []).append(at)
        elif square.name and at not in board.portals:
            only_named.setdefault(square.name, []).append(at)
    for (name, orders), where in alike.items():
        start = f"On {squares(where, 'or')}" if any(where) else "Off the board"
        yield f"{start} ({name}): {orders}" if name else f"{start}: {orders}"
    if any(square.move_again for square in board.special.values()):
        bounce = ", or back if it bounced off the finish" if board.overshoot == "bounce" else ""
        yield (
            f"To move as far again, count the squares of this move's roll once more, the way that "
            f"it went{bounce}. Whatever else moved you since the roll doesn't count. If no roll "
            "moved you, stay."
        )
    if any(square.next for square in board.special.values()):
        yield "A step back goes to the lowest square that leads to yours."
        yield "When you are told which square to go to, go there whichever way it lies on."
    if only_named:
        names = all_of(f"{name} ({squares(where)})" for name, where in only_named.items())
        yield f"Other squares with names: {names}."
    for name, members in board.groups.items():
        yield f"The squares of {name} are {squares(members)}."


def _advance(board: Board, stops: Sequence[int]) -> str:
    nearest = "the next of squares" if len(stops) > 1 else "square"
    order = f"go forward to {nearest} {_places(board, stops, 'and')}"
    if board.ring or max(stops) == board.squares:
        return order
    return f"{order} (from square {max(stops)} on, {with_none_ahead(board)})"


def card_orders(board: Board, card: Card) -> str:
    """All that it says before its effect."""
    orders = []
    if card.go_to:
        orders.append(f"go straight to square {place(board, card.go_to)}")
    elif card.go_to == 0:
        orders.append("go back to the start, off the board")
    if card.advance_to:
        orders.append(_advance(board, card.advance_to))
    if card.move:
        orders.append(going(card.move))
    if card.pay != card.collect:
        orders.append(paying(card.pay - card.collect))
    if card.miss_turns:
        orders.append(f"miss {counted(card.miss_turns, 'turn')}")
    if card.roll_again:
        orders.append("roll again")
    return all_of(orders)


def card_words(board: Board, card: Card) -> str:
    """It ends in a full stop only if it has an effect."""
    orders = card_orders(board, card)
    if not card.effect:
        return orders or "nothing happens"
    effect = order_to_follow(board.effects[card.effect])
    return f"{orders}. {effect}" if orders else effect


def cards_of(board: Board) -> Mapping[str, Sequence[tuple[int, Card]]]:
    """By deck, with their counts."""
    return {name: [one for one in deck.with_blanks if one[0]] for name, deck in board.decks.items()}


def decks(board: Board) -> Iterator[str | Line]:
    if board.decks:
        yield "Do all that a card says, even if it moves you. Then shuffle it back into its deck."
    for name, cards in cards_of(board).items():
        yield f"The deck {name} has {counted(sum(count for count, _ in cards), 'card')}:"
        for count, card in cards:
            title = f"{card.name}: " if card.name else ""
            yield Line(f"{count} \u00d7 {title}{card_words(board, card)}", 1)
