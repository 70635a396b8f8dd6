"""The `init` command, and the examples that it can start from."""

from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Option

from autotune.cli.terminal import command, say, say_table, warn
from autotune.core.errors import MISSPELT, InputError, nearest, suggest
from autotune.core.files import parse_toml, read_text, write_whole

_FIRST = "goal"


class Example(NamedTuple):
    files: list[str]  # under configs/: a goal and its game, or a game alone
    about: str


def _home() -> Path:
    """A wheel carries the examples inside the package, and a checkout has them in configs/."""
    package = Path(__file__).parent.parent
    return package / "starter" if (package / "starter").exists() else package.parent / "configs"


def examples() -> dict[str, Example]:
    """A goal takes the place of the game that has its name."""
    found = {}
    for path in [*sorted(_home().glob("games/*.toml")), *sorted(_home().glob("*.toml"))]:
        document = parse_toml(text := read_text(path), path)
        comment = " ".join(
            line[2:] for line in text.partition("\n\n")[0].splitlines() if line.startswith("# ")
        )
        about = comment.partition(". ")[0].rstrip(".") or document.get("name", "")
        if "model" not in document:
            game = [document["game"]] if "game" in document else []
            found[path.stem] = Example([path.relative_to(_home()).as_posix(), *game], about)
    return dict(sorted(found.items()))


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
        folder, name = Path(name), None
    files = known[name or _FIRST].files
    targets = {(folder or Path()) / "configs" / file: read_text(_home() / file) for file in files}
    for number, (target, text) in enumerate(targets.items()):
        # Two goals may share one game.
        if target.exists() and not (number and name and read_text(target) == text):
            raise InputError(
                target, "", "this file exists already.", "Move it, or give another folder."
            )
    for target, text in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, text)
        say(f"Wrote {target}")
    say("", "Next:", command("run" if files[1:] else "analyze", next(iter(targets))))
