"""Matrices, as spreadsheets save them."""

import csv
from pathlib import Path

import openpyxl
import pytest

import autotune
from tests.helpers import ROOT, close, metrics

EXPECTED = [[0.5, 0.5, 0], [0.25, 0, 0.75], [0, 0, 1]]
FORMS = {
    "bare": "0.5,0.5,0\n0.25,0,0.75\n0,0,1",
    "labels": ",A,B,C\nA,0.5,0.5,0\nB,0.25,0,0.75\nC,0,0,1\n",
    "a corner": "from/to,A,B,C\nA,0.5,0.5,0\nB,0.25,0,0.75\nC,0,0,1",
    "labels on top": "A,B,C\n0.5,0.5,0\n0.25,0,0.75\n0,0,1",
    "labels at the side": "A,0.5,0.5,0\nB,0.25,0,0.75\nC,0,0,1",
    "no corner cell": "A,B,C\nA,0.5,0.5,0\nB,0.25,0,0.75\nC,0,0,1",
    "numbers as labels": ",0,1,2\n0,0.5,0.5,0\n1,0.25,0,0.75\n2,0,0,1",
    "numbers and a corner": "from,1,2,3\n1,0.5,0.5,0\n2,0.25,0,0.75\n3,0,0,1",
    "columns in another order": ",C,A,B\nA,0,0.5,0.5\nB,0.75,0.25,0\nC,1,0,0",
    "a header in capitals": ",A,B,C\na,0.5,0.5,0\nb,0.25,0,0.75\nc,0,0,1",
    "a column of totals": ",A,B,C,Sum\nA,0.5,0.5,0,1\nB,0.25,0,0.75,1\nC,0,0,1,1",
    "a row of totals": ",A,B,C\nA,0.5,0.5,0\nB,0.25,0,0.75\nC,0,0,1\nTotal,0.75,0.5,1.75",
    "a column of remarks": ",A,B,C,Notes\nA,0.5,0.5,0,the start\nB,0.25,0,0.75,\nC,0,0,1,",
    "decimal commas": ";A;B;C\r\nA;0,5;0,5;0\r\nB;0,25;0;0,75\r\nC;0;0;1\r\n",
    "quoted decimal commas": '"0,5","0,5",0\n"0,25",0,"0,75"\n0,0,1',
    "tabs and percentages": "50%\t50 %\t0%\n25,0%\t0%\t75%\n0%\t0%\t100%",
    "fractions and gaps": "1/2,1/2,\n1/4,,3/4\n,,1",
    "a mark, a title, a note": (
        "\ufeffMy game,,,\n,,,\n,A,B,C\nA,.5,.5,\nB,.25,,.75\nC,,,1\n\nSource: me,,,"
    ),
    "an empty margin": ",,,,,\n,,A,B,C,\n,A,.5,.5,,\n,B,.25,,.75,\n,C,,,1,",
    "a separator line": "sep=;\n0.5;0.5;0\n0.25;0;0.75\n0;0;1",
    "percentages with no sign": "50,50,0\n25,0,75\n0,0,100",
    "counts, with margins": "to,A,B,C,All\nA,2,2,0,4\nB,2,0,6,8\nAll,4,2,6,12",
    "a row of zeros": "0.5,0.5,0\n0.25,0,0.75\n0,0,0",
    "an ending with no row": "from,A,B,C\nA,0.5,0.5,0\nB,0.25,0,0.75",
    "numbers, and an ending with no row": "from,1,2,3\n1,0.5,0.5,0\n2,0.25,0,0.75",
    "a prefix": ",p_A,p_B,p_C\nA,0.5,0.5,0\nB,0.25,0,0.75\nC,0,0,1",
    "R's prefix": '"","X1","X2","X3"\n"1",0.5,0.5,0\n"2",0.25,0,0.75\n"3",0,0,1',
    "aligned by spaces": "    A    B    C\nA  0.5  0.5  0\nB  0.25 0    0.75\nC  0    0    1",
    "Markdown": "| |A|B|C|\n|---|---|---|---|\n| A |.5|.5| |\n| B |.25| |.75|\n| C | | |1|",
    "edges": "A,A,0.5\nA,B,0.5\nB,A,0.25\nB,C,0.75",
    "edges with counts": "Source;Target;Weight\n1;1;3\n1;2;3\n2;1;1\n2;3;2\n2;3;1",
    "edges among other columns": "p,id,to,from,\n.5,1,A,A,\n.5,2,B,A,\n.25,3,A,B,\n.75,4,C,B,",
    "moves that were seen": "from,to\nA,A\nA,B\nB,A\nB,C\nB,C\nB,C",
    "columns": "0.5,0.25,0\n0.5,0,0\n0,0.75,1",
}


def load(text):
    Path("m.csv").write_bytes(text.encode())
    return autotune.load_game("m.csv")


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_matrix(form):
    game = load(FORMS[form])
    assert autotune.table(game, "matrix").to_numpy().tolist() == EXPECTED
    assert ("by columns" in game.notes[0]) == (form == "columns")
    assert autotune.analyze(game).metrics["moves"] == close(4)


def test_when_both_sum_to_one_rows_are_used_and_it_says_so():
    game = load(",1,\n,,1\n1,,")
    assert "Both" in game.notes[0]
    assert autotune.analyze(game, ["moves_to.2"]).metrics == {"moves_to.2": 1}


def test_rounded_rows_are_scaled_with_a_note():
    analysis = autotune.analyze(load("0.33,0.33,0.33\n0,1,0\n0,0,1"), exact=True)
    assert analysis.exact["moves"] == "3/2"
    assert "row 1 sum to 0.99" in analysis.notes[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (",A,B,C\nA,0.5,0.5,0\nB,0.3,0.3,0.3\nC,0,0,1", "row B: the chances sum to 0.9"),
        ("50.5,40\n0,100", "sum to 90.5, not to 100"),
        ("from,cave,cmap\ncamp,.5,.5\ncave,.5,.5", "Either a name is misspelt"),
        (",A,B\nA,0.5,x\nB,0,1", "row A, column B"),
        (",Low,Mid\nBottom,6,3\nMid,2,4", "Either a name is misspelt"),
        ("0.5,0.5\n-1,2", "row 2, column 1"),
        (",A,X\nA,0.5,0.5\nB,0,1", '"B" and "X"'),
        ("1,0,0,0\n0,1,0,0", "2 rows and 4 columns"),
        ("", "no table"),
    ],
)
def test_a_faulty_matrix(text, words):
    with pytest.raises(autotune.InputError, match=words):
        load(text)


FILES = ROOT / "tests" / "faults" / "files"
SAVED = {  # each with its separator, and a figure
    "ending_has_no_row.csv": (",", "moves", 12),
    "counts.csv": (",", "long_run.Low", 30 / 83),
    "edge_list.csv": (",", "long_run.A", 5 / 6),
    "from_to.csv": (",", "long_run.A", 5 / 6),
    "dust.csv": (",", "moves", 9.10506),
    "spaces.csv": (" ", "long_run.1", 5 / 6),
    "tabs.txt": ("\t", "moves", 2),
    "bar_in_label.csv": (",", "long_run.a|b", 5 / 6),
}


@pytest.mark.parametrize("name", SAVED)
def test_tables_as_people_save_them_and_as_workbooks(name):
    separator, metric, expected = SAVED[name]
    book = openpyxl.Workbook()
    for row in csv.reader((FILES / name).read_text().splitlines(), delimiter=separator):
        book.active.append([float(cell) if cell[:1].isdigit() else cell or None for cell in row])
    book.save("m.xlsx")
    for path in (FILES / name, Path("m.xlsx")):
        assert metrics(path, metric) == close(expected, 1e-6)
        assert sum("scaled" in note for note in autotune.load_game(path).notes) <= 1


def test_a_cross_table_whose_start_has_no_column():
    game = load("from,cave,win\nbeach,3,1\ncave,1,1")
    assert autotune.analyze(game, ["moves"]).metrics == {"moves": close(2.5)}


def test_notes_say_how_a_table_was_taken():
    assert "--start 1" in autotune.load_game(FILES / "starts_on_an_ending.csv").notes[-1]
    assert "numbered from 1 to 2" in autotune.load_game(FILES / "spaces.csv").notes[-1]
    assert "counts" in autotune.load_game(FILES / "counts.csv").notes[0]


def test_a_workbook_that_is_none():
    Path("m.xlsx").write_text("0.5,0.5\n0,1")
    with pytest.raises(autotune.InputError, match="as a workbook"):
        autotune.load_game("m.xlsx")


def test_a_game_that_notepad_saved_as_text():
    Path("g.toml.txt").write_text("board.squares = 2")
    assert metrics(Path("g.toml.txt"), "moves") == close(1)
