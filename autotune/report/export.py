"""A game in the formats of other tools."""

import json
from collections.abc import Callable
from fractions import Fraction

from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document
from autotune.core.words import figure, printable
from autotune.games.game import Game
from autotune.process.chain import Chain
from autotune.report.for_engines import of_any_pawn
from autotune.report.forms import form_of, rulebook
from autotune.report.prism import exact_chain, prism
from autotune.report.sheet_export import as_csv, as_xlsx
from autotune.report.tables import matrix, to_csv
from autotune.solver.solution import Solution

_OF_ONE_PAWN = ("prism", "csv", "dot")  # the formats
_WITH_COMMENTS = ("prism", "dot")


def _arrows(chain: Chain) -> dict[int, dict[int, Fraction]]:
    arrows: dict[int, dict[int, Fraction]] = {state: {} for state in range(chain.size)}
    for source, target, chance in zip(chain.source, chain.target, chain.chance, strict=True):
        arrows[source][target] = arrows[source].get(target, 0) + chance
    return arrows


def _quoted(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'


def _dot(game: Game) -> str:
    chain = exact_chain(game, game.chain)
    lines = [f"digraph {_quoted(game.name)} {{", "  rankdir=LR;"]
    for state, out in _arrows(chain).items():
        shape = "doublecircle" if chain.ending[state] else "box" if state == chain.start else "oval"
        lines.append(f"  s{state} [label={_quoted(chain.state_name(state))}, shape={shape}];")
        for to, chance in out.items():
            label = str(chance) if chance.denominator < 10_000 else figure(float(chance))
            lines.append(f'  s{state} -> s{to} [label="{label}"];')
    return "\n".join([*lines, "}", ""])


def _check_that_one_pawn_will_do(game: Game) -> None:
    """For the formats that hold one pawn's moves, which would leave such effects out."""
    if game.ties_pawns:
        problem = "this format holds the moves of one pawn, and here the pawns affect each other."
        raise InputError(game.file, "--to", problem, "Try --to json, which has the effects' rules.")


def notes_on_export(game: Game, to: str) -> list[str]:
    if not (to in _OF_ONE_PAWN and game.has_pawns and game.seats > 1):
        return []
    notes = [f"This export holds the moves of one pawn alone, though {game.seats} play."]
    if game.board and game.board.meets:
        notes.append("It leaves out what happens when pawns meet. --to json has those rules.")
    return notes


def for_an_engine(game: Game) -> Document:
    if not game.has_pawns:
        raise InputError(game.file, "--to", "a game of rules has no squares.", "Try --to prism.")
    rules = {title: [line.text for line in lines] for title, lines in rulebook(game)}
    return of_any_pawn(game) | form_of(game).data(game) | {"rules": rules}


def export(game: Game, to: str) -> str | bytes:
    writers: dict[str, Callable[[Game], str | bytes]] = {
        "prism": prism,
        "csv": lambda game: to_csv(matrix(Solution(game.chain))),
        "dot": _dot,
        "json": lambda game: json.dumps(for_an_engine(game), indent=1, ensure_ascii=False) + "\n",
        "sheet": as_csv,
        "xlsx": as_xlsx,
    }
    try:
        if to in _OF_ONE_PAWN:
            _check_that_one_pawn_will_do(game)
        written = writers[to](game)
    except NoValue as why:
        raise InputError(game.file, "", f"the export {why}", "Make the game smaller.") from None
    if isinstance(written, str) and to in _WITH_COMMENTS:
        return "".join(f"// {note}\n" for note in notes_on_export(game, to)) + written
    return written
