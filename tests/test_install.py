"""The built wheel, away from this folder."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import autotune
from autotune.core.code_cache import cache_folder
from tests.helpers import ROOT, files_in, write

pytestmark = pytest.mark.outside
NOTES_THE_CODE_READ = """
import os, sys

def note(event, details):
    if event == "open" and str(details[0]).endswith(".code"):
        with open(os.environ["CODE_READ"], "a") as names:
            print(os.path.basename(details[0]), file=names)

sys.addaudithook(note)
"""


def lend_code(cache):
    """Most of ours, to save the first run a minute. Afterwards, it keeps only what it asked for."""
    lent = shutil.copytree(cache_folder(), cache / cache_folder().name)
    for path in [*lent.glob("*.list"), *lent.glob("distances-*.code")]:
        path.unlink()
    return lent


def test_the_wheel_works_in_an_empty_folder_and_compiles_once(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site, empty = tmp_path / "site", tmp_path / "empty"
    zipfile.ZipFile(wheel).extractall(site)
    empty.mkdir()
    installed = files_in(site)
    lent = lend_code(tmp_path / "cache")
    write("sitecustomize.py", NOTES_THE_CODE_READ)
    own = {
        "PYTHONPATH": f"{site}{os.pathsep}{tmp_path}",
        "PYTHONDONTWRITEBYTECODE": "1",
        "AUTOTUNE_CACHE": tmp_path / "cache",
        "CODE_READ": tmp_path / "read.txt",
    }

    def python(*words):
        options = {"cwd": empty, "env": os.environ | own, "capture_output": True, "text": True}
        ran = subprocess.run([sys.executable, *words], **options)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout + ran.stderr

    assert Path(python("-c", "import autotune; print(autotune.__path__[0])").strip()).parent == site
    python("-m", "autotune", "init")
    assert "Compiling" in python("-m", "autotune", "run", "configs/goal.toml")
    asked_for = Path("read.txt").read_text().split()
    for path in lent.glob("*.code"):
        if path.name not in asked_for:
            path.unlink()
    (complete,) = lent.glob("*.list")  # it names all that was there, so it is cut down too
    lines = complete.read_text().splitlines()
    write(complete, "\n".join(line for line in lines if line.split()[0] in asked_for))
    for command in (
        "run configs/goal.toml",
        "analyze studies/goal/best.toml --goal configs/goal.toml",
        "simulate studies/goal/best.toml",
        "explain studies/goal/best.toml",
        "report",
    ):
        assert "Compiling" not in python("-m", "autotune", *command.split())
    assert "death_saves" in python("-m", "autotune", "init", "--list")
    python("-m", "autotune", "init", "death_saves")
    assert (empty / "configs" / "games" / "death_saves.toml").exists()
    assert files_in(site) == installed  # so it may be read-only


EACH_FIRST = """
import sys

for name in sys.argv[1:]:
    exec(f"from autotune import {name}")
    for module in [module for module in sys.modules if module.split(".")[0] == "autotune"]:
        del sys.modules[module]
"""


def test_each_public_name_can_be_the_first_import():
    assert not subprocess.run([sys.executable, "-c", EACH_FIRST, *autotune.__all__]).returncode
