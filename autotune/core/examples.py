"""The examples that a designer can start from."""

import re
from pathlib import Path
from typing import NamedTuple

from autotune.core.files import parse_toml, read_text

FIRST = "goal"


class Example(NamedTuple):
    files: list[str]  # under configs/: a goal and its game, or a game alone
    about: str

    @property
    def sheets(self) -> list[str]:
        """Under configs/ too: the spreadsheets that its game's tables lie in."""
        game = self.files[-1]
        tables = parse_toml(read_text(home() / game), game).get("tables", {})
        names = (table.partition("#")[0] for table in tables.values() if isinstance(table, str))
        return [(Path(game).parent / name).as_posix() for name in dict.fromkeys(names)]

    @property
    def playtests(self) -> list[str]:
        """Under configs/ too: a sheet of simulated playtests, if its game has one."""
        sheet = f"playtests/{Path(self.files[-1]).stem}.csv"
        return [sheet] if (home() / sheet).exists() else []


def shipped(in_a_wheel: str, in_a_checkout: str) -> Path:
    """A folder that a wheel carries inside the package, and that a checkout has beside it."""
    package = Path(__file__).parent.parent
    inside = package / in_a_wheel
    return inside if inside.exists() else package.parent / in_a_checkout


def home() -> Path:
    return shipped(in_a_wheel="starter", in_a_checkout="configs")


def examples() -> dict[str, Example]:
    """A goal takes the place of the game that has its name."""
    found = {}
    for path in [*sorted(home().glob("games/*.toml")), *sorted(home().glob("*.toml"))]:
        document = parse_toml(text := read_text(path), path)
        comment = " ".join(
            line[2:] for line in text.partition("\n\n")[0].splitlines() if line.startswith("# ")
        )
        about = re.split(r"(?<=\?) |\. ", comment)[0].rstrip(".") or document.get("name", "")
        if "model" not in document:
            game = [document["game"]] if "game" in document else []
            found[path.stem] = Example([path.relative_to(home()).as_posix(), *game], about)
    return dict(sorted(found.items()))
