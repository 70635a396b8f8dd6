"""The folder that the studio was started in. Every path that it uses passes through `inside`."""

import os
import re
import tomllib
from contextlib import suppress
from itertools import count, islice
from pathlib import Path, PureWindowsPath

from autotune.core.errors import InputError
from autotune.core.files import Document, parse_toml, read_text
from autotune.core.section import Section
from autotune.formats.load import KINDS

OWN = Path(".autotune")  # unsaved work, and the studies of quick re-tunes
_MOST_FILES = 200  # that are listed
_DEEPEST = 3  # folders
_LARGEST = 200_000  # bytes of a file that is looked into
_SKIPPED = ("studies", "node_modules", "tests", "benchmarks")
_LONGEST_NAME = 40  # letters of a new folder's, which its files repeat
_KEPT_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def inside(path: Path | str) -> Path:
    """Relative to the folder, with links followed."""
    here = Path.cwd().resolve()
    with suppress(ValueError, OSError):
        return (here / path).resolve().relative_to(here)
    fix = "Copy it here, or start the studio in a folder that has it."
    raise InputError(path, "", "this lies outside the folder that the studio was started in.", fix)


def bare_name(file: str) -> str:
    """Without its folders or its drive, whichever system's they are."""
    return PureWindowsPath(file).name


def outline(text: str) -> set[str]:
    """A file's top keys. If it has a slip: its headings, and the keys above the first."""
    with suppress(ValueError, RecursionError):
        return set(tomllib.loads(text))
    top = re.split(r"(?m)^\[", text)[0]
    return {*re.findall(r"(?m)^\s*(\w+)", top), *re.findall(r"(?m)^\[+(\w+)", text)}


def _listing(path: Path, text: str) -> Document:
    """With a game's name, or a goal's game, if the file can be read."""
    listing: Document = {"file": path.as_posix(), "is_goal": "goals" in outline(text)}
    with suppress(InputError):
        top = Section(parse_toml(text, path), str(path))
        listing["name"] = top.text("name", "")
        listing["game"] = inside(path.parent / top.text("game")).as_posix()
    return listing


def own_files() -> list[Document]:
    """The goals and games nearby."""
    found = []
    for folder, folders, names in islice(os.walk("."), _MOST_FILES):
        is_deep = len(Path(folder).parts) >= _DEEPEST
        folders[:] = sorted(f for f in folders if not (is_deep or f[0] == "." or f in _SKIPPED))
        for name in sorted(name for name in names if name.endswith(".toml")):
            with suppress(InputError, OSError):
                path = inside(Path(folder, name))
                text = read_text(path) if path.stat().st_size < _LARGEST else ""
                if outline(text) & {"goals", *KINDS}:
                    found.append(_listing(path, text))
    return found[:_MOST_FILES]


def new_folder(name: str) -> Path:
    """For a game and its goal, so that no two goals share a game."""
    stem = "_".join(re.findall(r"[^\W_]+", name.lower()))[:_LONGEST_NAME] or "game"
    if stem in _SKIPPED or _KEPT_BY_WINDOWS.fullmatch(stem):
        stem += "_game"
    names = (Path(f"{stem}_{n}" if n > 1 else stem) for n in count(1))
    folder = inside(next(one for one in names if not os.path.lexists(one)))
    folder.mkdir()
    return folder
