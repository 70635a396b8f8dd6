"""The command that sets a playtest sheet beside its game."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import autotune
from autotune.cli.arguments import AsJson, GameFile
from autotune.cli.endings import PAGE, check_ending
from autotune.cli.output import write_output
from autotune.cli.terminal import say, say_json, say_notes, say_table, warn
from autotune.cli.waiting import showing_activity
from autotune.core.errors import InputError

if TYPE_CHECKING:
    from autotune.playtests.review import Review

_EXAMPLE = "as in --fit numbers.luck=0.1:0.9"


def playtests(
    game: GameFile,
    sheet: Annotated[
        Path, Argument(metavar="SHEET", help="A .csv or .xlsx, with a row for each game or turn.")
    ],
    fit: Annotated[
        list[str] | None,
        Option(metavar="PATH=LOW:HIGH", help="Find this value from the sheet; may be repeated."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="GAME", help="Save the game as people really play it.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    json: AsJson = False,
) -> None:
    """Set real games beside the game's file. Exit with 1 if they disagree."""
    from autotune.cli import fitted_game
    from autotune.formats.table_sheets.linking import files_of
    from autotune.playtests.reading.read import read_playtests
    from autotune.playtests.review import review_of
    from autotune.report.playtests.as_json import review_as_json

    check_ending(report, "--report", PAGE)
    ranges = _ranges(fit or [])
    with showing_activity():
        loaded = autotune.load_game(game)
        played = read_playtests(sheet, loaded)
        inputs = [*files_of(loaded), Path(played.file), sheet]
        if out:
            fitted_game.check_place(out, loaded, inputs)
        review = review_of(loaded, played, ranges)
    if json:
        say_json(review_as_json(review))
    else:
        _say_review(review)
    if report:
        from autotune.report.playtests.page import review_page

        with showing_activity():
            page = review_page(review)
        write_output(report, page, *inputs)
    if out:
        for line in fitted_game.save(review, out):
            (warn if json else say)(line)
    raise Exit(0 if review.verdict.agrees else 1)


def _end_of_a_range(text: str, given: str) -> float:
    """An int only if it is written as one, since only those are stepped."""
    from autotune.core.chances import to_fraction

    if (number := to_fraction(text.strip())) is None:
        problem = f"in {given}, {text.strip()!r} is not a number."
        raise InputError("", "--fit", problem, f"Give two numbers, {_EXAMPLE}")
    return int(number) if text.strip().lstrip("+-").isdecimal() else float(number)


def _ranges(given: list[str]) -> dict[str, tuple[float, float]]:
    ranges = {}
    for one in given:
        path, _, ends = one.rpartition("=")
        path = path.strip()
        if not path or ends.count(":") != 1:
            fix = f"Give a value's path, and the least and the most that it may be, {_EXAMPLE}"
            raise InputError("", "--fit", f"{one!r} is not PATH=LOW:HIGH.", fix)
        low, high = (_end_of_a_range(end, one) for end in ends.split(":"))
        if low >= high:
            fix = f"Give the smaller number first, {_EXAMPLE}"
            raise InputError("", "--fit", f"in {one}, there is no range to search.", fix)
        if path in ranges:
            raise InputError("", "--fit", f"{path} is given twice.", "Keep one of them.")
        ranges[path] = (low, high)
    return ranges


def _say_review(review: "Review") -> None:
    from autotune.report.playtests.findings import findings_of, in_short, notes_of

    say(*in_short(review))
    for finding in findings_of(review):
        say("", f"{finding.heading}:", *finding.lines)
        if finding.table:
            say("")
            say_table(finding.table[0], finding.table[1:])
        say_notes(finding.below)
    say_notes(notes_of(review))
