"""The files that we write."""

import stat
from pathlib import Path

import pytest

from autotune.core.files import write_whole
from tests.helpers import ROOT, peer, write

pytestmark = pytest.mark.outside
FILES = ROOT / "tests" / "faults" / "files"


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


GAME = "board.squares = 6"


@pytest.mark.parametrize(
    ("words", "better"),
    [
        ("analyze --report x.pdf", "x.html"),
        ("analyze --report x.DOCX", "x.html"),
        ("draw --out x.jpg", "x.png"),
        ("draw --out x.tiff", "x.svg"),
        ("print --out x.html", "x.pdf"),
        ("export --to csv --out x.xlsx", "x.csv"),
        ("export --to xlsx --out x.csv", "x.xlsx"),
        ("export --to sheet --out x.ods", "x.xlsx"),
        ("export --to dot --out x.png", "x.dot"),
        ("export --to json --out x.csv", "x.json"),
        ("export --to prism --out x.json", "x.pm"),
    ],
)
def test_an_ending_that_promises_another_format_is_refused(cli, words, better):
    ran = cli(*words.split(), write("game.toml", GAME))
    assert ran.status == 2
    assert better in ran.err
    assert not list(Path().glob("x.*"))


@pytest.mark.parametrize(
    ("words", "inside"),
    [
        ("analyze --report x.HTM", "<html"),
        ("analyze --report x", "<html"),
        ("draw --out x.html", "<svg"),
        ("draw --out x.v2", "<svg"),
        ("export --to dot --out x.gv", "digraph"),
        ("export --to prism --out x.prism", "dtmc"),
        ("export --to json --out x.txt", '"squares"'),
    ],
)
def test_an_ending_that_is_true_or_promises_nothing_is_kept(cli, words, inside):
    assert cli(*words.split(), write("game.toml", GAME)).status == 0
    assert inside in Path(words.split()[-1]).read_text(encoding="utf-8")


def test_a_game_is_not_written_over_whatever_the_case_of_its_ending(cli):
    other = write("other.TOML", GAME)
    assert cli("draw", write("game.toml", GAME), "--out", other).status == 2
    assert other.read_text() == GAME


def test_storm_reads_a_game_whose_names_are_its_own_words(cli):
    stormpy = peer("stormpy")
    assert cli("export", FILES / "keywords.toml", "--to", "prism", "--out", "game.pm").status == 0
    program = stormpy.parse_prism_program("game.pm")
    questions = 'R{"floor_"}=? [F "max_"]; R{"double"}=? [F "max_"]; R{"moves"}=? [F "max_"]'
    formulas = stormpy.parse_properties(questions, program)
    model = stormpy.build_model[stormpy.Rational](program, formulas)
    start = model.initial_states[0]
    means = [float(stormpy.model_checking(model, one).get_value(start)) for one in formulas]
    assert means == [3 / 6, 3 / 6, 3 * 2]
