"""Copies of the sheets as each step had them, so that Undo past a Save outlasts a restart."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from autotune.core.files import write_whole
from autotune.studio.files.folder import inside


@lru_cache(maxsize=32)  # most steps have the same file
def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class EarlierFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _files(self) -> list[Path]:
        return list(inside(self._folder).glob("*"))

    def by_digest(self) -> dict[str, bytes]:
        return {digest(data): data for data in (inside(f).read_bytes() for f in self._files())}

    def keep_only(self, versions: Iterable[bytes]) -> None:
        wanted = {inside(self._folder / digest(data)): data for data in versions}
        for file in self._files():
            if file not in wanted:
                file.unlink()
        for file, data in wanted.items():
            if not file.exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                write_whole(file, data)
