"""The commands that make a picture, a kit or an export of a game."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import autotune
from autotune.cli.arguments import GameFile, OutFile
from autotune.cli.endings import EXPORTS, PICTURE, check_ending
from autotune.cli.output import write_output
from autotune.cli.terminal import warn
from autotune.core.errors import InputError, suggest
from autotune.core.files import free_name


def draw(
    game: GameFile,
    out: Annotated[Path | None, Option(metavar="FILE", help="Where to write it.")] = None,
    heat: Annotated[bool, Option("--heat", help="Shade each square by its visits.")] = False,
    no_rules: Annotated[bool, Option("--no-rules", help="Leave out the rules below it.")] = False,
) -> None:
    """Draw a game: as SVG, PNG or PDF into --out; else as SVG into a pipe, or beside the game."""
    from autotune.report.pictures.canvas import notes_of

    check_ending(out, "--out", PICTURE)
    kind = out.suffix.lower() if out else ""
    svg = autotune.draw(autotune.load_game(game), heat=heat, rules=not no_rules)
    for note in notes_of(svg):
        warn(note)
    picture: str | bytes = svg
    if kind in (".png", ".pdf"):
        from autotune.report.kit.pages import converted

        picture = converted(svg, kind == ".png", warn)
    if not out and sys.stdout.isatty():
        out = free_name(game.with_suffix(".svg"))
    write_output(out, picture, game)


def print_kit(
    game: GameFile,
    out: Annotated[Path | None, Option(metavar="FILE", help="By default beside the game.")] = None,
    paper: Annotated[str, Option(metavar="a4|letter", help="The size of a sheet.")] = "a4",
    sheets: Annotated[
        int | None,
        Option(min=1, max=64, help="The most for the board. By default, enough to read it."),
    ] = None,
    no_backs: Annotated[bool, Option("--no-backs", help="Leave out the cards' backs.")] = False,
) -> None:
    """Make a playtest kit as a PDF: the board, the rules, the cards and a playtest sheet."""
    from autotune.report.kit.decks import notes_on_columns
    from autotune.report.kit.pages import kit

    if out and out.suffix.lower() != ".pdf":
        raise InputError(out, "--out", "the kit is a PDF.", f"Write {out.stem}.pdf.")
    loaded = autotune.load_game(game)
    pages = kit(loaded, paper, sheets, warn, has_backs=not no_backs)
    doubts = loaded.notes if loaded.tables else ()  # such as a total that would print as cards
    for note in (*doubts, *notes_on_columns(loaded)):
        warn(note)
    write_output(out or free_name(game.with_suffix(".pdf")), pages, game)


def _export_playtest_sheet(game: Path, out: Path | None) -> None:
    from autotune.report.kit.playtest import blank_csv, blank_xlsx

    out = out or free_name(game.with_name(f"{game.stem}_playtest.xlsx"))
    if out.exists():
        problem = "this exists already, and may have your games in it."
        raise InputError(out, "--out", problem, "Give another name.")
    blank = blank_xlsx if out.suffix.lower() == ".xlsx" else blank_csv
    write_output(out, blank(autotune.load_game(game)), game)


def export(
    game: GameFile,
    to: Annotated[str, Option(metavar="FORMAT", help=f"One of: {', '.join(EXPORTS)}.")],
    out: OutFile = None,
) -> None:
    """Write a game for a spreadsheet, a virtual tabletop, a game engine or another tool."""
    from autotune.formats.table_sheets.linking import files_of
    from autotune.report.export import export, notes_on_export

    if to not in EXPORTS:
        raise InputError(game, "--to", f"there is no format {to!r}.", suggest(to, EXPORTS))
    check_ending(out, "--out", EXPORTS[to])
    if to == "cards":
        from autotune.cli.card_pictures import export_cards

        export_cards(autotune.load_game(game), out)
        return
    if to == "playtest":
        _export_playtest_sheet(game, out)
        return
    if to == "sheet" and out and out.suffix.lower() == ".xlsx":
        to = "xlsx"
    if to == "xlsx":
        out = out or free_name(game.with_suffix(".xlsx"))
    loaded = autotune.load_game(game)
    write_output(out, export(loaded, to), game, *files_of(loaded))
    for note in notes_on_export(loaded, to):
        warn(note)
