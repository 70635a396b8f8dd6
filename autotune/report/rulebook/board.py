"""A board's rules: the aim, a turn, money and meetings. `pieces.py` has what lies on the squares.

`tests/report/test_rulebook.py` fails for a field that changes no word, and
`tests/report/test_kit_rules.py` holds each sentence against play.
"""

from collections.abc import Iterator

from autotune.core.words import counted
from autotune.games.board import THEMES, Board, Card, Square
from autotune.games.dice import DieResult
from autotune.games.game import Game
from autotune.report.rulebook import effects, pieces, words
from autotune.report.rulebook.pieces import card_words, place
from autotune.report.rulebook.words import Chapter, all_of, any_of, paying, sentence, squares

_MEETS = {
    "send_back": "that one goes back to the start",
    "swap": "that one goes to where your move began",
    "block": "go back to where your move began, and neither square does anything",
}
_OVERSHOOTS = {
    "finish": "You don't need the exact roll to finish.",
    "stay": "You need the exact roll to finish. If you roll more, stay where you are.",
    "bounce": "You need the exact roll to finish. If you roll more, count the rest backward.",
    "wrap": "The track is a ring: after square {} comes square 1.",
}


def _results(board: Board) -> list[DieResult]:
    dice = [board.die, *(square.die for square in board.special.values() if square.die)]
    return [result for die in dice for result in die.results]


def _orders(board: Board) -> list[Card]:
    """Every card, and the penalty."""
    cards = [card for deck in board.decks.values() for _, card in deck.shares]
    return [*cards, board.turn.penalty] if board.turn.penalty else cards


def _pushes(board: Board) -> list[int]:
    """The steps that squares and cards make a pawn take."""
    steps = [one.move for one in _orders(board)] + [one.move for one in board.special.values()]
    return [step for step in (*steps, *effects.pushes(board)) if step]


def _has_geese(board: Board) -> bool:
    return any(square.move_again for square in board.special.values())


def _can_go_back(board: Board) -> bool:
    steps = [result.value for result in _results(board)] + _pushes(board)
    return min(steps) < 0


def _line(board: Board) -> str:
    """Where a ring's laps begin and end."""
    return f"square {place(board, max(board.start, 1))}"


def _shortcuts(board: Board) -> str:
    """The ways to a square that pass no other, as the subject of a sentence. Empty for none."""
    ways = []
    if board.portals:
        ways.append(THEMES[board.theme].a_ride)
    if any(card.go_to for card in _orders(board)):
        ways.append("an order to go straight to a square")
    return ", or ".join(ways) + ("," if len(ways) > 1 else "")


def _laps(board: Board) -> Iterator[str]:
    yield f"The first to go {counted(board.laps, 'lap')} of the {board.squares} squares wins."
    entering = "" if board.start else ", but not on entering the board"
    yield (
        f"You complete a lap by going forward past or onto {_line(board)}{entering}. "
        "The last lap ends there at once, and no square does anything."
    )
    if _can_go_back(board):
        yield f"Going back past {_line(board)} undoes a lap. On your first lap, stop there."
    if shortcuts := _shortcuts(board):
        yield sentence(f"{shortcuts} never completes or undoes a lap")


def _aim(game: Game, board: Board) -> Iterator[str]:
    yield from words.seats(game)
    start = "off the board, before square 1"
    if board.start:
        start = f"on square {place(board, board.start)}"
    yield f"Each pawn starts {start}."
    if board.start in {at for _, at in board.pieces}:
        yield "That square does nothing to a pawn that starts there, or begins again there."
    if not board.ring:
        yield f"The first to reach square {place(board, board.squares)} wins."
    elif board.laps:
        yield from _laps(board)
    elif board.rolls:
        rides = ""
        if board.portals and board.portal_takes_turn:
            rides = f" {sentence(f'{THEMES[board.theme].a_ride} counts as a roll')}"
        yield f"Your game is over after {counted(board.rolls, 'roll')}.{rides}"
    elif not (game.purse and game.purse.win_at):
        yield "There is no finish. Play for as long as you like."
    has_holes = any(square.hole for square in board.special.values())
    yield from words.survivors(game, has_holes or effects.any_calls(board, "lose"))
    yield from effects.counters(game, board)
    yield from words.aim(game)


def _colours(board: Board, colours: list[DieResult]) -> Iterator[str]:
    further = "".join(
        f" With x{count}, count {count} squares of that colour."
        for count in sorted({result.value for result in colours} - {1})
    )
    yield f"A colour takes you forward to the next square of that colour.{further}"
    if not board.ring:
        yield f"If the track ends before that, {pieces.with_none_ahead(board)}."


def _rolling(board: Board) -> Iterator[str]:
    turn = board.turn
    results = _results(board)
    colours = [result for result in results if result.colour]
    how = "move" if colours else "move that many squares"
    yield sentence(f"{words.rolling(board.die)}, and {how}")
    if turn.pick_one_of > 1:
        yield f"Roll {turn.pick_one_of} times, and use only the result that you prefer."
    if colours:
        yield from _colours(board, colours)
    if 0 < len(colours) < len(results):
        yield "A number moves you that many squares."
    if any(result.value < 0 for result in results):
        yield "A result below 0 moves you back."
    if _can_go_back(board) and not board.ring:
        yield "Going back, never go past square 1: stop there."
    if turn.enter_on:
        how = "Move by that roll"
        if turn.enter_at:
            how = f"With that roll, land on square {place(board, turn.enter_at)}"
        yield f"To enter the board you must roll {any_of(turn.enter_on)}. {how}."
    yield _OVERSHOOTS[board.overshoot].format(board.squares)
    is_pushed_on = _has_geese(board) or any(step > 0 for step in _pushes(board))
    if is_pushed_on and board.overshoot in ("stay", "bounce"):
        yield "The same holds when a square or a card gives you a number of squares to go."


def _landing(board: Board) -> Iterator[str]:
    if not board.pieces:
        return
    but = " An effect that moves you is different: see Effects." if effects.any_moves(board) else ""
    yield (
        "Do what the square that you land on says. If it moves you, leave out the rest of what it "
        f"says, and do what the square where you arrive says.{but}"
    )
    still = " You still pay for the roll." if _rolls_cost(board) else ""
    yield f"If your roll leaves you where you were, that square does nothing.{still}"
    shares_a_square = any(at in board.portals for at, one in board.special.items() if one.pieces)
    if shares_a_square and not board.portal_takes_turn:
        yield sentence(f"{THEMES[board.theme].a_ride} comes before anything else on its square")


def _rolling_again(board: Board) -> Iterator[str]:
    turn = board.turn
    others: list[Square | Card] = [*board.special.values(), *_orders(board)]
    obstacles = []
    if any(one.miss_turns for one in others) or effects.any_calls(board, "miss_turns"):
        obstacles.append("must miss a turn")
    if any(square.hold for square in board.special.values()):
        obstacles.append("are held")
    unless = f", unless you {all_of(obstacles, 'or')}" if obstacles else ""
    if turn.again_on:
        yield f"If you rolled {any_of(turn.again_on)}, roll again{unless}."
    if any(one.roll_again for one in others) or effects.any_calls(board, "roll_again"):
        yield f"However often a move tells you to roll again, you get one more roll{unless}."
    if turn.penalty:
        row = f"{turn.penalty_after} such rolls in a row, don't move by the last"
        if turn.penalty_after == 1:
            row = "such a roll, don't move by it"
        name = f" ({turn.penalty.name})" if turn.penalty.name else ""
        still = ", but you still pay for it" if _rolls_cost(board) else ""
        yield (
            f"With {row}. Instead{name}: {words.with_a_stop(card_words(board, turn.penalty))} "
            f"That roll earns no other{still}. Each turn begins a new row."
        )


def _turn(board: Board) -> Iterator[str]:
    yield from _rolling(board)
    yield from _landing(board)
    yield from _rolling_again(board)


def safe_squares(board: Board) -> set[int]:
    """Where pawns don't meet. One that is held until another replaces it is never displaced."""
    wells = (at for at, one in board.special.items() if one.hold and one.hold.until_replaced)
    return {*board.safe, *wells}


def _meeting(game: Game, board: Board) -> Iterator[str]:
    if not board.meet:
        return
    yield f"If your move ends on another pawn, {_MEETS[board.meet]}."
    if board.meet == "block":
        if game.purse:
            yield "All that you paid or collected on the way there, or for a card, still counts."
        yield "You miss no turns for that move. If you earned another roll on the way, take it."
    else:
        yield (
            "The square where that pawn is put does nothing to it. It misses no more turns, and is "
            "no longer held."
        )
        if game.purse:
            yield "Its player keeps their money. If you go broke with the move, no pawn is moved."
        if board.laps and board.meet == "swap":
            yield "If your move completed a lap, that pawn loses one. If it undid one, it gains it."
        elif board.laps:
            yield "That pawn loses all of its laps."
    havens = []
    if not board.ring:
        havens.append("on the finish")
    if any(square.hole for square in board.special.values()):
        havens.append("in a hole")
    if 0 in board.safe:
        havens.append("off the board")
    if safe := safe_squares(board) - {0}:
        havens.append(f"on square {squares(safe, 'or')}")
    havens.append("when your roll leaves you where you were")
    yield f"None of this happens {all_of(havens, 'or')}."


def _rolls_cost(board: Board) -> bool:
    return any(board.square_cost) or bool(board.roll_cost)


def costs_by_square(board: Board) -> dict[int, int]:
    """Of a roll from each square. Nobody rolls from the finish."""
    costs = board.square_cost[1:] if board.ring else board.square_cost[1:-1]
    return dict(enumerate(costs, 1))


def _money(game: Game, board: Board) -> Iterator[str]:
    yield from words.purse(game)
    alike: dict[int, list[int]] = {}
    for at, cost in costs_by_square(board).items():
        alike.setdefault(cost, []).append(at)
    for cost, where in alike.items():
        start = f"square {squares(where, 'or')}" if len(alike) > 1 else "any square"
        if cost:
            yield f"Each time that you roll while on {start}, {paying(cost)}."
    if len(alike) > 1:
        yield "On the board, that amount is the small grey figure in the corner of each square."
    also = "also " if any(alike) or len(board.roll_cost) > 1 else ""
    for results, cost in board.roll_cost.values():
        yield f"If you roll {any_of(results)}, {also}{paying(cost)}."
    if _rolls_cost(board) and not board.pieces:
        yield "You pay for a roll even if it leaves you where you were."
    instead = " in place of the roll's usual cost" if _rolls_cost(board) else ""
    for (at, to), cost in board.edge_cost.items():
        start = f"square {at}" if at else "off the board"
        way = "that leaves you there" if at == to else f"that lands on square {to}"
        yield f"For a roll from {start} {way}, {paying(cost)}{instead}."
    if board.pass_start:
        entering = "" if board.start else " Entering the board doesn't count."
        salary = paying(-board.pass_start)
        yield f"Whenever you go forward past or onto {_line(board)}, {salary}.{entering}"
        if shortcuts := _shortcuts(board):
            yield sentence(f"{shortcuts} never counts for that")


def of_a_board(game: Game, board: Board) -> list[Chapter]:
    return words.chapters(
        {
            "The game": _aim(game, board),
            "Your turn": _turn(board),
            "Pawns that meet": _meeting(game, board),
            "Money": _money(game, board),
            THEMES[board.theme].title: pieces.portals(board),
            "Special squares": pieces.special_squares(game, board),
            "Cards": pieces.decks(board),
            "Effects": effects.chapter(game, board),
        }
    )
