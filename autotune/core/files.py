"""Reading users' files, and writing ours whole or not at all."""

import os
import shutil
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import chain, count
from pathlib import Path
from typing import Any

from autotune.core import limits
from autotune.core.errors import InputError, suggest
from autotune.core.toml_slips import find_slip

Value = Any  # of a TOML file, before it has been checked
Document = dict[str, Value]
OTHER_WORKBOOKS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers")  # which we can't read


def is_table(path: Path) -> bool:
    """Notepad adds .txt to a TOML file's name, so there the contents decide."""
    suffix = path.suffix.lower()
    if suffix == ".txt":
        return "=" not in read_text(path)
    return suffix in (".csv", ".tsv", ".xlsx", *OTHER_WORKBOOKS)


def read_text(path: Path) -> str:
    with reading(path):
        return path.read_text(encoding="utf-8-sig")


def decoded(data: bytes, file: object) -> str:
    """With its own ends of lines, and its byte order mark if it has one."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise _not_utf8(file) from None


def _not_utf8(file: object) -> InputError:
    fix = 'Save it as UTF-8. In a spreadsheet that is "CSV UTF-8".'
    return InputError(file, "", "the file is not UTF-8 text.", fix)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Says what is wrong with a file that the body can't read."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            fix = f"Keep it under {limits.FILE_BYTES // 10**6} MB."
            raise InputError(path, "", "the file is too large.", fix)
        yield
    except FileNotFoundError:
        beside = [str(other) for other in sorted(path.parent.glob(f"*{path.suffix}"))]
        fix = suggest(str(path), beside) if beside else "Check the path."
        raise InputError(path, "", "there is no such file.", fix) from None
    except UnicodeDecodeError:
        raise _not_utf8(path) from None
    except OSError as error:
        problem = f"the file can't be read: {error.strerror}."
        raise InputError(path, "", problem, "Check the path and its permissions.") from None


def parse_toml(text: str, file: object) -> Document:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if not (slip := find_slip(text, str(error))):
            fix = "Use shorter numbers, and fewer lists within each other."
            raise InputError(file, "", f"this is not valid TOML: {error}.", fix) from None
        problem = f"line {slip.line}: this is not valid TOML: {slip.problem}."
        raise InputError(file, "", problem, slip.fix) from None


def as_document(tables: Mapping[str, Value]) -> Document:
    """A copy of a program's dict, as if it were read from a file. Numpy's numbers become plain."""

    def plain(value: Value, key: str) -> Value:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, Mapping):
            return {str(k): plain(v, f"{key}.{k}".lstrip(".")) for k, v in value.items()}
        if isinstance(value, list | tuple | range):
            return [plain(item, key) for item in value]
        if not isinstance(value, str | int | float | Fraction | os.PathLike):
            raise InputError(
                "",
                key,
                f"a file couldn't hold {value!r:.60}.",
                "Give a number, text, a list or a dict.",
            )
        return value if isinstance(value, int | float) else str(value)

    return dict(plain(tables, ""))


def in_lines(value: Value) -> Value:
    """For tomlkit. Each text of several lines is written as a designer would type it."""
    import tomlkit

    if isinstance(value, dict):
        return {key: in_lines(one) for key, one in value.items()}
    if isinstance(value, str) and "\n" in value:
        written = f'"""\n{value}"""'
        with suppress(tomllib.TOMLDecodeError):  # it has something that needs an escape
            if tomllib.loads(f"text = {written}") == {"text": value}:
                return tomlkit.value(written)
    return value


def to_toml(document: Document) -> str:
    import tomlkit

    return tomlkit.dumps(document)


def text_of(file: str, document: Document) -> str:
    """As TOML: the file's own text, with its comments, if that is what the document came from."""
    with suppress(InputError):
        if file and parse_toml(text := read_text(Path(file)), file) == document:
            return text
    return to_toml(document)


def write_whole(path: Path, text: str | bytes) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file.

    The new file has the old one's permissions.
    """
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.unlink(missing_ok=True)  # one that a crash left may be read-only
        with draft.open("wb") as stream:
            with suppress(OSError):  # there is no old file, or its disk keeps no permissions
                shutil.copymode(path, draft)  # first, so that private text is never on show
            stream.write(text.encode() if isinstance(text, str) else text)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def names_like(path: Path) -> Iterator[Path]:
    """a.csv, a.1.csv, a.2.csv and so on."""
    return chain([path], (path.with_name(f"{path.stem}.{n}{path.suffix}") for n in count(1)))


def free_name(path: Path) -> Path:
    return next(name for name in names_like(path) if not name.exists())
