"""Compiled code between runs: each run here is a process of its own, with one tiny kernel."""

import ast
import logging
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from autotune.core import code_cache, sources
from autotune.core.bundles import Bundle
from autotune.core.jit import kernel
from tests.helpers import ROOT, write

pytestmark = pytest.mark.outside
SCRIPT = """
import logging
import numpy as np
from autotune.core.code_cache import is_complete, mark_complete
from autotune.core.jit import kernel

@kernel
def squares(count):
    return (np.arange(count) ** 2).sum()

logging.basicConfig(level=logging.INFO)
print("complete" if is_complete("tiny") else "lacking")
assert squares(4) == 0 + 1 + 4 + 9
mark_complete("tiny")
"""


def run(package=ROOT, **variables):
    """Gives whether the cache was thought complete, and whether anything was compiled."""
    own = {"AUTOTUNE_CACHE": "cache", "PYTHONPATH": str(package)} | variables
    command = [sys.executable, write("tiny.py", SCRIPT)]
    ran = subprocess.run(command, env=os.environ | own, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.strip(), "compiled" if "Compiling" in ran.stderr else "loaded"


def test_code_is_shared_between_installations_but_not_processors_or_releases():
    assert run() == ("lacking", "compiled")
    shutil.copytree(ROOT / "autotune", "second/autotune")
    assert run("second") == ("complete", "loaded")
    assert run(NUMBA_CPU_NAME="generic") == ("lacking", "compiled")
    assert run(NUMBA_OPT="0") == ("lacking", "compiled")
    with Path("second/autotune/solver/kernels/steps.py").open("a") as source:
        source.write("# a later release\n")
    assert run("second") == ("lacking", "compiled")
    assert run() == ("complete", "loaded")


def test_kernels_compile_where_the_user_has_turned_numba_off():
    assert run(NUMBA_DISABLE_JIT="1") == ("lacking", "compiled")


THEIR_NUMBA = """
import numba
from numba.experimental import jitclass

settings = dict(vars(numba.config))
import autotune

autotune.analyze(autotune.load_game({"board": {"squares": 8}}), ["moves"])

@jitclass([("size", numba.int64)])
class Box:
    def __init__(self, size):
        self.size = size

assert numba.njit(lambda box: 2 * box.size)(Box(21)) == 42
assert vars(numba.config) == settings
"""


def test_the_users_own_numba_code_still_compiles():
    ran = subprocess.run(
        [sys.executable, write("theirs.py", THEIR_NUMBA)],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr


@pytest.fixture
def folder(monkeypatch, caplog):
    """An empty cache for this process."""

    def forget():
        code_cache.cache_folder.cache_clear()
        code_cache._say_once.cache_clear()

    monkeypatch.setenv("AUTOTUNE_CACHE", "cache")
    monkeypatch.setattr(logging.getLogger("autotune"), "propagate", True)
    caplog.set_level(logging.INFO, "autotune")
    forget()
    yield code_cache.cache_folder()
    forget()


def twice(number):
    return 2 * number


def compiles(number=21):
    """As in a new run."""
    fresh = kernel(twice)
    assert fresh(number) == number + number
    return bool(fresh.stats.cache_misses)


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeros within": lambda data: data[:500] + bytes(500) + data[1000:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_mended_by_one_run(folder, damage):
    assert compiles()
    [path] = folder.iterdir()
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_cache_that_has_lost_code_is_not_complete(folder, lose):
    compiles()
    [path] = folder.iterdir()
    code_cache.mark_complete("tiny")
    compiles(0.5)
    assert code_cache.is_complete("tiny")
    lose(path)
    assert not code_cache.is_complete("tiny")


def test_runs_that_save_at_once_keep_each_signature_apart(folder):
    """Each starts from an empty cache, as if it hadn't yet seen the other's files."""
    compiles(21)
    shutil.move(folder, "first")
    compiles(0.25)
    shutil.copytree("first", folder, dirs_exist_ok=True)
    assert [compiles(21), compiles(0.25)] == [False, False]


def test_code_that_cannot_be_kept_is_said_to_be_so(folder, caplog):
    folder.rmdir()
    folder.write_text("in the way")
    assert compiles()
    assert "each run has to compile it again" in caplog.text


def test_bundles_with_other_members_get_other_code(folder):
    @dataclass(frozen=True, eq=False)
    class Pair(Bundle):
        numbers: np.ndarray

    def second(pair):
        return pair.numbers[1]

    for dtype in (np.int32, np.int64, np.int32):
        assert kernel(second)(Pair(np.array([5, 7, 9], dtype))) == 7
    assert len(list(folder.iterdir())) == 2


def test_the_imports_that_are_followed_are_those_that_python_parses():
    def file_of(name):
        return ROOT / f"{name.replace('.', '/')}.py"

    for path in ROOT.glob("autotune/**/kernels/[!_]*.py"):
        names = []
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
                names += [node.module, *(f"{node.module}.{one.name}" for one in node.names)]
            elif isinstance(node, ast.Import):
                names += [one.name for one in node.names]
        imported = {file_of(name) for name in names if file_of(name).is_file()}
        assert imported <= sources._imported_by(path)
        assert imported <= sources.compiled_sources(), "add it to _ALSO_COMPILED"


LAYERS = {
    "low": """
from autotune.core.bundles import by_bundle
from autotune.core.jit import hot
from autotune.core.kernels.near import ONES

KERNELS = {}
tens = by_bundle(KERNELS)

@hot
def total(outer):
    return tens(outer.box, 2, 0.5) + ONES
""",
    "near": "from autotune.core.kernels.far import ONES",
    "far": "ONES = 1",
    "unused": "",
    "boxes": """
from dataclasses import dataclass
from autotune.core.bundles import Bundle

@dataclass(frozen=True, eq=False)
class Box(Bundle):
    size: int

@dataclass(frozen=True, eq=False)
class Outer(Bundle):
    box: Box
""",
    "high": """
from autotune.core.jit import inner

@inner
def tens(box, times, share):
    return box.size * times * share * 10
""",
}
USES_LAYERS = """
from autotune.core.kernels import boxes, high, low

low.KERNELS[boxes.Box] = high.tens
answer = low.total(boxes.Outer(boxes.Box(3)))
print(answer, "compiled" if low.total.stats.cache_misses else "loaded")
"""


def test_an_edit_recompiles_the_kernels_that_it_can_reach_and_no_others():
    shutil.copytree(ROOT / "autotune/core", "own/autotune/core")
    Path("own/autotune/__init__.py").touch()
    kernels = Path("own/autotune/core/kernels")
    kernels.mkdir()

    def after(**texts):
        for name, text in texts.items():
            (kernels / f"{name}.py").write_text(text)
        own = {"AUTOTUNE_CACHE": "cache", "PYTHONPATH": "own"}
        command = [sys.executable, "-B", "-c", USES_LAYERS]
        return subprocess.check_output(command, env=os.environ | own, text=True).strip()

    assert after(**LAYERS) == "31.0 compiled"
    assert after(unused="EDITED = 1") == "31.0 loaded"
    assert after(far="ONES = 2") == "32.0 compiled"
    assert after(high=LAYERS["high"].replace("10", "20")) == "62.0 compiled"
