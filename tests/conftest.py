import gc
import re
import sys
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from autotune.cli.app import main
from autotune.process import garbage
from tests.helpers import Ran

garbage._MOST_NODES //= 4  # as four workers share the memory
_TESTS_A_FULL_COLLECTION = 200  # one takes a good part of a second
_tests_run = count(1)

_shared = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **_shared)
settings.register_profile("long", max_examples=20_000, **_shared)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AUTOTUNE_STORAGE", raising=False)


@pytest.fixture(autouse=True)
def _free_old_games():
    """The command makes Python's collector idle, and a worker would grow to many gigabytes."""
    yield
    is_full = next(_tests_run) % _TESTS_A_FULL_COLLECTION == 0
    gc.collect(2 if is_full else 1)


@pytest.fixture(autouse=True, scope="module")
def _close_browsers():
    yield
    if browser := sys.modules.get("tests.browser"):
        browser.close_browsers()


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        # Whichever test comes first on a new machine gets this notice.
        return Ran(stop.value.code, out, re.sub(r"Compiling for this machine.*\n", "", err))

    return run
