"""The `init` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autotune.cli.terminal import command, say, say_table, warn
from autotune.core.errors import MISSPELT, InputError, nearest, suggest
from autotune.core.examples import FIRST, examples, home
from autotune.core.files import read_text, write_whole


def init(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="An example; or else the folder.")
    ] = None,
    folder: Annotated[
        Path | None, Argument(metavar="[FOLDER]", help="Where to put configs/.")
    ] = None,
    listing: Annotated[bool, Option("--list", help="Show the examples.")] = False,
) -> None:
    """Write an example to start from: by default, a goal and its board."""
    known = examples()
    if listing:
        rows = [
            (n, "goal and game" if one.files[1:] else "game", one.about) for n, one in known.items()
        ]
        say_table(["name", "files", "about"], rows)
        return
    if name and name not in known:
        if folder:
            raise InputError("", "NAME", f"there is no example {name!r}.", suggest(name, known))
        if not Path(name).is_dir() and (meant := nearest(name, known, MISSPELT)):
            warn(
                f"There is no example {name!r}, so it is taken as a folder. Did you mean `{meant}`?"
            )
        folder = Path(name)
        name = None
    example = known[name or FIRST]
    configs = (folder or Path()) / "configs"
    targets: dict[Path, str | bytes] = {configs / f: read_text(home() / f) for f in example.files}
    sheets = [*example.sheets, *example.playtests]
    targets |= {configs / sheet: (home() / sheet).read_bytes() for sheet in sheets}
    for number, (target, text) in enumerate(targets.items()):
        # Two goals may share one game.
        if target.exists() and not (number and name and _holds(target, text)):
            raise InputError(
                target, "", "this file exists already.", "Move it, or give another folder."
            )
    for target, text in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, text)
        say(f"Wrote {target}")
    say("", "Next:", command("run" if example.files[1:] else "analyze", next(iter(targets))))
    for sheet in example.playtests:
        say(command("playtests", configs / example.files[-1], configs / sheet))


def _holds(path: Path, contents: str | bytes) -> bool:
    return contents == (read_text(path) if isinstance(contents, str) else path.read_bytes())
