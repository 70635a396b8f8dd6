"""The pictures that a table names, found and made as small as a card can show."""

import io
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image, ImageOps

from autotune.core import limits, optional
from autotune.core.errors import InputError, nearest
from autotune.core.section import shown
from autotune.core.words import listed
from autotune.formats.row_pictures import PICTURE_ENDINGS, has_a_picture_ending, picture_field
from autotune.games.game import Game
from autotune.report.kit.setting import typeset
from autotune.rules.rows import RowTable
from autotune.study.pictures import picture_folders, way_to

_PIXELS = (640, 800)  # the most room that a card has, at 300 to an inch
_QUALITY = 90  # of a JPEG, at which print shows no loss
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_MOST_PIXELS = 80_000_000  # to unpack, at 4 bytes each. A JPEG is unpacked at an eighth of its size
_NAMED_IN_A_NOTE = 6
_SAVE_IT = "Save it as a PNG or a JPEG."


class _NoPicture(Exception):
    """Its text completes "The picture of Gold (gold.png) ...", and gives the fix."""


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _beside(path: Path) -> list[Path]:
    return sorted(path.parent.iterdir()) if path.parent.is_dir() else []


def _matches(path: Path) -> Iterator[Path]:
    """As Windows and a Mac would find it, whatever its capitals. Its ending may be left out."""
    if path.is_file():
        yield path
    names = [_plain(path.name + ending) for ending in ("", *PICTURE_ENDINGS)]
    yield from (one for one in _beside(path) if _plain(one.name) in names and one.is_file())


def _find(name: str, folders: Sequence[Path]) -> Path:
    if "://" in name:
        raise _NoPicture("is on the web. Download it into the game's folder, and name that file.")
    paths = [folder / name.replace("\\", "/") for folder in folders]
    try:
        if found := next((match for path in paths for match in _matches(path)), None):
            return found
        beside = [one.name for path in paths for one in _beside(path)]
    except (OSError, ValueError):  # such as a name that is too long for a file
        beside = []
    ways = (way_to(folder, Path.cwd()) for folder in folders)
    where = " or ".join("this folder" if way == "." else f"the folder {way}" for way in ways)
    meant = nearest(paths[0].name, filter(has_a_picture_ending, beside), likeness=0.85)
    fix = f"Did you mean {meant}?" if meant else "Put it there, or mend its name in the table."
    raise _NoPicture(f"can't be found in {where}. {fix}")


def _drawing(data: bytes) -> Image.Image:
    """Typst draws an SVG. Doing that now keeps a damaged one from failing the whole kit."""
    try:
        drawn = typeset("drawing.typ", {"pixels": _PIXELS}, None, 72, {"drawing.svg": data})
    except optional.typst().TypstError:
        raise _NoPicture(f"can't be read as an SVG. {_SAVE_IT}") from None
    picture = Image.open(io.BytesIO(drawn))
    return picture.crop(picture.getbbox())


def _photo(data: bytes) -> Image.Image:
    with warnings.catch_warnings(action="ignore"):  # of its size, and of odd notes within it
        picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        picture.draft("RGB", (max(_PIXELS),) * 2)
        if picture.width * picture.height > _MOST_PIXELS:
            raise Image.DecompressionBombError
        picture = ImageOps.exif_transpose(picture)  # a phone saves it on its side
    if picture.mode.startswith("I"):  # a scanner's 16 bits of grey, which would all turn white
        return picture.point(lambda grey: grey / 256).convert("L")
    return picture


def _shrunk(path: Path) -> bytes:
    """As a JPEG, on white."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise _NoPicture(f"has over {limits.FILE_BYTES // 10**6} MB. Save a smaller copy.")
        data = path.read_bytes()
        picture = (_drawing if path.suffix.lower() == ".svg" else _photo)(data).convert("RGBA")
    except PermissionError:
        raise _NoPicture("may not be opened. Check the file's permissions.") from None
    except Image.DecompressionBombError:
        raise _NoPicture("has too many pixels. Save a smaller copy.") from None
    except (OSError, ValueError, SyntaxError):  # Pillow raises each, for one damage or another
        raise _NoPicture(f"is damaged, or of a kind that can't be read. {_SAVE_IT}") from None
    picture.thumbnail(_PIXELS)
    on_white = Image.new("RGB", picture.size, "white")
    on_white.paste(picture, mask=picture)
    saved = io.BytesIO()
    on_white.save(saved, "JPEG", quality=_QUALITY, subsampling="4:4:4")
    return saved.getvalue()


@dataclass
class Artwork:
    """The pictures of one print. Each is read once, however many cards have it."""

    game_file: Path | None = None  # if the game wasn't read from there
    check: Callable[[Path], object] = lambda path: None  # raises InputError if it may not be read
    files: dict[str, bytes] = field(default_factory=dict)  # by the names that the pages use
    sources: dict[Path, str] = field(default_factory=dict)  # the designer's, with those names
    notes: list[str] = field(default_factory=list)

    def _add(self, path: Path) -> str:
        try:
            self.check(path)
        except InputError as refusal:
            raise _NoPicture(f"is left out: {refusal.problem} {refusal.fix}") from None
        if path not in self.sources:
            name = f"{len(self.sources)}.jpg"
            self.files[name] = _shrunk(path)
            self.sources[path] = name
        return self.sources[path]

    def of_rows(self, game: Game, table: RowTable, rows: Sequence[str]) -> dict[str, str]:
        """The name that the pages use, by each of these rows that has a picture."""
        if not (column := picture_field(table)):
            return {}
        folders = picture_folders(game, table.name, self.game_file)
        pictures = {}
        failed: dict[str, list[str]] = {}
        for row in rows:
            # Windows puts quotes around a path that it copies.
            if name := str(table[row].fields[column]).strip('"'):
                try:
                    pictures[row] = self._add(_find(name, folders))
                except _NoPicture as why:
                    failed.setdefault(str(why), []).append(f"{row} ({shown(name)})")
        for problem, cards in failed.items():
            each = " each of" if cards[1:] else ""
            self.notes.append(f"The picture of{each} {listed(cards, _NAMED_IN_A_NOTE)} {problem}")
        return pictures
