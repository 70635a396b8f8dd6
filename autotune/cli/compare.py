"""The command that sets two games side by side."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import autotune
from autotune.cli.arguments import Metrics
from autotune.cli.output import write_output
from autotune.cli.terminal import say, say_frame, say_notes, say_warnings, warn
from autotune.cli.waiting import showing_activity
from autotune.core import optional
from autotune.core.errors import InputError

_PDF = ".pdf"
_WEB_PAGES = (".html", ".htm")


def _check_report(report: Path | None, paper: str | None) -> None:
    """Before the games are solved, which may take minutes."""
    ending = report.suffix.lower() if report else ""
    if paper and ending != _PDF:
        raise InputError("", "--paper", "this is for a PDF.", "Write --report page.pdf.")
    if not report:
        return
    if ending not in (_PDF, *_WEB_PAGES):
        fix = f"Write {report.stem or 'page'}.html or {report.stem or 'page'}.pdf."
        raise InputError(report, "--report", "the page is a web page or a PDF.", fix)
    if not report.parent.is_dir():
        fix = "Make it first, or give another name."
        raise InputError(report, "--report", f"there is no folder {report.parent}.", fix)
    if ending == _PDF:
        optional.typst()
        _size_of(paper)


def _size_of(paper: str | None) -> tuple[float, float]:
    from autotune.report.kit.setting import paper_size

    return paper_size(paper or "a4")


def _write_report(
    report: Path,
    before: "autotune.Game",
    after: "autotune.Game",
    metrics: list[str],
    paper: str | None,
) -> None:
    from autotune.formats.table_sheets.linking import files_of
    from autotune.report.compare_page.content import content_of
    from autotune.report.compare_page.setting import as_html, as_pdf

    with showing_activity():
        content = content_of(before, after, metrics)
    is_pdf = report.suffix.lower() == _PDF
    page = as_pdf(content, _size_of(paper), warn) if is_pdf else as_html(content)
    write_output(report, page, *files_of(before), *files_of(after))


def compare(
    first: Annotated[Path, Argument(metavar="A")],
    second: Annotated[Path, Argument(metavar="B")],
    metric: Metrics = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write one page for a publisher: .html or .pdf.")
    ] = None,
    paper: Annotated[str | None, Option(metavar="a4|letter", help="The size of that PDF.")] = None,
) -> None:
    """Set two games side by side: A as it was, and B as it is now."""
    from autotune.formats.changes import table_changes
    from autotune.report.compare import compare

    _check_report(report, paper)
    with showing_activity():
        a = autotune.load_game(first)
        b = autotune.load_game(second)
        settings, figures, notes, warnings = compare(a, b, metric)
    notes = say_warnings(warnings, notes)
    say(f"A: {first}", f"B: {second}")
    if changes := table_changes(a.document, b.document):
        say("", *changes)
    if len(settings):
        say("")
        say_frame(settings)
    elif not changes:
        say("", "The two files say the same.")
    say("")
    say_frame(figures)
    say_notes(notes)
    if report:
        _write_report(report, a, b, metric or [], paper)
