"""Writing what a command makes, and never over what it read."""

from pathlib import Path

from autotune.cli.terminal import (
    warn,
)
from autotune.core.errors import InputError
from autotune.core.files import write_whole


def write_output(out: Path | None, text: str | bytes, *sources: Path | None) -> None:
    if out is None:
        assert isinstance(text, str)
        print(text, end="" if text.endswith("\n") else "\n")
        return
    if out.suffix.lower() == ".toml" or any(
        source and source.resolve() == out.resolve() for source in sources
    ):
        raise InputError(out, "", "this would overwrite a game or a goal.", "Give another name.")
    if out.exists() and not out.is_file():
        raise InputError(out, "", "this is not a plain file.", "Give the name of a file to write.")
    write_whole(out, text)
    warn(f"Wrote {out}")
