"""The files that we write."""

import stat
from pathlib import Path

import pytest

from autotune.core.files import write_whole
from tests.helpers import write

pytestmark = pytest.mark.outside


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755], ids=oct)
def test_a_file_that_is_written_over_keeps_its_mode(mode):
    path = write("game.toml", "old")
    path.chmod(mode)
    write_whole(path, "new")
    assert path.read_text() == "new"
    assert mode_of(path) == mode


def test_a_new_file_has_the_usual_mode_whatever_a_crash_left():
    write(".new.toml.part", "half").chmod(0o400)
    write_whole(Path("new.toml"), "new")
    assert mode_of(Path("new.toml")) == mode_of(write("usual.toml", ""))
