"""The rules that a picture can't show, in words, for those who print it and play."""

from collections.abc import Iterator

from autotune.core.section import Section
from autotune.core.words import counted, listed, runs
from autotune.formats.dice import read_die
from autotune.games.board import Board, Square
from autotune.games.board_game import BoardGame
from autotune.games.dice import Die
from autotune.games.game import Game

_MOST = 30  # of each kind of line
_BROKE = {
    "out": "{}, you are out.",
    "restart": "{}, start again.",
    "pay_what_you_can": "Pay only what you can.",
}
_MEETS = {
    "send_back": "that one goes back to the start",
    "swap": "that one goes to where your move began",
    "block": "go back to where your move began",
}


def _die(die: Die) -> str:
    if die.roll:
        return die.roll
    if die.notation:
        count, sides, bonus = die.notation
        return f"{count if count > 1 else ''}d{sides}{f'{bonus:+}' if bonus else ''}"
    return listed(f"{result.label} ({result.chance})" for result in die.results if result.chance)


def _any_of(results: frozenset[str]) -> str:
    return " or ".join(sorted(results, key=lambda result: (len(result), result)))


def _money(game: Game) -> Iterator[str]:
    if (purse := game.purse) and purse.start is not None:
        win = f" Win with {purse.win_at}." if purse.win_at else ""
        broke = _BROKE[purse.on_bankrupt].format("At 0 or below" if purse.reserve else "Below 0")
        yield f"Start with {purse.start}. {broke}{win}"


def _costs(board: Board) -> Iterator[str]:
    if any(board.square_cost):
        yield "A roll from a square costs the amount in its top right corner."
    for results, cost in list(board.roll_cost.values())[:_MOST]:
        yield f"Rolling {_any_of(results)} costs {cost} more."
    if edges := [f"{a} to {b} costs {cost}" for (a, b), cost in board.edge_cost.items()]:
        yield f"Instead, the roll from {listed(edges, _MOST)}."
    if board.pass_start:
        yield f"Collect {board.pass_start} for passing the start."


def _turn(board: Board) -> Iterator[str]:
    turn = board.turn
    if turn.pick_one_of > 1:
        yield f"Roll {turn.pick_one_of} times, and move by the result that you prefer."
    if turn.enter_on:
        where = f", at square {turn.enter_at}" if turn.enter_at else ""
        yield f"Enter the board on {_any_of(turn.enter_on)}{where}."
    if turn.again_on:
        yield f"Roll again on {_any_of(turn.again_on)}."
    if turn.penalty:
        yield f"With {turn.penalty_after} of those in a row: {turn.penalty.words}."


def _square(square: Square) -> Iterator[str]:
    if square.die:
        yield f"roll {_die(square.die)}"
    if len(set(square.money)) > 1:
        yield f"draw one of {listed((f'{amount:+}' for amount in square.money), _MOST)}"
    for results, to in square.jumps.items():
        yield f"{_any_of(results)} leads to {to}"
    if square.next:
        yield f"a step forward leads to {' or, as you choose, '.join(map(str, square.next))}"
    if square.hold and square.hold.until_replaced:
        when = "if sent there, " * square.hold.only_if_sent
        yield f"{when}stay until another pawn takes your place"
    elif hold := square.hold:
        ways = [f"on {_any_of(hold.leave_on)}"] if hold.leave_on else []
        ways += [f"at try {hold.tries}"] if hold.tries else []
        fine = f", paying {hold.fine}" if hold.fine else ""
        yield f"{'if sent there, ' * hold.only_if_sent}leave only {' or '.join(ways)}{fine}"


def _squares(board: Board) -> Iterator[str]:
    alike: dict[str, list[int]] = {}
    for at, square in board.special.items():
        if words := "; ".join(_square(square)):
            alike.setdefault(words, []).append(at)
    for words, squares in list(alike.items())[:_MOST]:
        yield f"On {listed(runs(squares), _MOST) if any(squares) else 'the start'}: {words}."
    if len(alike) > _MOST:
        yield "More squares have rules of their own, in the game's file."
    for name, deck in board.decks.items():
        cards = (f"{card.words} ({share})" for share, card in deck.shares)
        yield f"Cards of {name}: {listed(cards, _MOST)}."


def board_legend(game: BoardGame) -> Iterator[str]:
    board = game.board
    ends = {
        "finish": "A roll past the end finishes.",
        "stay": "A roll past the end is lost.",
        "bounce": "A roll past the end bounces back.",
        "wrap": f"You have {counted(board.rolls, 'roll')}."
        if board.rolls
        else f"The race is {counted(board.laps, 'lap')}."
        if board.laps
        else "It is a ring.",
    }
    yield f"Die: {_die(board.die)}. {ends[board.overshoot]}"
    yield from (*_turn(board), *_money(game), *_costs(board))
    if board.portals:
        turn = " A ride takes a move." if board.portal_takes_turn else ""
        yield f"Portals lead from a filled letter to its open twin: solid up, dashed down.{turn}"
    if any(portal.optional for portals in board.portals.values() for portal in portals):
        yield 'Where a portal says "may", you can stay on its square, and pay nothing.'
    if board.meet:
        safe = "the start" if list(board.safe) == [board.start] else listed(runs(board.safe), _MOST)
        yield (
            f"If your move ends on another pawn, {_MEETS[board.meet]}."
            + f" Not on {safe}." * bool(safe)
        )
    yield from _squares(board)


def chart_legend(game: Game) -> Iterator[str]:
    """For a flowchart or a flower. A matrix has no die."""
    chart = Section(game.document.get("flowchart") or game.document.get("flower") or {}, "")
    nodes = chart.table("nodes")
    tables = {"": chart} | {f" at {name}": nodes.table(name) for name in nodes}
    dice = [f"{_die(read_die(t, []))}{where}" for where, t in tables.items() if "die" in t]
    if dice:
        yield f"Die: {listed(dice, _MOST)}."
    yield from _money(game)
