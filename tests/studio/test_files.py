"""Beginning, opening, saving and undoing. No work is ever lost."""

import os
import tomllib
from pathlib import Path

import pytest

import autotune
from autotune.studio.files import desk
from tests.helpers import close, files_in, goal, metrics, write
from tests.studio.asking import BOARD, HOME, asker, client, edit, ends, move, retype, tables

pytestmark = pytest.mark.outside


def test_a_new_board_has_its_name_and_size():
    file = asker("")("new", kind="board", name=' Öl & "Wasser" ', squares=7)["file"]
    assert file == "öl_wasser/öl_wasser.toml"
    assert autotune.load_game(file).name == 'Öl & "Wasser"'
    assert metrics(Path(file), "moves") == close((7 / 6) ** 5)  # to roll a sum of 6 or more


@pytest.mark.parametrize("kind", ["board", "rules", "flowchart"])
def test_a_new_game_works_at_once(kind):
    ask = asker(asker("")("new", kind=kind, name="Mine")["file"])
    assert ask("view")["game"]["sliders"]
    assert all(row["value"] is not None for row in ask("figures")["rows"])


@pytest.mark.parametrize("given", [{"name": " "}, {"squares": 1}, {"squares": 2.5}, {"kind": "x"}])
def test_a_new_game_that_is_refused_leaves_nothing(given):
    assert "refused" in asker("")("new", **{"kind": "board", "name": "Mine"} | given)
    assert not list(Path().iterdir())


def test_a_name_never_takes_a_folder_that_is_there_or_unusable():
    names = ["Race", "race", "../race", "CON", "studies", "?"]
    folders = [asker("")("new", kind="board", name=one)["file"].split("/")[0] for one in names]
    assert folders == ["race", "race_2", "race_3", "con_game", "studies_game", "game"]


def test_save_as_leaves_the_first_game_alone():
    ask = asker(goal("goals.moves.max = 99  # why", BOARD))
    before = {name: Path(name).read_text() for name in ("game.toml", "goal.toml")}
    move(ask, "portal.3", 14, to=20)
    copy = ask("save_as", name="Second try")["file"]
    shown = asker(copy)("view")
    assert (shown["game"]["title"], ends(shown), shown["faults"]) == ("Second try", [(3, 20)], [])
    assert shown["goal"]["pins"] == ["portal.3"]
    assert "# why" in shown["texts"]["goal"]
    assert autotune.tune(copy, trials=1).met
    assert before == {name: Path(name).read_text() for name in before}
    assert not ask("view")["unsaved"]


def test_redo_outlives_the_server():
    ask = asker(path := write("race.toml", BOARD))
    moved = move(ask, "portal.3", 14, to=20)["texts"]
    ask("step", back=True)
    assert asker(path)("step", back=False)["texts"] == moved


def test_unsaved_work_of_an_earlier_release_opens():
    ask = asker(path := write("race.toml", BOARD))
    moved = move(ask, "portal.3", 14, to=20)["texts"]
    [kept] = Path(".autotune").glob("*.json")
    kept.write_text(kept.read_text().replace(', "redo": []', ""))
    assert "redo" not in kept.read_text()
    assert asker(path)("view")["texts"] == moved


def test_files_that_changed_while_it_was_shut_open_as_they_are():
    ask = asker(path := write("race.toml", BOARD))
    move(ask, "portal.3", 14, to=20)
    ask("save")
    path.write_text(theirs := path.read_text().replace("30", "31"))
    shown = asker(path)("view")
    assert (shown["texts"]["game"], shown["unsaved"]) == (theirs, False)


def test_work_that_can_be_redone_is_not_dropped_unasked():
    ask = asker(path := write("race.toml", BOARD))
    assert not ask("watch")["has_own_work"]
    move(ask, "portal.3", 14, to=20)
    path.write_text(BOARD + "# theirs\n")
    ask("step", back=True)
    assert ask("watch") == {"revision": 2, "outside": ["race.toml"], "has_own_work": True}


def test_loading_their_version_leaves_no_dead_pin():
    ask = asker(goal("goals.moves.max = 7", BOARD))
    move(ask, "portal.3", 14, **{"from": 5})
    write("game.toml", BOARD.replace("30", "31"))
    shown = ask("take_from_disk")
    assert (ends(shown), shown["goal"]["pins"], shown["faults"]) == ([(3, 14)], [], [])
    assert ask("retune")["outcome"] in ("tuned", "missed")


def test_a_pin_that_was_typed_and_names_nothing_is_shown():
    ask = asker(goal('start_from = "game.toml"\nlock = ["portal.4"]\ngoals.moves.max = 9', BOARD))
    [fault] = ask("view")["faults"]
    assert (fault["text"], fault["line"]) == ("goal", 3)
    assert "portal.3" in fault["fix"]


@pytest.mark.parametrize("slipped", ["game", "goal"])
@pytest.mark.parametrize("opened", ["race.toml", "race_goal.toml"])
def test_a_file_with_a_slip_is_listed_and_opens_at_it(slipped, opened):
    write("race.toml", "[board]\nsquares = 30\n")
    ask = asker(write("race_goal.toml", 'game = "race.toml"\n[goals]\nmoves = 30\n'))
    retype(ask, slipped, "30", "= 30")
    ask("save")
    assert [one["file"] for one in ask("start")["files"]] == ["race.toml", "race_goal.toml"]
    shown = asker(opened)("view")
    assert (shown["file"], shown["game_file"]) == ("race_goal.toml", "race.toml")
    line = 2 if slipped == "game" else 3
    assert [(one["text"], one["line"]) for one in shown["faults"]] == [(slipped, line)]


def test_a_slip_in_the_name_of_the_game_can_be_mended():
    write("race.toml", BOARD)
    ask = asker(write("aim.toml", 'game = "race.toml\n[goals]\nmoves = 30\n'))
    assert ask("view")["faults"][0]["line"] == 1
    retype(ask, "goal", "race.toml", 'race.toml"')
    ask("save")
    assert (ask("view")["game_file"], ask("view")["faults"]) == ("race.toml", [])


def test_save_can_be_tried_again(monkeypatch):
    ask, write_whole = asker(goal("goals.moves.max = 99", BOARD)), desk.write_whole
    texts = move(ask, "portal.3", 14, to=20)["texts"]

    def all_but_the_goal(path, text):
        if path.name == "goal.toml":
            raise OSError(28, os.strerror(28), str(path))
        write_whole(path, text)

    with monkeypatch.context() as patch:
        patch.setattr(desk, "write_whole", all_but_the_goal)
        assert not ask("save")["refused"]["outside"]
    assert not ask("save")["unsaved"]
    assert {which: Path(f"{which}.toml").read_text() for which in texts} == texts


def test_a_read_only_file_is_refused_before_anything_is_written():
    ask = asker(path := goal("goals.moves.max = 99", BOARD))
    path.chmod(0o444)
    move(ask, "portal.3", 14, to=20)
    before = files_in(".")
    assert "Save as" in ask("save")["refused"]["fix"]
    assert files_in(".") == before


def test_a_file_keeps_its_mode_its_line_ends_and_its_mark():
    path = Path("race.toml")
    path.write_bytes(before := BOARD.replace("\n", "\r\n").encode("utf-8-sig"))
    path.chmod(0o600)
    ask = asker(path)
    move(ask, "portal.3", 14, to=20)
    assert not ask("save")["unsaved"]
    assert path.read_bytes() == before.replace(b"14", b"20")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_tab_that_is_behind_is_refused():
    own = client()

    def retyped(tab, seen, text):
        headers = {"Studio-Tab": tab, "Studio-Revision": seen}
        given = {"edit": {"do": "text", "which": "game", "text": text}}
        url = "/secret/ask/edit?file=race.toml"
        return own.post(url, base_url=HOME, headers=headers, json=given).json

    write("race.toml", BOARD)
    retyped("first", 0, BOARD + "# a\n")
    assert retyped("first", 0, BOARD + "# ab\n")["revision"] == 2  # it may run ahead of answers
    assert "another tab" in retyped("second", 0, BOARD + "# c\n")["refused"]["problem"].lower()
    assert retyped("second", 2, BOARD + "# abc\n")["revision"] == 3


COMMENTED = """# The whole board
[board]
squares = 30

# the short ladder
[[portal]]
from = 3
to = 9  # nearly home

# the long snake
[[portal]]
from = 25
to = 4

# what it costs
[money]
start = 9
"""


def test_a_comment_stays_with_its_piece():
    ask = asker(write("race.toml", COMMENTED))
    text = edit(ask, "add", species="up_portals")["texts"]["game"]
    assert "# what it costs\n[money]" in text
    text = edit(ask, "remove", name="portal.3", to=9)["texts"]["game"]
    assert "# the long snake\n[[portal]]\nfrom = 25" in text
    assert text.endswith("gone:\n# the short ladder\n# nearly home\n")
    assert len(tomllib.loads(text)["portal"]) == 2


def test_a_game_in_play_outlasts_a_reload():
    ask = asker(write("race.toml", "board.squares = 99"))
    lines = ask("play", anew=True)["lines"] + ask("play")["lines"] + (last := ask("play"))["lines"]
    assert ask("play", look=True) == last | {"lines": lines}
    assert tables(retype(ask, "game", "99", "98"))["board"]["squares"] == 98
    assert ask("play", look=True)["places"] == [1]


def test_an_overwrite_that_fails_is_asked_about_again():
    ask = asker(path := write("race.toml", BOARD))
    move(ask, "portal.3", 14, to=20)
    path.write_text(BOARD + "# theirs\n")
    path.chmod(0o444)
    assert "read-only" in ask("save", overwrite=True)["refused"]["problem"]
    path.chmod(0o644)
    assert ask("save")["refused"]["outside"]
