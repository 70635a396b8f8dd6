import pytest

from autotune.learner import keeping


@pytest.fixture
def players(tmp_path, monkeypatch):
    """The folder in which they are kept. A test that asks for it begins with none."""
    folder = tmp_path / "players"
    folder.mkdir()
    monkeypatch.setattr(keeping, "players_folder", lambda: folder)
    keeping._at_hand.clear()
    return folder
