"""A file that names a model and gives its parameters. Reading one runs no code."""

from dataclasses import dataclass
from pathlib import Path

from autotune.core.errors import InputError, suggest
from autotune.core.files import Document, read_text
from autotune.core.section import Section, shown
from autotune.simulator.python.source import BUILT_IN, ModelSource, full_params, load, trace

CODE = "model.py"


@dataclass(frozen=True)
class ModelGame:
    file: str
    source: ModelSource
    params: Document
    read_from: tuple[Path, ...]

    @property
    def document(self) -> Document:
        """As a study keeps it: naming the copies of the code and of the parameters' files."""
        name = f"{CODE}:{self.source.name}" if self.source.path else self.source.name
        files = {key: {"file": _copy_name(key)} for key, _ in self.source.files}
        return {"model": name, "params": self.params | files}

    @property
    def copies(self) -> dict[str, str]:
        code = {CODE: self.source.code} if self.source.path else {}
        return code | {_copy_name(key): text for key, text in self.source.files}

    def check(self, changes: Document) -> None:
        """Refuse parameters that the model doesn't know, or calls wrong."""
        model = load(self.source)
        given = self.params | changes
        try:
            if model.defaults is not None:
                Section(given, "").only(*model.defaults)
            if model.check:
                model.check(full_params(self.source, given))
        except InputError as error:
            table = "vary" if error.key.partition(".")[0] in changes else "params"
            raise InputError(self.file, f"{table}.{error.key}", error.problem, error.fix) from None
        except Exception as error:
            problem = f"the model's check failed:\n{trace(error)}"
            raise InputError(self.file, "params", problem, "Mend the parameters.") from None


def _copy_name(key: str) -> str:
    return f"param_{''.join(c if c.isalnum() else '_' for c in key)}.txt"


def _beside(table: Section, key: str, name: str) -> Path:
    folder = Path(table.file).parent
    if folder.name in ("boards", "front") and (folder.parent / "study.json").exists():
        folder = folder.parent
    return table.file_in(folder, key, name, "Give its path from this file's folder.")


def code_in(model: str) -> tuple[str, str]:
    """The file that a model's name gives, if it is not built in; and the name within it."""
    code, _, name = (f"{model}:play" if model.endswith(".py") else model).rpartition(":")
    return code, name


def read_model_game(top: Section) -> ModelGame:
    top.one_of("model", "game")
    params = top.table("params")
    named = top.text("model")
    paths = {
        key: _beside(params, key, params.table(key).text("file"))
        for key, value in params.data.items()
        if isinstance(value, dict) and list(value) == ["file"]
    }
    files = tuple((key, read_text(path)) for key, path in paths.items())
    for key in (key for key, text in files if not text.strip()):
        params.fail(key, f"the file {paths[key]} is empty.", "Fill it, or leave this key out.")
    code, name = code_in(named)
    if code:
        path = _beside(top, "model", code)
        source = ModelSource(name, str(path.resolve()), read_text(path), files)
        return ModelGame(top.file, source, params.data, (path, *paths.values()))
    if name not in BUILT_IN:
        fix = f'{suggest(name, BUILT_IN)} Your own is written "duel.py:play".'
        top.fail("model", f"there is no built-in model {shown(name)}.", fix)
    return ModelGame(top.file, ModelSource(name, files=files), params.data, tuple(paths.values()))
