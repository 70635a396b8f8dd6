"""A board or a flowchart as plain data, for a game engine: every formula and default worked out."""

from dataclasses import asdict
from fractions import Fraction

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.games.board import PLAIN, Board, Square
from autotune.games.cells import cells_of
from autotune.games.dice import Die
from autotune.games.game import Game
from autotune.games.graph import GraphGame
from autotune.report.rulebook.board import safe_squares
from autotune.report.rulebook.book import rulebook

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


def _graph(game: GraphGame) -> Document:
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


def for_an_engine(game: Game) -> Document:
    if not game.has_pawns:
        raise InputError(game.file, "--to", "a game of rules has no squares.", "Try --to prism.")
    purse = game.purse
    own = _board(game.board, game.places.numbers.start) if game.board else {}
    return {
        "autotune_export_format": FORMAT,
        "name": game.name,
        "players": game.players.count if game.players else 1,
        "money": purse
        and {key: getattr(purse, key) for key in ("start", "on_bankrupt", "win_at")}
        | {"broke_at_zero": bool(purse.reserve)},
        **(_graph(game) if isinstance(game, GraphGame) else own),
        "rules": {title: [line.text for line in lines] for title, lines in rulebook(game)},
    }
