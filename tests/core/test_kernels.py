"""The three ways to run a kernel give the same results."""

import ast
import json
import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from autotune.core.compiling.options import CHECKED_RELEASES, mode_for
from autotune.core.errors import InputError
from tests.core import contract, small_games
from tests.helpers import ROOT, close


def run(*arguments, typed="", **variables):
    own = {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, *arguments]
    ran = subprocess.run(command, env=os.environ | own, input=typed, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.strip()


@pytest.mark.parametrize("check", contract.CHECKS)
def test_tuned(check):
    check()


def test_as_python():
    assert run("-m", contract.__name__, AUTOTUNE_KERNELS="python") == "python"


A_LATER_NUMBA = f"""
import runpy, sys
import numba

numba.__version__ = "0.99.0"
sys.modules["autotune.core.compiling.tuned"] = None  # so that importing it fails
runpy.run_module("{contract.__name__}", run_name="__main__", alter_sys=True)
"""


@pytest.mark.outside
def test_a_numba_that_is_not_checked_is_used_as_it_comes():
    assert run("-c", A_LATER_NUMBA) == "stock"


def test_small_games_come_out_the_same_as_python():
    found = json.loads(run("-m", small_games.__name__, AUTOTUNE_KERNELS="python"))
    for name, figures in small_games.results().items():
        assert found[name] == close(figures, abs=1e-10)


def test_a_debugger_stops_inside_a_kernel():
    """As docs/design.md shows."""
    typed = "break autotune/process/kernels/graph.py:{line}\ncontinue\np seeds.tolist()\nquit\n"
    line = contract.distances.py_func.__code__.co_firstlineno + 3
    shown = run(
        *("-m", "pdb", "-m", contract.__name__),
        typed=typed.format(line=line),
        AUTOTUNE_KERNELS="python",
    )
    assert "distances()" in shown
    assert "[True, False, False]" in shown


@pytest.mark.parametrize(
    ("variables", "version", "mode"),
    [
        ({}, "0.62.1", "tuned"),
        ({}, "0.61.2", "stock"),
        ({"AUTOTUNE_KERNELS": "stock"}, "0.62.1", "stock"),
        ({"AUTOTUNE_KERNELS": "tuned"}, "1.0.0rc1", "tuned"),
        ({"NUMBA_DISABLE_JIT": "1"}, "0.62.1", "tuned"),
        ({"NUMBA_DISABLE_JIT": "1"}, "1.0.0", "python"),
    ],
)
def test_which_way_is_taken(variables, version, mode):
    assert mode_for(variables, version) == mode


def test_a_wrong_setting_is_refused():
    with pytest.raises(InputError, match=r"AUTOTUNE_KERNELS: can't be 'fast'.\nUse tuned, stock"):
        mode_for({"AUTOTUNE_KERNELS": "fast"}, "0.62.1")


def test_pip_installs_only_releases_that_are_checked():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = map(Requirement, project["dependencies"])
    [allowed] = [need.specifier for need in needs if need.name == "numba" and not need.marker]
    assert set(allowed.filter(f"0.{minor}" for minor in range(200))) == CHECKED_RELEASES


def test_no_kernel_has_a_function_or_a_comprehension_inside():
    """Numba inlines those itself, and may then drop writes to a bundle's arrays as dead."""
    for path in ROOT.glob("autotune/**/kernels/*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef) and node.decorator_list:
                inside = (part for line in node.body for part in ast.walk(line))
                kinds = ast.FunctionDef | ast.Lambda | ast.comprehension
                assert not any(isinstance(part, kinds) for part in inside), node.name
