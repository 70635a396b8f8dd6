"""The built wheel, away from this folder."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import autotune
from tests.helpers import ROOT, files_in

pytestmark = pytest.mark.outside


def test_the_wheel_works_in_an_empty_folder_and_compiles_once(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site, empty = tmp_path / "site", tmp_path / "empty"
    zipfile.ZipFile(wheel).extractall(site)
    empty.mkdir()
    installed = files_in(site)
    own = {"PYTHONPATH": site, "AUTOTUNE_CACHE": tmp_path / "cache", "PYTHONDONTWRITEBYTECODE": "1"}

    def python(*words):
        options = {"cwd": empty, "env": os.environ | own, "capture_output": True, "text": True}
        ran = subprocess.run([sys.executable, *words], **options)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout + ran.stderr

    assert Path(python("-c", "import autotune; print(autotune.__path__[0])").strip()).parent == site
    python("-m", "autotune", "init")
    assert "Compiling" in python("-m", "autotune", "run", "configs/goal.toml")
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


@pytest.mark.parametrize("name", autotune.__all__)
def test_each_public_name_can_be_the_first_import(name):
    assert not subprocess.run([sys.executable, "-c", f"from autotune import {name}"]).returncode
