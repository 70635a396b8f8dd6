"""Writing the pictures of `export --to cards`, and telling the numbers that go with them."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from autotune.cli.terminal import say, say_table, warn
from autotune.core.errors import InputError
from autotune.core.files import free_name, names_like, write_whole
from autotune.games.game import Game
from autotune.report.kit.artwork import Artwork
from autotune.report.kit.decks import notes_on_columns
from autotune.report.kit.tabletop import DeckPictures, deck_pictures, is_exported

_LONGEST_NAME = 40  # letters of a deck's, in the name of its file


def _first_files(decks: Sequence[DeckPictures], out: Path, stem: str) -> Iterator[Path]:
    """Of each deck. `out` is a folder, or the name of a picture."""
    is_a_picture = out.suffix.lower() == ".png"
    if is_a_picture and len(decks) == 1:
        yield out
        return
    start = out.with_suffix("") if is_a_picture else out / stem
    taken = set()
    for deck in decks:
        name = "_".join(re.findall(r"[^\W_]+", deck.name.lower()))[:_LONGEST_NAME] or "deck"
        # A dash tells two decks of one name apart, since ".2" marks a deck's second grid.
        names = (one.name.replace(".", "-") for one in names_like(Path(name)))
        name = next(one for one in names if one not in taken)
        taken.add(name)
        yield start.with_name(f"{start.name}.{name}.png")


def _check_that_it_is_free(file: Path, out: Path, sources: Collection[Path]) -> None:
    """Only the file that was asked for, and those of an earlier export, may be replaced."""
    if file.resolve() in [source.resolve() for source in sources]:
        raise InputError(file, "", "this would overwrite a card's picture.", "Give another name.")
    if file.exists() and not (file.is_file() and (file == out or is_exported(file))):
        problem = "this exists already, and is from no earlier export."
        raise InputError(file, "", problem, "Move it, or give --out another name.")


def export_cards(game: Game, out: Path | None) -> None:
    source = Path(game.file)
    out = out or free_name(source.with_name(f"{source.stem}_cards"))
    if out.suffix.lower() != ".png" and (out.is_file() or out.suffix.lower() == ".toml"):
        raise InputError(out, "--out", "this is no folder.", "Give a folder, or a .png file.")
    artwork = Artwork()
    decks = deck_pictures(game, artwork, warn)
    for note in notes_on_columns(game):
        warn(note)
    files: dict[Path, bytes] = {}
    rows: list[list[str | int]] = []
    for deck, first in zip(decks, _first_files(decks, out, source.stem), strict=True):
        back = first.with_suffix(".back.png")
        files[back] = deck.back
        for number, grid in enumerate(deck.grids, 1):
            file = first if number == 1 else first.with_suffix(f".{number}.png")
            files[file] = grid.png
            rows.append([deck.name, file.name, back.name, grid.across, grid.down, grid.cards])
    for file in files:
        _check_that_it_is_free(file, out, artwork.sources)
    for file, png in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, png)
        warn(f"Wrote {file}")
    say_table(["deck", "face", "back", "width", "height", "number"], rows)
    say("", "Make a custom deck of each line. The width and the height are counted in cards.")
    say('In Tabletop Simulator, also tick "Back is Hidden".')
