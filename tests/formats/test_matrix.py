"""Matrices, as spreadsheets save them."""

from pathlib import Path

import pytest

import autotune
from tests.helpers import close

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
        ("50,50\n0,100", "% sign"),
        (",A,B\nA,0.5,x\nB,0,1", "row A, column B"),
        ("0.5,0.5\n-1,2", "row 2, column 1"),
        (",A,X\nA,0.5,0.5\nB,0,1", '"B" and "X"'),
        ("1,0,0,0\n0,1,0,0", "2 rows and 4 columns"),
        ("", "no table"),
    ],
)
def test_a_faulty_matrix(text, words):
    with pytest.raises(autotune.InputError, match=words):
        load(text)
