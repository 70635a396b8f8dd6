"""A model's code, as it travels to wherever it is played. This is where users' code is run."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from autotune.core.errors import InputError, suggest
from autotune.core.files import Document
from autotune.models.model import Model, Params

BUILT_IN = ("word_tiles", "monopoly_computer")
_OURS = str(Path(__file__).parent)


class ModelSource(NamedTuple):
    name: str  # of a built-in model, or of a function or Model in `code`
    path: str = ""
    code: str = ""
    files: tuple[tuple[str, str], ...] = ()  # the text of each parameter that names a file


def trace(error: BaseException) -> str:
    """The traceback from where the model's own code begins."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(_OURS):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).strip()


@lru_cache(maxsize=4)
def load(source: ModelSource) -> Model:
    if not source.path:
        built_in: Model = import_module(f"autotune.models.{source.name}").MODEL
        return built_in
    module = ModuleType(f"autotune_model_{Path(source.path).stem}")
    module.__file__ = source.path
    sys.modules[module.__name__] = module  # dataclasses and numba look for it there
    if (folder := str(Path(source.path).parent)) not in sys.path:
        sys.path.append(folder)
    # Tracebacks then show its lines on a machine without the file.
    linecache.cache[source.path] = (0, None, source.code.splitlines(True), source.path)
    try:
        exec(compile(source.code, source.path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        problem = f"the model can't be loaded:\n{trace(error)}"
        raise InputError(source.path, "", problem, "Mend that line.") from None
    usable = {n: v for n, v in vars(module).items() if callable(v) or isinstance(v, Model)}
    if source.name not in usable:
        fix = suggest(source.name, usable) if usable else f"Add def {source.name}(params, rng)."
        raise InputError(source.path, source.name, "the file has no such function.", fix)
    found = usable[source.name]
    return found if isinstance(found, Model) else Model(found)


def full_params(source: ModelSource, given: Document) -> Params:
    """A copy, so that a model that changes its parameters spoils no other candidate."""
    return deepcopy({**(load(source).defaults or {}), **given}) | dict(source.files)


def takes(function: Callable[..., Any], argument: str) -> bool:
    return argument in inspect.signature(function).parameters
