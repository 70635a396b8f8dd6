"""Setting pages. Users' text goes to Typst as JSON, and so is never read as markup."""

import json
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from autotune.core import optional
from autotune.core.files import Document
from autotune.core.section import Section

_TEMPLATES = Path(__file__).parent
_PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_INKLESS = ("Cf", "Mn", "Zs", "Zl", "Zp")  # kinds of letter that are not set on their own
Tell = Callable[[str], None]  # is given each note that the pages have, on what didn't fit


def paper_size(name: str, file: str = "") -> tuple[float, float]:
    """In mm, of what --paper names."""
    return _PAPERS[Section({"--paper": name.lower()}, file).choice("--paper", _PAPERS)]


def _rare_letters(data: Document) -> list[Document]:
    """Those that a machine may have no font for, each with a name that any font can print."""
    letters = sorted(set(json.dumps(data, ensure_ascii=False)))
    return [
        {"letter": letter, "name": f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip()}
        for letter in letters
        if not letter.isascii() and unicodedata.category(letter) not in _INKLESS
    ]


@contextmanager
def _folder_with(files: Mapping[str, bytes]) -> Iterator[Path]:
    """And with our templates. Typst can read nothing outside it."""
    if not files:
        yield _TEMPLATES
        return
    with TemporaryDirectory() as folder:
        templates = {path.name: path.read_bytes() for path in _TEMPLATES.glob("*.typ")}
        for name, data in {**files, **templates}.items():
            Path(folder, name).write_bytes(data)
        yield Path(folder)


def typeset(
    template: str,
    data: Document,
    tell: Tell | None,
    ppi: float | None = None,
    files: Mapping[str, bytes] | None = None,
) -> bytes:
    """Only Typst knows which letters and cards failed, so the template gives the notes."""
    inputs = {"data": json.dumps(data | {"letters": _rare_letters(data)})}
    kind: Literal["png", "pdf"] = "png" if ppi else "pdf"
    with _folder_with(files or {}) as folder:
        compiler = optional.typst().Compiler(folder / template, root=folder, sys_inputs=inputs)
        pages: bytes = compiler.compile(format=kind, ppi=ppi)
        if tell:
            for note in json.loads(compiler.query("<notes>", field="value", one=True)):
                tell(note)
    return pages
