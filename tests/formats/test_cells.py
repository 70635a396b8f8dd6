"""A cell is read as it was meant, or it gets a message. So does a sheet of another kind."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

import autotune
from tests.helpers import ROOT, write

FILES = ROOT / "tests" / "faults" / "files"
KINDS = "Three kinds of sheet are read"
BOARD = [["square", "to", "notes"], [3, 9, "a"], [5, None, "b"], [20]]
MATRIX = [[None, "A", "B"], ["A", 0.5, 0.5], ["B", None, 1]]
MOVES = [["from", "to", "chance"], ["A", "A", 0.5], ["A", "B", 0.5], ["B", "B", 1]]


def refusal(path):
    with pytest.raises(autotune.InputError) as caught:
        autotune.load_game(path)
    assert caught.value.file == str(path)
    return str(caught.value)


def workbook(rows, merged=None, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for address, value in cells.items():
        book.active[address] = value
    if merged:
        book.active.merge_cells(merged)
    book.save("game.xlsx")
    return Path("game.xlsx")


def matrix_of(text):
    return autotune.table(autotune.load_game(write("m.csv", text)), "matrix").to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("error_cell.xlsx", "cell B3: it shows #REF!"),
        ("formula_cell.xlsx", "cell B3: its formula has never been worked out"),
        ("thousands.csv", 'money.start: "2,000" could be thousands, or a decimal.\nWrite 2000'),
        ("pairs.csv", "add a row with only the last square's number"),
        ("card_list.csv", KINDS),
    ],
)
def test_a_sheet_that_could_be_misread(cli, name, words):
    ran = cli("analyze", FILES / name)
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err


@pytest.mark.parametrize("rows", [BOARD, MATRIX, MOVES], ids=["board", "matrix", "moves"])
@pytest.mark.parametrize("value", ["#DIV/0!", "#N/A", "=A2+10"])
def test_a_cell_with_no_value_is_named(rows, value):
    assert "cell B3: " in refusal(workbook(rows, B3=value))


@pytest.mark.parametrize("rows", [BOARD, MATRIX, MOVES], ids=["board", "matrix", "moves"])
def test_a_merged_cell_is_named(rows):
    assert "cell B3: it is part of the merged cells B2:B3" in refusal(workbook(rows, "B2:B3"))


def test_an_error_that_was_saved_as_csv_is_named():
    assert "cell B3: it shows #REF!" in refusal(write("b.csv", "square,to\n\n3,#REF!\n20,"))


def test_a_title_or_a_note_may_be_merged_or_broken():
    for path in (
        lambda: workbook([["My game"], *BOARD], "A1:C1"),
        lambda: workbook(BOARD, "C2:C3"),
        lambda: workbook(BOARD, C2="#REF!", C3="=A2"),
    ):
        assert autotune.load_game(path()).document["portal"] == [{"from": 3, "to": 9}]


def test_a_formula_gives_its_saved_result():
    source = workbook(BOARD, B3="=A3+10")
    with zipfile.ZipFile(source) as old, zipfile.ZipFile("saved.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).replace(b"<v />", b"<v></v>")
            new.writestr(name, text.replace(b"<v></v>", b"<v>15</v>"))
    assert autotune.load_game("saved.xlsx").document["portal"][1] == {"from": 5, "to": 15}


@pytest.mark.parametrize(
    ("separator", "cell", "value"),
    [
        (",", "2 000", 2000),
        (",", "2\u00a0000", 2000),
        (",", "2'000", 2000),
        (",", "\uff12\uff10", 20),
        (",", "\u22123", -3),
        (",", "3-", -3),
        (",", "1.125", 1.125),
        (";", "1,125", 1.125),
        (";", "0,125", 0.125),
    ],
)
def test_a_number_that_can_mean_only_one_thing(separator, cell, value):
    text = "square,setting,value\n20,numbers.x,".replace(",", separator) + cell
    assert autotune.load_game(write("b.csv", text)).document["numbers"] == {"x": value}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("square;setting;value\n20;money.start;2.500", "Write 2500 for the one, or 2.5"),
        ("square,setting,value\n20,money.start,2.000", "Write 2000 for the one, or 2 "),
        (',A,B\nA,"1,200",300\nB,5,"2,000"', '"1,200" could be thousands'),
        ('from,to,count\nA,B,"1,200"\nA,A,300\nB,A,5', '"1,200" could be thousands'),
        ("square,to,chance\n3,9,01-Feb\n20,", 'square 3, chance: "01-Feb" is a date'),
        (",A,B\nA,2025-01-02,0.5\nB,0,1", 'row A, column A: "2025-01-02" is a date'),
        ("square,name,coins\n3,Tip,3\n20,", "loses on landing is `money`"),
        ("square,money\n3,-$4\n20,", "Write a plain number"),
        ("square,to,chance\n3,9,n/a\n20,", 'square 3, chance: "n/a" is no number'),
        ("square,to,portal_cost\n3,9,$5\n20,", 'square 3, portal_cost: "$5" is no number'),
        ("square,name,to\n3,a,11\n19,b,6", "Add a row with only the last square's number"),
        ("square,name,to", "no row for any square"),
        ("n/a,0.5,0\n0.25,0,0.75\n0,0,1", '"n/a" stands where a matrix would have a chance'),
        (",A,B\nA,1.001,-0.001\nB,0,1", '"-0.001" is not a chance'),
        ("from,to,p\nCamp,Cave,1\nCave,CAMP,.5\nCave,Camp,.5", "could be one state"),
        ("from,to,p\nCamp,Cave,.5\n,Camp,.5\nCave,Camp,1", "doesn't say where it is from"),
    ],
)
def test_a_cell_that_is_unclear(text, words):
    assert words in refusal(write("b.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        "from,to\n3,11\n9,4\n14,18",
        "start,end\n3,11\n9,4",
        "3,11\n9,4\n14,18",
        "3,11\n9,4\n14,18\n19,6",
        "square,to,kind\n3,11,ladder\n9,4,snake",
        "from,to,cost\n3,11,2\n9,4,0\n14,18,1\n19,6,0",
    ],
)
def test_a_list_of_ladders_is_asked_for_its_last_square(text):
    assert "no last square" in refusal(write("b.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        "Card,Kind\nA,move\nB,money\nC,move",
        "Card,Kind,Count\nA,move,2\nB,money,3\nC,move,1",
        "item,price\nsword,10\nshield,5",
        "item,price,weight\nsword,10,3\nshield,5,2",
        "roll,chance\n1,0.5\n2,0.25\n3,0.25",
        "hello",
    ],
)
def test_a_sheet_of_another_kind_is_told_the_kinds(text):
    assert KINDS in refusal(write("b.csv", text))


def test_a_workbook_of_another_program():
    assert "as .xlsx, or as CSV" in refusal(write("game.ods", ""))


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nA,0.5,0.5,-2.2e-16\nB,0.25,0,0.75\nC,0,0,1",
        ",2,1,3\n1,0.25,0.5,0\n2,0,0.5,0\n3,0.75,0,1",  # by columns
        ",3,1,2\n1,0,0.5,0.5\n2,0.75,0.25,0\n3,1,0,0",
        "A,B,C,\n0.5,0.5,0,A\n0.25,0,0.75,B\n0,0,1,C",
        ",A,B,C\nA,1 500,1 500,0\nB,500,0,1 500\nC,0,0,0",
        "from,to,p\nAA,AA,.5\nAA,Aa,.5\nAa,AA,.25\nAa,aa,.75",
        "Moves,of my game\nfrom,to,p\nA,A,.5\nA,B,.5\nB,A,.25\nB,C,.75\nTotal,,2",
    ],
)
def test_other_forms_of_one_matrix(text):
    assert matrix_of(text) == [[0.5, 0.5, 0], [0.25, 0, 0.75], [0, 0, 1]]


def test_two_numbered_states_with_counts_are_no_ladders():
    assert matrix_of("1,2\n3,1\n2,2") == [[0.75, 0.25], [0.5, 0.5]]


def test_a_board_whose_numbers_a_program_wrote():
    text = "square,to,remarks\n3.0,1.1E+01,up\n20.0,,"
    for rows in (text, text.replace(",remarks", "").replace(",up", "")):
        document = autotune.load_game(write("b.csv", rows)).document
        assert (document["board"], document["portal"]) == ({"squares": 20}, [{"from": 3, "to": 11}])


FORMULAS = """
numbers = { n = 20, toll = 2, rate = 1.125, costs = [1, 2], half = "n // 2" }
board = { squares = "n", start = "toll" }
money = { start = "10 * n", square_cost = "toll" }
portal = [{ from = "half", to = "n - 1", cost = "-toll", chance = "1 / rate" }]
square = [{ at = "half + 1", money = ["toll", "costs[1]"] }]
"""


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
@pytest.mark.parametrize("text", [(FILES / "sheet_formula.toml").read_text(), FORMULAS])
def test_a_board_with_formulas_comes_back_from_its_sheet(cli, text, name):
    path = write("b.toml", text)
    assert cli("export", path, "--to", "sheet", "--out", name).status == 0
    before, after = (cli("export", one, "--to", "json").json for one in (path, name))
    assert after | {"rules": 0} == before | {"rules": 0}
    assert autotune.load_game(name).document["board"]["squares"] == "n"
