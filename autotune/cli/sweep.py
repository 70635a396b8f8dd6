"""The `sweep` command."""

import hashlib
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from autotune.cli.arguments import AsCsv, Metrics
from autotune.cli.output import write_output
from autotune.cli.played import GAMES
from autotune.cli.studies import Scheduler
from autotune.cli.terminal import say, say_frame, say_notes, say_table, warn, with_interval
from autotune.cli.waiting import showing_activity
from autotune.core.errors import InputError
from autotune.core.files import names_like
from autotune.core.section import Section

if TYPE_CHECKING:
    from autotune.search.sweep import Sweep


def _write(out: Path, page: str, table: str) -> None:
    """The page records its table, so that the only CSV to be replaced is that one, unedited."""

    def record(csv: bytes) -> str:
        return f"<!-- table {hashlib.sha256(csv).hexdigest()} -->\n"

    before = out.read_text("utf-8", errors="replace") if out.is_file() else ""
    names = names_like(out.with_suffix(".csv"))
    beside = next(
        n for n in names if not n.exists() or (n.is_file() and record(n.read_bytes()) in before)
    )
    write_output(out, page + record(table.encode()))
    write_output(beside, table)


def _how_it_was_learned(grid: "Sweep") -> str:
    from autotune.search.sweep import PRACTICE

    opening = "The figures are sampled, with 95% intervals."
    if grid.learns_afresh:
        return f"{opening} Strong play learned each point afresh."
    return (
        f"{opening} Strong play learned the game as it is, and then practised each point for "
        f"{PRACTICE:.0%} as long. Far from the game's own values it may play less well than "
        "it could, so check the point that you pick with `autotune analyze`."
    )


def sweep(
    file: Annotated[Path, Argument(help="A game; or a goal, with its grid in [vary].")],
    vary: Annotated[
        list[str] | None, Option(metavar="PATH=VALUES", help="Such as money.start=100,200,300.")
    ] = None,
    metric: Metrics = None,
    trend: Annotated[
        str | None, Option(metavar="NAME", help="Print this figure's trends, not the points.")
    ] = None,
    games: Annotated[int, Option(min=32, max=10**9, help="For each point of a model.")] = GAMES,
    seed: Annotated[int, Option(min=0)] = 1,
    jobs: Annotated[int | None, Option(min=1, max=1024, help="Cores. By default all.")] = None,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="By default studies/<name>.sweep.html.")
    ] = None,
    csv: AsCsv = False,
) -> None:
    """Give and plot a game's figures over a grid of its values. This runs a model's code."""
    from rich.console import Console
    from rich.progress import track

    from autotune.core.cores import usable_cores
    from autotune.report.sweep import SweepTable
    from autotune.report.tables import to_csv
    from autotune.search.cluster import Cluster, Cores
    from autotune.search.sweep import Sweep, SweepGames

    if out and (out.suffix != ".html" or not out.parent.is_dir()):
        raise InputError(out, "--out", "this can't be the page.", "Name an .html in a folder.")
    grid = Sweep(file, vary or [], metric or [])
    if trend and grid.wanted:
        grid.wanted.setdefault(trend, "--trend")
    with ExitStack() as held:
        cluster = held.enter_context(closing(Cluster(scheduler))) if scheduler else None
        found = grid.points(SweepGames(games, seed, Cores(jobs or usable_cores(), cluster)))
        if grid.learns:  # which tells of each point as it goes
            held.enter_context(showing_activity())
        else:
            found = iter(track(found, "", grid.size, console=Console(stderr=True), transient=True))
        points = list(found)
    if all(point.fault for point in points):
        raise InputError(file, "vary", f"no point could be played:\n{points[0].fault}", "Mend it.")
    table = SweepTable(points)
    if trend:
        Section({"--trend": trend}, str(file)).choice("--trend", table.figures)
    sampled = grid.has_played or any(one.intervals or one.doubts for _, one, *_ in points)
    each = f"Each point is {games:,} games" if "model" in grid.top else "Some figures are sampled"
    method = f"{each}, with 95% intervals." if sampled else "Solved, not played."
    if grid.learns:
        method = " ".join([*grid.evidence.warnings, _how_it_was_learned(grid)])
        table.notes[:0] = grid.evidence.rest
    if not out:
        out = Path("studies", f"{file.stem}.sweep.html")
        out.parent.mkdir(exist_ok=True)
    _write(out, table.page(file.stem, method), to_csv(table.frame))
    if trend:
        say_frame(table.trends(trend), csv)
    elif csv:
        say_frame(table.frame, csv)
    else:
        values = table.frame[table.parameters].values
        abreast = 2 if sampled else 5  # more figures would not fit a terminal
        for first in range(0, len(table.figures), abreast):
            names = table.figures[first : first + abreast]
            rows = [
                [*own, *(with_interval(one.metrics.get(n), one.intervals.get(n)) for n in names)]
                for own, (_, one, *_) in zip(values, points, strict=True)
            ]
            if first:
                say("")
            say_table([*table.parameters, *names], rows)
    if not csv:
        say("", method)
        say_notes(table.notes[:20])
    elif grid.learns:
        warn(method)
