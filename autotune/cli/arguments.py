"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

GameFile = Annotated[Path, Argument(metavar="GAME", help="A game: TOML, or a spreadsheet.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, at full precision.")]
AsCsv = Annotated[bool, Option("--csv", help="Print the table as CSV.")]
Metrics = Annotated[
    list[str] | None, Option("--metric", metavar="NAME", help="Only this metric; may be repeated.")
]
GoalFile = Annotated[
    Path | None, Option("--goal", metavar="GOAL", help="Check the [goals] of this file.")
]
RunCode = Annotated[bool, Option("--run-code", help="Allow a game's own Python model to run.")]
OutFile = Annotated[
    Path | None,
    Option("--out", metavar="FILE", help="Where to write it. For cards, a folder will do."),
]
