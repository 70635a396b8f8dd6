"""The `autotune` command. Heavy libraries are imported inside the commands that use them."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated

import typer

from autotune.cli import games, studies, sweep
from autotune.cli.terminal import say, warn
from autotune.core.errors import InputError
from autotune.core.estimate import NoValue

app = typer.Typer(
    help="Balance a dice game: write the goals in a file, and get boards that meet them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    studies.init,
    studies.run,
    games.analyze,
    games.draw,
    games.explain,
    games.compare,
    games.simulate,
    sweep.sweep,
    games.table,
    games.export,
    studies.report,
    studies.dashboard,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"autotune {version('game-autotune')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def main(arguments: list[str] | None = None) -> None:
    logger = logging.getLogger("autotune")
    logger.handlers, logger.level, logger.propagate = [_Notices()], logging.INFO, False
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads slow the start-up
    # Imports make many objects that live to the end. Looking through them for garbage is wasted.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="autotune")
    except InputError as error:
        warn(str(error))
    except NoValue as why:
        warn(f"The answer {why}")
    except OSError as error:
        warn(f"{error.filename or 'A file'}: can't be written: {error.strerror}.")
        warn("Free some space, or choose a place that can be written. Finished trials are kept.")
    sys.exit(2)
