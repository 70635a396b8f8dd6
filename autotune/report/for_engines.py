"""A board or a flowchart as plain data, for a game engine: every formula and default worked out."""

from dataclasses import asdict
from fractions import Fraction

from autotune.core.files import Document, Value
from autotune.games.board import PLAIN, Board, Square
from autotune.games.cells import cells_of
from autotune.games.dice import Die
from autotune.games.game import Game
from autotune.games.graph import GraphGame
from autotune.report.rulebook.board import safe_squares
from autotune.report.rulebook.effects import wording
from autotune.rules.book import Given
from autotune.rules.source import Source

FORMAT = 1


def _chance(chance: Fraction) -> Document:
    return {"chance": float(chance), "fraction": str(chance)}


def _die(die: Die) -> list[Document]:
    return [
        {
            "label": r.label,
            "steps": r.value,
            "colour": r.colour or None,
            "answers_to": sorted(r.tags),
        }
        | _chance(r.chance)
        for r in die.by_combination()
        if r.chance
    ]


def _own(square: Square) -> Document:
    return vars(square) | {
        "die": square.die and _die(square.die),
        "hold": square.hold and vars(square.hold) | {"leave_on": sorted(square.hold.leave_on)},
        "jumps": [{"on": sorted(on), "to": to} for on, to in square.jumps.items()],
    }


def _squares(board: Board, first: int) -> list[Document]:
    cells = cells_of(board).tolist()
    groups = {name: set(at) for name, at in board.groups.items()}
    havens = safe_squares(board)
    return [
        {"square": at, "column": cells[at][0], "row": cells[at][1], "cost": board.square_cost[at]}
        | _own(board.special.get(at, PLAIN))
        | {
            "portals": [one._asdict() | _chance(one.chance) for one in board.portals.get(at, ())],
            "groups": [name for name, squares in groups.items() if at in squares],
            "safe": bool(board.meet) and at in havens,
        }
        for at in range(first, board.squares + 1)
    ]


def _board(board: Board, first: int) -> Document:
    turn = board.turn
    keys = ("start", "overshoot", "laps", "rolls", "portal_takes_turn")
    return {key: getattr(board, key) for key in (*keys, "pass_start", "meet", "theme")} | {
        "die": _die(board.die),
        "turn": vars(turn)
        | {"again_on": sorted(turn.again_on), "enter_on": sorted(turn.enter_on)}
        | {"penalty": turn.penalty and asdict(turn.penalty)},
        "roll_costs": [{"on": sorted(on), "cost": cost} for on, cost in board.roll_cost.values()],
        "edge_costs": [{"from": a, "to": b, "cost": c} for (a, b), c in board.edge_cost.items()],
        "decks": {
            name: [{"count": count} | asdict(card) for count, card in deck.with_blanks if count]
            for name, deck in board.decks.items()
        },
        "squares": _squares(board, first),
    }


def _given(value: Given) -> Value:
    """A die stays in its notation, and a formula in the language of the effects' texts."""
    if isinstance(value, list):
        return [_given(one) for one in value]
    if isinstance(value, dict):
        return {label: _given(weight) for label, weight in value.items()}
    if isinstance(value, Source):
        return value.text
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    return value


def _effects(game: Game, board: Board) -> Document:
    """With all that their texts can read."""
    effects = {
        effect.name: {
            "words": "\n".join("  " * depth + text for text, depth in wording(game, effect)),
            "do": "\n".join(effect.do.lines).strip(),
        }
        for effect in board.effects.values()
    }
    return {
        "effects": effects,
        "numbers": _given(dict(game.numbers)),
        "counters": _given(dict(board.counters)),
        "players_counters": _given(dict(board.own_counters)),
    }


def of_a_board(game: Game, board: Board) -> Document:
    return _board(board, game.places.numbers.start) | _effects(game, board)


def of_a_chart(game: GraphGame) -> Document:
    label = game.places.label
    nodes = [
        {
            "node": label(node),
            "ending": game.endings[node].name.lower() if node in game.endings else None,
            "arrows": [
                {"to": label(one.to), "results": one.results, "money": one.money}
                | _chance(one.chance)
                for one in game.arrows.get(node, ())
            ],
        }
        for node in game.places.numbers
    ]
    return {"start": label(game.start), "nodes": nodes}


def of_any_pawn(game: Game) -> Document:
    purse = game.purse
    return {
        "autotune_export_format": FORMAT,
        "name": game.name,
        "players": game.seats,
        "money": purse
        and {key: getattr(purse, key) for key in ("start", "on_bankrupt", "win_at")}
        | {"broke_at_zero": bool(purse.reserve)},
    }
