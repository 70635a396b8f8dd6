"""The `autotune` command. Heavy libraries are imported inside the commands that use them."""

import atexit
import errno
import gc
import logging
import os
import sys
import traceback
from typing import Annotated

import typer

from autotune.cli import compare, examples, games, playtests, printing, studies, studio, sweep
from autotune.cli.terminal import say, warn
from autotune.core.errors import InputError, MachineFault
from autotune.core.estimate import NoValue

_OUR_FAULT, _READER_LEFT = 3, 141  # the second is what a shell gives for a broken pipe
_ADVICE: dict[int | None, str] = {
    errno.ENOSPC: "Free some space, or choose another place.",
    errno.EACCES: "Close any program that has it open, or choose a place that can be written.",
}
app = typer.Typer(
    help="Balance a dice game: write the goals in a file, and get versions that meet them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    studio.studio,
    examples.init,
    studies.run,
    games.analyze,
    printing.draw,
    printing.print_kit,
    games.explain,
    compare.compare,
    games.simulate,
    playtests.playtests,
    sweep.sweep,
    games.table,
    printing.export,
    studies.report,
    studies.dashboard,
):
    app.command(command.__name__.partition("_")[0])(command)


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
    logger.handlers = [_Notices()]
    logger.level = logging.INFO
    logger.propagate = False
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads slow the start-up
    # Imports make many objects that live to the end. Looking through them for garbage is wasted.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # what goes to a file is UTF-8, whatever the locale
            stream.reconfigure(
                errors="backslashreplace", encoding=None if stream.isatty() else "utf-8"
            )
    sys.exit(_status_of(arguments))


def _status_of(arguments: list[str] | None) -> int | str | None:
    """Status 1 means only that a goal is not met, though Python and click use it for any fault."""
    try:
        try:
            app(arguments, prog_name="autotune")
        finally:
            sys.stdout.flush()
    except (SystemExit, BrokenPipeError) as end:
        if isinstance(end, SystemExit) and not isinstance(end.__context__, BrokenPipeError):
            return end.code
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _READER_LEFT
    except (InputError, MachineFault) as error:
        warn(str(error))
    except NoValue as why:
        warn(f"The answer {why}")
    except OSError as error:
        warn(f"{error.filename or 'A file'}: can't be written: {error.strerror}.")
        advice = _ADVICE.get(error.errno, "Choose a place that can be written.")
        warn(f"{advice} Finished trials are kept.")
    except MemoryError:
        warn("The machine ran out of memory. Finished trials are kept.")
    except Exception:
        warn(f"{traceback.format_exc()}This is a fault in autotune itself.")
        return _OUR_FAULT
    return 2
