"""The folder that the studio was started in. Every path that it uses passes through `inside`."""

import os
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from autotune.core.errors import InputError, suggest
from autotune.core.examples import FIRST, examples, home
from autotune.core.files import Document, parse_toml, read_text, write_whole
from autotune.formats.load import KINDS
from autotune.studio.texts import with_document

OWN = Path(".autotune")  # unsaved work, and the studies of quick re-tunes
_MOST_FILES, _DEEPEST, _LARGEST = 200, 3, 200_000  # that are listed; folders; bytes
_SKIPPED = ("studies", "node_modules", "tests", "benchmarks")


def inside(path: Path | str) -> Path:
    """Relative to the folder, with links followed."""
    here = Path.cwd().resolve()
    with suppress(ValueError, OSError):
        return (here / path).resolve().relative_to(here)
    fix = "Copy it here, or start the studio in a folder that has it."
    raise InputError(path, "", "this lies outside the folder that the studio was started in.", fix)


def own_files() -> list[Document]:
    """The goals and games nearby."""
    found = []
    for folder, folders, names in islice(os.walk("."), _MOST_FILES):
        is_deep = len(Path(folder).parts) >= _DEEPEST
        folders[:] = sorted(f for f in folders if not (is_deep or f[0] == "." or f in _SKIPPED))
        for name in sorted(name for name in names if name.endswith(".toml")):
            with suppress(InputError, OSError):
                path = inside(Path(folder, name))
                document = (
                    parse_toml(read_text(path), path) if path.stat().st_size < _LARGEST else {}
                )
                if "goals" in document or document.keys() & set(KINDS):
                    found.append({"file": path.as_posix(), "is_goal": "goals" in document})
    return found[:_MOST_FILES]


def example_cards() -> list[Document]:
    """The first is the one to begin with, and then come the others that have goals."""
    cards = [
        {"name": name, "about": about, "has_goal": len(files) > 1}
        | {"title": parse_toml(read_text(home() / files[-1]), name).get("name", name)}
        for name, (files, about) in examples().items()
    ]
    return sorted(cards, key=lambda card: (card["name"] != FIRST, not card["has_goal"]))


def example_files(name: str) -> list[Path]:
    if name not in (known := examples()):
        raise InputError("", "", f"there is no example {name!r}.", suggest(name, known))
    return [home() / file for file in known[name].files]


def copy_of_example(name: str) -> Path:
    """In a new folder, so that no two goals share a game. Gives the file to open."""
    *goal, game = example_files(name)
    stem = game.stem if name == FIRST else name
    names = (Path(f"{stem}_{n}" if n > 1 else stem) for n in count(1))
    folder = inside(next(one for one in names if not os.path.lexists(one)))
    folder.mkdir()
    write_whole(opened := folder / f"{folder.name}.toml", read_text(game))
    for path in goal:
        text = read_text(path).replace("configs/goal.toml", f"{folder}/{folder.name}_goal.toml")
        text = with_document(text, parse_toml(text, path) | {"game": opened.name})
        write_whole(opened := folder / f"{folder.name}_goal.toml", text)
    return opened
