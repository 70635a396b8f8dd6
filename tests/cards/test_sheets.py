"""A game whose cards lie in a sheet: its messages, its study, and its results."""

import shutil
import tomllib
from pathlib import Path

import openpyxl
import pytest

import autotune
from tests.formats.test_table_sheets import patched, saved, workbook
from tests.helpers import REFERENCE, close, files_in, write

pytestmark = pytest.mark.outside
SHEET = (
    "\ufeffMarket;;;;\r\n\r\nName;Cost;Victory Points;do;Art\r\n"
    'Hut;2;1;;#REF!\r\nBarn;6;3,0;;"big;\nred \x1b"\r\n\r\nPrices are from May.\r\n'
)
GAME = """
[tables]
cards = "data/market.csv"
[rules]
turn = '''
purse = roll("d6")
for card in cards:
    if card.cost <= purse:
        tally("points", card.victory_points)
        play(card)
end()
'''
"""
# The Hut gives 5/6, and a Barn that costs c gives 3 * (7 - c) / 6.
GOAL = """
game = "market.toml"
goals = { "total.points" = { target = "17/6", within = 0.01 } }
vary = { "cards.Barn.cost" = [1, 6] }
run = { boards = 1 }
"""
STUDY = Path("studies/goal")


def market(sheet=SHEET, game=GAME):
    Path("data").mkdir(exist_ok=True)
    Path("data/market.csv").write_bytes(sheet.encode())
    write("market.toml", game)
    write("goal.toml", GOAL)


def points(game):
    return autotune.analyze(autotune.load_game(game), ["total.points"]).metrics["total.points"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("six;3;", 'row 5 (Barn), cell B5: "six" is not a number'),
        ("6;#N/A;", "row 5 (Barn), cell C5: it shows #N/A"),
        ("6;3;tally(", "row 5 (Barn), cell D5: "),
        ("6;3;x = gold", "row 5 (Barn), cell D5: "),
        ('6;3;"x = roll(2) - 1\ntally(\u201cy\u201d, 1 / x)"', "row 5 (Barn), cell D5: line 2"),
    ],
)
def test_a_slip_in_the_sheet_names_its_row(cli, cells, message):
    market(SHEET.replace("6;3,0;", cells))
    for command in (["analyze", "market.toml"], ["run", "goal.toml"]):
        ran = cli(*command)
        assert ran.status == 2
        assert f"data/market.csv: {message}" in ran.err


@pytest.mark.parametrize(
    ("hut", "barn", "test"),
    [
        ("Yes", "no", "card.rare"),
        ("x", "", "card.rare"),
        ("FALSE", "TRUE", "not card.rare"),
        ("yes", "no", "card.rare == True"),
        ("yes", "no", "[card.rare][0]"),
        ("yes", "maybe", 'card.rare == "yes"'),
    ],
)
def test_a_column_of_yes_and_no(hut, barn, test):
    sheet = f"name,victory points,rare\nHut,1,{hut}\nBarn,3,{barn}\n"
    market(sheet, GAME.replace("card.cost <= purse", test).replace("play(card)", ""))
    assert points("market.toml") == 1


@pytest.mark.parametrize(
    ("hut", "barn", "test", "message"),
    [
        ("yes", "no", 'card.rare == "yes"', "Write `if card.rare` or `if not card.rare`."),
        ("x", "", '[card.rare][0] in ["x"]', '`rare` is never "x".'),
        ("3", "X", "card.rare", 'cell C3: "X" is not a number'),
        ("yes", "maybe", "card.rare", "cell C3: the rules ask whether `rare` is true"),
    ],
)
def test_yes_and_no_are_never_mixed_with_labels_or_numbers(hut, barn, test, message, cli):
    sheet = f"name,victory points,rare\nHut,1,{hut}\nBarn,3,{barn}\n"
    market(sheet, GAME.replace("card.cost <= purse", test).replace("play(card)", ""))
    ran = cli("analyze", "market.toml")
    assert ran.status == 2
    assert message in " ".join(ran.err.split())


def test_other_text_is_never_taken_for_true(cli):
    market(
        game=GAME.replace("card.cost <= purse", "card.art").replace("play(card)", ""),
        sheet=SHEET.replace("#REF!", ""),
    )
    assert "cell E5: the rules ask whether `art` is true" in cli("analyze", "market.toml").err


def test_a_missing_sheet_is_named(cli):
    write("market.toml", GAME)
    assert "tables.cards: there is no file data/market.csv" in cli("analyze", "market.toml").err


def test_a_row_that_was_taken_as_a_note_is_told_of(cli):
    market(SHEET + "\r\nDud\r\n")
    note = 'data/market.csv: Row 9, "Dud", is taken as a note.'
    assert note in " ".join(cli("analyze", "market.toml").out.split())
    assert note in " ".join(cli("run", "goal.toml").out.split())
    write("market.toml", GAME + '[piles]\ndeck = { of = "cards", start = { Dud = 1 } }')
    assert note in " ".join(cli("analyze", "market.toml").err.split())


def test_a_result_is_the_same_sheet_and_outlasts_the_designers_files(cli):
    market()
    ran = cli("run", "goal.toml")
    assert ran.status == 0
    assert "\n  Barn: cost 6 to 3\n" in ran.out
    assert "cards.Barn.cost =" not in ran.out
    assert "Barn: cost 6 to 3" in cli("compare", "market.toml", STUDY / "best.toml").out
    assert Path("data/market.csv").read_bytes() == SHEET.encode()
    for result in [STUDY / "best.toml", *STUDY.glob("boards/*.toml")]:
        sheet = result.parent / tomllib.loads(result.read_text())["tables"]["cards"]
        assert sheet.read_bytes() == SHEET.replace("Barn;6", "Barn;3").encode()
    shutil.rmtree("data")
    moved = STUDY.rename("moved")
    assert points(moved / "best.toml") == close(17 / 6)
    assert cli("report", moved).status == 0
    assert "<li>Barn: cost 6 to 3</li>" in (moved / "report.html").read_text()
    (moved / "best.market.csv").unlink()
    assert "changed" not in cli("run", moved / "goal.toml", "--out", moved).out
    assert points(moved / "best.toml") == close(17 / 6)


def test_a_study_goes_on_only_with_the_same_sheet(cli):
    market()
    cli("run", "goal.toml")
    assert "moved" not in cli("run", "goal.toml").out
    assert not list(STUDY.glob("*edited*"))
    market(SHEET.replace("May", "June"))
    assert "moved to studies/goal.1" in cli("run", "goal.toml").out
    assert b"June" in (STUDY / "best.market.csv").read_bytes()
    assert b"May" in Path("studies/goal.1/best.market.csv").read_bytes()


def test_a_results_sheet_that_was_edited_is_kept_with_its_game(cli):
    market()
    cli("run", "goal.toml")
    (STUDY / "best.market.csv").write_bytes(SHEET.replace("Barn;6", "Barn;1").encode())
    assert "That version is now best.edited.market.csv." in cli("run", "goal.toml").out
    assert points(STUDY / "best.edited.toml") == close(23 / 6)
    assert points(STUDY / "best.toml") == close(17 / 6)


def test_no_command_writes_the_sheet_that_it_reads(cli):
    market()
    cli("run", "goal.toml")
    assert cli("export", "market.toml", "--to", "csv", "--out", "data/market.csv").status == 2
    write("market.toml", GAME.replace("data/market", "studies/goal/best.market"))
    before = files_in(STUDY)
    assert "can't move aside" in cli("run", "goal.toml").err
    assert files_in(STUDY) == before


def test_a_workbook_comes_back_as_a_workbook(cli):
    market(game=GAME.replace("data/market.csv", "book.xlsx#Cards"))
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    page = book.create_sheet("Cards")
    for row in [["name", "cost", "victory points"], ["Hut", 2, 1], ["Barn", 6, 3, "=B3*2"]]:
        page.append(row)
    book.save("book.xlsx")
    result = autotune.tune(tomllib.loads(GOAL) | {"game": autotune.load_game("market.toml")})
    assert tomllib.loads(result.best.read_text())["tables"] == {"cards": "best.book.xlsx#Cards"}
    assert cli("export", result.best, "--to", "xlsx", "--out", "new.xlsx").status == 0
    new = openpyxl.load_workbook("new.xlsx")
    assert list(new["Cards"].values)[2] == ("Barn", 3, 3, "=B3*2")
    assert new.worksheets[0]["A1"].value == "Read me"


@pytest.mark.parametrize("sheet", ["out.csv", "out.xlsx"])
def test_inline_rows_stay_inline_and_can_be_exported(cli, sheet):
    rows = [f'{{ name = "{n}", cost = {c}, victory_points = {p} }}' for n, c, p in ("H21", "B63")]
    market(game=GAME.replace('"data/market.csv"', f"[{', '.join(rows)}]"))
    write("goal.toml", GOAL.replace("Barn", "B"))
    assert "B: cost 6 to 3" in cli("run", "goal.toml").out
    assert '{name = "B", cost = 3, victory_points = 3},\n' in (STUDY / "best.toml").read_text()
    cli("export", STUDY / "best.toml", "--to", "sheet", "--out", sheet)
    assert points(write("again.toml", GAME.replace("data/market.csv", sheet))) == close(17 / 6)


def test_a_run_tells_of_the_formulas_that_it_could_not_follow(cli):
    market(game=GAME.replace("data/market.csv", "book.xlsx"))
    head = ["name", "cost", "victory points", "ratio"]
    book = workbook(head, ["Hut", 2, 1], ["Barn", "=2*3", "=B3/2", "=C3/B3"])
    results = {"2*3": 6, "B3/2": 3, "C3/B3": 0.5}
    pairs = [(formula, f"<f>{formula}</f><v>{value}</v>") for formula, value in results.items()]
    Path("book.xlsx").write_bytes(patched(saved(book), *pairs))
    out = " ".join(cli("run", "goal.toml").out.split())
    assert "In best.book.xlsx, a number has replaced the formula of B3." in out
    assert "the search held the formulas of `victory_points` at their old results." in out
    assert points(STUDY / "best.toml") == close(17 / 6)


def test_an_example_brings_its_sheet(cli, monkeypatch):
    shutil.copytree(REFERENCE / "cards", "shipped/games")
    monkeypatch.setattr("autotune.core.examples.shipped", lambda **_: Path("shipped"))
    assert cli("init", "village").status == 0
    sheet = (REFERENCE / "cards" / "village.csv").read_bytes()
    assert Path("configs/games/village.csv").read_bytes() == sheet
