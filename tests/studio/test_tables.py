"""Editing tables, tuning their cells, and the sheets that they lie in."""

import base64
import io
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

import autotune
from autotune.studio.draft import Draft
from autotune.studio.edits.rows import with_cells
from tests.helpers import ROOT, close, write
from tests.studio.asking import asker, edit, retype, searched, tables

pytestmark = pytest.mark.outside

# One roll, and one card that it pays for. So each worth below is a sum over six faces.
MARKET = '''name = "Market"

[tables]
cards = "cards.csv"

[piles]
stock = { of = "cards", start = { Hut = 1, Barn = 1 } }

[rules]
turn = """
purse = roll("d6")
bought = choose([card for card in cards if card.cost <= purse])
play(bought)
if bought == "Barn":
    tally("barns")
tally("points", bought.victory_points)
end()
"""

[play]
aim = { maximize = "total.points" }
'''
CARDS = (
    "\ufeffMy cards;;;;\r\n;;;;\r\nName;Cost;Victory Points;do;Art\r\n"
    "Hut;1;1;;Ann\r\nFarm;3;3;;Bo\r\nBarn;4;2;;\r\n;;;;\r\nAsk Ann about the art.;;;;\r\n"
)
GOAL = """game = "market.toml"

[goals]
"worth.*" = { min = 0.1 }  # none is useless

[cases.hasty]
set = { "play.mistakes" = "50%", "cards.Barn.victory_points" = 1 }
goals = { "chosen.Barn" = { max = 0.9 } }

[vary]
"cards.cost" = [1, 4]
"""
INLINE = MARKET.replace(
    '"cards.csv"',
    """[
  # The first is free to all.
  { name = "Hut", cost = 1, "Victory Points" = 1 },
  { name = "Farm", cost = 3, "Victory Points" = 3, do = "" },  # the best
  { name = "Barn", cost = 4, "Victory Points" = 2 },
]""",
)


def market(game=MARKET):
    Path("cards.csv").write_bytes(CARDS.encode())
    write("market.toml", game)
    return asker(write("market_goal.toml", GOAL))


def sheet():
    return Path("cards.csv").read_bytes().decode()


def put(ask, row, table="cards", **values):
    cells = [{"row": row, "field": field, "value": value} for field, value in values.items()]
    return edit(ask, "cells", table=table, cells=cells)


def column(shown, field, key="text", grid=0):
    grid = shown["tables"]["grids"][grid]
    index = [one["field"] for one in grid["columns"]].index(field)
    return [row[index].get(key) for row in grid["rows"]]


def beside(ask, stage):
    [own] = ask("row_figures", stage=stage)["columns"]
    return {row["name"]: row["value"] for row in own["rows"]}


def test_each_row_has_its_worth_and_its_use_as_the_draft_has_it():
    ask = market()
    assert beside(ask, "worth") == close({"Hut": 0, "Farm": (2 + 1 + 1 + 1) / 6, "Barn": 0})
    assert beside(ask, "use") == close({"Hut": 0, "Farm": 1, "Barn": 0})
    put(ask, 2, cost=2)
    assert beside(ask, "worth") == close({"Hut": 0, "Farm": 4 / 6, "Barn": 1 / 6})
    assert beside(ask, "use") == close({"Hut": 0, "Farm": 1, "Barn": 1 / 5})


def test_each_role_has_its_chance_to_win_and_the_goals_offer_the_gaps():
    game = """tables.heroes = [{ name = "A", hit = 0.5 }, { name = "B", hit = 1 }]
    players = { count = 2, roles = "heroes" }
    rules.turn = "if chance(role.hit): win()"
    """
    ask = asker(write("duel.toml", game))
    assert beside(ask, "use") == close({"A": Fraction(1, 4), "B": Fraction(3, 4)})
    assert ask("row_figures", stage="worth")["columns"] == []
    offered = {one["name"]: one for one in ask("metrics")["metrics"]}
    assert offered.keys() >= {"role_wins.*", "role_wins.A", "matchup.*.*", "matchup.A.B"}
    assert offered["matchup_gap"]["value"] == close(1 / 4)
    assert offered["matchup.A.B"]["title"] == "A beats B"


@pytest.mark.parametrize("game", [MARKET, INLINE], ids=["sheet", "inline"])
@pytest.mark.parametrize(
    ("field", "slip", "words", "place"),
    [("cost", "2o", "is not a number", 1), ("do", "tally(", "never closed", 3)],
)
def test_a_slip_is_kept_and_points_at_its_cell(game, field, slip, words, place):
    ask = market(game)
    shown = put(ask, 1, **{field: slip})
    [fault] = shown["faults"]
    assert column(shown, field)[1] == slip
    assert fault["problem"].startswith(f"Farm, {field}: ") and words in fault["problem"]
    assert (fault["cell"]["row"], fault["cell"]["column"]) == (1, place)
    assert put(ask, 0, cost=0)["faults"] == [fault]  # other cells can be edited meanwhile
    assert put(ask, 1, cost=3, do="")["faults"] == []


@pytest.mark.parametrize("game", [MARKET, INLINE], ids=["sheet", "inline"])
def test_all_that_names_a_row_follows_its_new_name(game):
    ask = market(game)
    put(ask, 2, cost=2)
    shown = put(ask, 2, name='Old "Mill"')
    assert shown["faults"] == [] and "fault" not in ask("figures")
    assert shown["tables"]["changes"] == ['Barn: now named Old "Mill"', 'Old "Mill": cost 4 to 2']
    assert tables(shown)["piles"]["stock"]["start"] == {"Hut": 1, 'Old "Mill"': 1}
    assert 'bought == "Old \\"Mill\\""' in tables(shown)["rules"]["turn"]
    expected = tomllib.loads(GOAL.replace("Barn", 'Old \\"Mill\\"'))
    expected |= {"start_from": "market.toml", "lock": ['cards.Old "Mill".cost']}
    assert tables(shown, "goal") == expected
    assert "# none is useless" in shown["texts"]["goal"]
    for name in ("", "Hut"):
        assert "refused" in put(ask, 2, name=name)


def test_a_new_name_goes_only_where_a_row_is_meant():
    game = """
    tables.cards = [{ name = "2", points = 2 }, { name = "Gold", points = 3 }]
    figures.gold = 'figure("chosen.Gold") + chosen.Gold + figure("turns_within.2")'
    play.aim.maximize = "total.Gold"
    rules.turn = "card = choose(cards); tally(card, card.points); end()"
    """
    goal = """
    goals = { "seat_wins.2" = 1, "chosen.2" = 0, "total_percentile.2.2" = 0, "matchup.*.2" = 0 }
    cases.rich = { set = { cards.Gold.points = 4 }, goals = { "worth.buy.Gold" = 1 } }
    """
    names = [{"row": at, "field": "name", "value": new} for at, new in enumerate(["Two", "A coin"])]
    draft = with_cells(Draft(game, goal, "game.toml"), "cards", names)
    goals = ["seat_wins.2", "chosen.Two", "total_percentile.Two.2", "matchup.*.Two"]
    assert sorted(draft.goal["goals"]) == sorted(goals)
    assert draft.goal["cases"]["rich"]["set"] == {"cards.A coin.points": 4}
    assert list(draft.goal["cases"]["rich"]["goals"]) == ["worth.buy.A coin"]
    figure = 'figure("chosen.A coin") + figure("chosen.A coin") + figure("turns_within.2")'
    assert draft.game_tables["figures"] == {"gold": figure}
    assert draft.game_tables["play"]["aim"] == {"maximize": "total.A coin"}


def test_a_game_of_rules_is_offered_no_goal_on_holes():
    titles = [one["title"] for one in market()("metrics")["metrics"]]
    assert titles and not [title for title in titles if "hole" in title]


def test_inline_rows_keep_their_lines_and_comments():
    ask = market(INLINE)
    put(ask, 3, name="Mill", victory_points=5)
    put(ask, 0, cost=0)
    shown = edit(ask, "remove row", table="cards", row=0)
    assert shown["tables"]["changes"] == ["Hut: removed", "Mill: added"]
    assert tables(shown)["piles"]["stock"]["start"] == {"Barn": 1}
    assert "lock" not in tables(shown, "goal") or "Hut" not in str(tables(shown, "goal")["lock"])
    assert """cards = [
  { name = "Farm", cost = 3, "Victory Points" = 3, do = "" },  # the best
  { name = "Barn", cost = 4, "Victory Points" = 2 },
  {name = "Mill", cost = 0, "Victory Points" = 5},
]""" in shown["texts"]["game"]


def test_a_retune_keeps_the_pins_marks_its_cells_and_leaves_the_sheet_to_save():
    ask = market()
    retype(ask, "goal", '"worth.*"', '"worth.Barn"')
    for name in ("Hut", "Farm"):
        edit(ask, "pin value", path=f"cards.{name}.cost", on=True)
    tuned = ask("retune")
    cost = column(tuned["view"], "cost")[2]
    assert cost in ("1", "2")  # only then is it the best card for some roll
    assert tuned["words"] == f"Re-tuned. Barn: cost 4 to {cost}."
    assert column(tuned["view"], "cost", "was") == [None, None, "4"]
    assert column(tuned["view"], "cost", "pinned") == [True, True, False]
    assert column(ask("step", back=True), "cost") == ["1", "3", "4"]
    cards = searched(ask)["search"]["cards"]
    assert sorted(card["values"] for card in cards) == [[f"Barn: cost 4 to {n}"] for n in (1, 2)]
    cost = column(ask("choose", number=cards[0]["number"]), "cost")[2]
    assert sheet() == CARDS
    assert not ask("save")["unsaved"]
    assert sheet() == CARDS.replace("Barn;4", f"Barn;{cost}")
    assert Path("market.toml").read_text() == MARKET
    assert (
        tomllib.loads(Path("market_goal.toml").read_text())["cases"] == tomllib.loads(GOAL)["cases"]
    )


def test_one_cell_of_a_pinned_column_can_be_set_free():
    ask = market()
    edit(ask, "pin value", path="cards.cost", on=True)
    shown = edit(ask, "pin value", path="cards.Farm.cost", on=False)
    assert column(shown, "cost", "pinned") == [True, False, True]
    assert shown["goal"]["pinned"] == {"cards.cost": "part"}
    assert edit(ask, "pin value", path="cards.cost", on=False)["goal"]["pins"] == []


def test_unsaved_cells_outlast_a_restart_a_slip_in_the_text_and_a_save():
    put(market(), 2, cost=2)
    ask = asker("cards.csv")  # which opens the game that names it
    retype(ask, "game", 'cards.csv"', "cards.csv")
    assert column(retype(ask, "game", "cards.csv", 'cards.csv"'), "cost") == ["1", "3", "2"]
    ask("save")
    for _ in range(3):
        shown = ask("step", back=True)
    assert shown["tables"]["changes"] == ["Barn: cost 2 to 4"]
    ask("save")
    assert sheet() == CARDS


@pytest.mark.parametrize("restarts", [False, True])
def test_a_sheet_that_changed_elsewhere_is_never_written_over(restarts):
    ask = market()
    put(ask, 2, cost=2, victory_points=5)
    put(ask, 3, name="Mill", cost=6)
    theirs = CARDS.replace("Hut;1;1;;Ann\r\n", "").replace(
        "Barn;4;2;;", "Barn;4;7;;\r\nHut;0;1;;Cy"
    )
    Path("cards.csv").write_bytes(theirs.encode())
    ask = asker("market.toml") if restarts else ask
    assert ask("watch")["outside"] == ["cards.csv"]
    assert all(ask("save", overwrite=sure)["refused"]["outside"] for sure in (False, True))
    assert sheet() == theirs
    assert ask("merge_sheets")["overruled"] == ["Barn: victory_points"]
    ask("save")
    rows = autotune.load_game("market.toml").document["tables"]["cards"]
    assert [(row["name"], row["cost"], row["victory_points"], row["art"]) for row in rows] == [
        ("Farm", 3, 3, "Bo"),
        ("Barn", 2, 7, ""),
        ("Hut", 0, 1, "Cy"),
        ("Mill", 6, 0, ""),
    ]
    assert "Ask Ann about the art." in sheet()


def test_undoing_a_load_brings_back_rows_but_not_old_notes():
    ask = market()
    put(ask, 2, cost=2)
    theirs = CARDS.replace("Ask Ann", "Ask Bo").replace("Hut;1", "Hut;0")
    Path("cards.csv").write_bytes(theirs.encode())
    assert column(ask("take_from_disk"), "cost") == ["0", "3", "4"]
    ask("step", back=True)
    ask("save")
    assert sheet() == CARDS.replace("Ask Ann", "Ask Bo").replace("Barn;4", "Barn;2")


def test_two_tables_of_a_workbook_are_saved_with_all_else_in_it():
    book = Workbook()
    book.active.append(["Notes", "=1+1"])
    for tab, rows in {"Cards": [["Hut", 1, 1], ["Barn", 4, 2]], "Days": [["Fair", 2, 0]]}.items():
        own = book.create_sheet(tab)
        for row in [["Name", "Cost", "Victory Points", "do"], *rows]:
            own.append(row)
    book["Cards"].column_dimensions["A"].width = 31
    book.save("book.xlsx")
    ask = market(MARKET.replace('"cards.csv"', '"book.xlsx#Cards"\ndays = "book.xlsx#Days"'))
    put(ask, 1, cost=2, do='tally("=x")')
    put(ask, 0, table="days", name="=Fair")
    copy = ask("save_as", name="Other")["file"]
    assert load_workbook("book.xlsx")["Cards"]["B3"].value == 4
    ask("step", back=True)
    ask("save")
    for file in ("book.xlsx", Path(copy).with_name("book.xlsx")):
        saved = load_workbook(io.BytesIO(Path(file).read_bytes()))
        assert [cell.value for cell in saved["Cards"][3]] == ["Barn", 2, 2, 'tally("=x")']
        assert (saved["Days"]["A2"].value, saved["Days"]["A2"].data_type) == ("=Fair", "s")
        assert saved["Sheet"]["B1"].value == "=1+1"
        assert saved["Cards"].column_dimensions["A"].width == 31


def market_in_a_workbook(*below):
    book = Workbook()
    book.active.append(["Name", "Cost", "Victory Points", "do", "Value"])
    for at, row in enumerate([["Hut", 1, 1], ["Farm", 3, 3], ["Barn", 4, 2]], 2):
        book.active.append([*row, None, f"=C{at}/B{at}"])
    for row in below:
        book.active.append(row)
    book.save("book.xlsx")
    return market(MARKET.replace("cards.csv", "book.xlsx"))


def in_the_workbook(letter):
    return [cell.value for cell in load_workbook("book.xlsx").active[letter]][1:]


@pytest.mark.parametrize("restarts", [False, True])
def test_undoing_past_a_save_gives_back_the_very_file(restarts):
    ask = market_in_a_workbook()
    files = [Path("book.xlsx").read_bytes()]
    for row in (1, 0):
        edit(ask, "remove row", table="cards", row=row)
        ask("save")
        files.append(Path("book.xlsx").read_bytes())
    assert in_the_workbook("A") == [None, None, "Barn"]
    for back, file in [(True, 1), (True, 0), (False, 1), (True, 0)]:
        if restarts:
            ask = asker(Path("market_goal.toml"))
        assert ask("step", back=back)["unsaved"]
        assert not ask("save")["unsaved"]
        assert Path("book.xlsx").read_bytes() == files[file]


@pytest.mark.parametrize("restarts", [False, True])
def test_undoing_past_a_save_keeps_what_was_done_elsewhere_since(restarts):
    ask = market_in_a_workbook()
    edit(ask, "remove row", table="cards", row=1)
    ask("save")
    ask("step", back=True)
    book = load_workbook("book.xlsx")
    book.active["A7"] = "Ask Bo about the art."
    book.save("book.xlsx")
    if restarts:
        ask = asker(Path("market_goal.toml"))
    else:
        assert "refused" in ask("save", overwrite=True)
        ask("take_from_disk")
        ask("step", back=True)
    ask("save")
    assert in_the_workbook("A") == ["Hut", "Farm", "Barn", None, None, "Ask Bo about the art."]
    assert "=..." not in in_the_workbook("E")


TOTAL = ["Total", "=SUM(B2:B4)"]


@pytest.mark.parametrize(
    ("below", "row", "said"),
    [
        ([], 5, ""),
        ([[], ["Ask Bo about the art."]], 5, ""),
        ([[], TOTAL], 5, "row 5 of book.xlsx. Check that your totals in row 6 count it."),
        ([TOTAL], 6, "row 6 of book.xlsx, below your totals in row 5, which don't count it."),
        ([[], ["Ideas"]], 7, "row 7 of book.xlsx, below your notes"),
    ],
)
def test_a_new_row_follows_the_last_or_saving_says_where_it_went(below, row, said):
    ask = market_in_a_workbook(*below)
    put(ask, 3, name="Mill")
    notes = " ".join(ask("save")["notes_on_saving"])
    assert in_the_workbook("A").index("Mill") + 2 == row
    assert said in notes if said else not notes


def test_a_row_that_the_sheet_would_lose_is_refused():
    assert "a note or a sum" in put(market(), 3, name="Total")["refused"]["problem"]


def test_a_missing_sheet_is_named_and_is_taken_in_once_it_is_there():
    ask = asker(write("market.toml", MARKET))
    [fault] = ask("view")["faults"]
    assert "cards.csv, but there is no such file" in fault["problem"]
    Path("cards.csv").write_bytes(CARDS.encode())
    assert ask("watch")["outside"] == ["cards.csv"]
    shown = ask("take_from_disk")
    assert (shown["faults"], shown["unsaved"]) == ([], False)


def test_no_sheet_outside_the_folder_is_read(tmp_path, monkeypatch):
    secret = write("secret.csv", "name,cost,victory_points\nHidden,1,1\n").resolve()
    (tmp_path / "here").mkdir()
    monkeypatch.chdir("here")
    Path("link.csv").symlink_to(secret)
    ask = market()
    for name in ("../secret.csv", "..\\\\secret.csv", secret, "link.csv"):
        shown = retype(ask, "game", "cards.csv", str(name))
        assert "outside the folder" in shown["faults"][0]["problem"]
        assert "Hidden" not in str(shown)
        ask("step", back=True)
    retype(ask, "goal", '"play.mistakes" = "50%"', f'"tables.cards" = "{secret}"')
    figures = ask("figures")
    assert "fault" in figures and "Hidden" not in str(figures)


def upload(**files):
    packed = [
        {"name": name, "base64": base64.b64encode(text.encode()).decode()}
        for name, text in files.items()
    ]
    return asker("")("upload", files=packed)


def test_an_upload_needs_its_sheet_and_gets_a_folder_of_its_own():
    files = {"market.toml": MARKET.replace("cards.csv", "../data/cards.csv"), "aim.toml": GOAL}
    refusal = upload(**files)["refused"]
    assert (
        refusal["problem"]
        == "The game market.toml needs cards.csv, which you didn't upload with it."
    )
    assert "no game" in upload(**{"cards.csv": CARDS})["refused"]["problem"]
    assert not list(Path().iterdir())
    file = upload(**files, **{"../../Cards.csv": CARDS})["file"]
    assert sorted(map(str, Path().rglob("*.*"))) == [
        "market/cards.csv",
        "market/market.toml",
        "market/market_goal.toml",
    ]
    assert Path("market/cards.csv").read_bytes() == CARDS.encode()
    assert column(asker(file)("view"), "name") == ["Hut", "Farm", "Barn"]


def test_an_example_comes_with_its_sheet():
    file = asker("")("example", name="village")["file"]
    assert (
        Path("village/village.csv").read_bytes()
        == (ROOT / "configs/games/village.csv").read_bytes()
    )
    assert "Barn" in column(asker(file)("view"), "name")
