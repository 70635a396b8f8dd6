"""The `studio` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autotune.cli.arguments import RunCode


def studio(
    file: Annotated[
        Path | None, Argument(metavar="[GOAL or GAME]", help="By default, you pick one there.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="By default any free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    run_code: RunCode = False,
) -> None:
    """Work on a game in the browser: move a piece, and the rest re-tunes."""
    import threading
    import webbrowser

    from autotune.studio.server import serve

    def on_ready(address: str) -> None:
        print(f"Open {address} in a browser. Ctrl-C stops it.", flush=True)
        if not no_browser:  # a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve(file, port, run_code, on_ready)
