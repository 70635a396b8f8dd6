"""A table's sheet, read as designers save it, and written again with all else kept."""

import io
import random
import re
import zipfile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from autotune.core.errors import InputError
from autotune.core.section import Section
from autotune.formats.changes import table_changes
from autotune.formats.table_sheets.linking import as_written, with_rows
from autotune.formats.table_sheets.reading import SheetName, read_table
from autotune.formats.table_sheets.writing import rewritten, sheets_of
from autotune.formats.tables import read_tables

pytestmark = pytest.mark.outside
CSV = SheetName("cards.csv")
BOOK = SheetName("book.xlsx")
HEROES = [
    {"name": "Knight", "hit_points": 12, "hit": 0.6, "flies": False},
    {"name": "Mage", "hit_points": 7, "hit": 0.85, "flies": True},
]
HEAD = "name,hit_points,hit,flies\n"
KNIGHT = "Knight,12,0.6,false\n"
MAGE = "Mage,7,0.85,true\n"


def table(text):
    return read_table(text.encode(), CSV)


def as_the_rules_see(data, sheet=CSV):
    document = with_rows({"tables": {"cards": str(sheet)}}, "", {sheet.file: data})
    return read_tables(Section(document, "game.toml"))["cards"]


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def patched(data, *pairs):
    """openpyxl can't write a formula's result, as a spreadsheet program does."""
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(written, "w") as new:
        for part in old.namelist():
            text = old.read(part).decode().replace(' fullCalcOnLoad="1"', "")
            for formula, xml in pairs:
                text = re.sub(rf"<f>{re.escape(formula)}</f><v ?/>", xml, text)
            new.writestr(part, text)
    return written.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        HEAD + KNIGHT + MAGE,
        "\ufeffName,Hit Points,Hit %,Flies?\r\nKnight,12,60%,FALSE\r\nMage,7,85%,TRUE",
        "sep=;\nNAME;Hit-Points;Hit;Flies\nKnight;12,0;0,6;FALSE\nMage;7;85,0 %;TRUE\n",
        ',,,,,\n,"Heroes, v3",,,,\n,Name:,Ann\n\n,name,"Hit\nPoints",,hit,flies\n'
        ",Knight,12,#REF!,.6,false\n,,,,\n, Mage ,7,,0.85,true\n",
        (HEAD + KNIGHT + MAGE).replace(",", "\t"),
        HEAD + KNIGHT + HEAD + MAGE,
        "Name:,Ann,Date:,May\n" + HEAD + KNIGHT + MAGE,
        "Name:,,Date:,May\n" + HEAD + KNIGHT + MAGE,
        "Name:,Hit points:,Hit:,Flies:\n" + KNIGHT + MAGE,
        f"```csv\n{HEAD}{KNIGHT}{MAGE}```\n",
        "name;hit points;hit;flies\nKnight;12,00 \u20ac;0,6;FALSCH\nMage;$7;0,85;WAHR\n",
    ],
)
def test_a_sheet_as_it_is_really_saved_gives_the_same_rows(text):
    assert table(text).rows == HEROES
    assert table(text).notes == []


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (HEAD + KNIGHT + MAGE + "Total,19,,\n", 'Row 4, "Total", is taken as a total'),
        (HEAD + KNIGHT + MAGE + "Deck size,19,,\n", 'Row 4, "Deck size", is taken as a total'),
        (HEAD + KNIGHT + MAGE + "TOTAL COUNT,2,,\n", 'Row 4, "TOTAL COUNT", is taken as a total'),
        (HEAD + KNIGHT + MAGE + "Summe,19,1.45,\n", 'Row 4, "Summe", is taken as a total'),
        (HEAD + KNIGHT + ",9,0.5,\n" + MAGE, "Row 3 has no name, so it is left out."),
        (HEAD + KNIGHT + MAGE + "\nIdeas,a bard\n", 'Row 5, "Ideas", is taken as a note.'),
        (HEAD + KNIGHT + "Mage,7,0.85,true,really\n", "Row 3 has more cells than there are"),
        (HEAD + KNIGHT + MAGE + "\nVersion,3\nBy,Ann\n", 'Row 5, "Version", is taken as a note.'),
        (HEAD + KNIGHT + MAGE + "Most:,12,0.85\n", 'Row 4, "Most:", is taken as a total'),
        (HEAD + "Fighters\n" + KNIGHT + "\nCasters\n" + MAGE, 'Row 2, "Fighters", is taken as'),
        (HEAD + KNIGHT + MAGE + "\nName,Price\nSword,3\n", "Row 5 has other headings"),
        (HEAD + KNIGHT + MAGE + "\nPrices are from May.\n", 'Row 5, "Prices are from May.", is'),
        (HEAD + KNIGHT + MAGE + "Note: the Mage is too strong,,,\n", 'Row 4, "Note: the Mage is'),
        (HEAD + KNIGHT + "Needs work.\n" + MAGE, 'Row 3, "Needs work.", is taken as a note.'),
        (HEAD + KNIGHT + MAGE + "\nEvent: Storm,weather,\n", 'Row 5, "Event: Storm", is taken'),
        (HEAD + KNIGHT + ",,,ask Ann\n" + MAGE, "Row 3 has no name, so it is left out."),
    ],
)
def test_a_row_that_could_be_meant_another_way_gets_a_note(text, note):
    assert table(text).rows == HEROES
    assert table(text).notes[0].startswith(f"cards.csv: {note}")


@pytest.mark.parametrize("name", ["Total Eclipse", "Mean"])
def test_a_row_that_is_named_like_a_total_stays_with_a_note_even_if_it_adds_up(name):
    found = table(f"name,cost\nHut,1\nBarn,1\n{name},2\n")
    assert found.rows[-1] == {"name": name, "cost": 2}
    assert found.notes[0].endswith("If it is a total, end its name with a colon.")


def test_a_last_row_of_any_name_that_adds_up_gets_a_note():
    text = "name,copies,fee,hot\nHat,5,1,no\nCello,2,5,yes\nTrunk,2,4,yes\nWhole box,9,{},2\n"
    assert table(text.format(10)).notes[0].startswith('cards.csv: Row 5, "Whole box", is taken as')
    assert table(text.format(3)).notes == []


def test_a_name_among_cards_is_a_card():
    found = table("name,cost,points\nHut,1,2\nCurse: Rot,,\nSammy Jr.,,\nBarn,2,3\n")
    assert [row["name"] for row in found.rows] == ["Hut", "Curse: Rot", "Sammy Jr.", "Barn"]
    assert found.notes == []


@pytest.mark.parametrize("above", ["", "Name:,Ann\nVersion:,3\n\n"])
@pytest.mark.parametrize("cell", ["1", "low"])
def test_a_table_of_two_columns_is_not_passed_over(above, cell):
    found = table(f"{above}name,cost\nHut,{cell}\n\nname,cost,why cut\nOld Mill,9,too strong\n")
    assert [row["name"] for row in found.rows] == ["Hut"]
    assert "has other headings" in found.notes[0]


def test_only_its_own_column_shows_a_comma_to_be_decimal():
    text = 'name,cost,version\nHut,"1,200","1,2"\nBarn,800,3\n'
    assert "could be thousands" in str(table(text).faults["cost"])
    decimals = table(text.replace("800", '"0,5"'))
    assert (decimals.rows[0]["cost"], decimals.faults) == (1.2, {})


def test_a_card_may_have_only_its_name():
    cards = as_the_rules_see(b"name,cost,do\nDud\nGold,6\n007,,\n")
    assert [(row.name, row.fields["cost"]) for row in cards.rows] == [
        ("Dud", 0),
        ("Gold", 6),
        ("007", 0),
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tally(\u201cgold\u201d, 2)", 'tally("gold", 2)'),
        ("tally(\u201egold\u201c,\u00a0\u22122)", 'tally("gold", -2)'),
        ("put(\u2018Ann\u2019s Inn\u2019, hand)", 'put("Ann\u2019s Inn", hand)'),
        ("put(\"Ann\u2019s \u2013 Inn\", 'a')", "put(\"Ann\u2019s \u2013 Inn\", 'a')"),
        ("  if a:\r\n    b = 1\r\n  c = 2", "if a:\n  b = 1\nc = 2"),
    ],
)
def test_rules_are_read_as_they_were_typed(typed, meant):
    quoted = typed.replace('"', '""')
    assert table(f'name,do\nCart,"{quoted}"\n').rows[0]["do"] == meant
    assert read_table(saved(workbook(["name", "do"], ["Cart", typed])), BOOK).rows[0]["do"] == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("card,cost\nGold,6\n", "cards.csv: no column has the heading `name`."),
        ("name,cost\n\n", "cards.csv: row 1: there is no row under these headings."),
        ("name,cost\nGold,6\n\nGold,5\n", 'cards.csv: rows 2 and 4: both are named "Gold".'),
        ("name,do\nCart,deal(deck, hand)", "cards.csv: row 2 (Cart): it has more cells than"),
        ("name,do,Do\nGold,,\n", 'cards.csv: row 1: columns B and C both have the heading "do".'),
        ("name,do\nGold,#NAME?\n", "cards.csv: row 2 (Gold), cell B2: it shows #NAME? in place"),
        ('name,do\nGold,"end()\nHut,\n', 'cards.csv: row 2: a cell begins with " and never ends.'),
    ],
)
def test_a_sheet_that_makes_no_table_says_where(text, message):
    with pytest.raises(InputError) as error:
        table(text)
    assert str(error.value).startswith(message)


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("four", '"four" is not a number, as others in the column `cost` are.'),
        ("#DIV/0!", "it shows #DIV/0! in place of a value."),
        ("1.000", '"1.000" could be thousands, or a decimal.'),
        ('"$1,000"', '"1,000" could be thousands, or a decimal.'),
        ("02-Jan", '"02-Jan" is a date.'),
    ],
)
def test_a_bad_cell_spoils_only_its_own_column(cell, problem):
    text = f'Village\nname,words,cost,points\nHut,"two\nlines",2,1\nBarn,,{cell},2\n'
    faults = as_the_rules_see(text.encode()).faults
    assert list(faults) == ["cost"]
    assert str(faults["cost"]).startswith(f"cards.csv: row 4 (Barn), cell C4: {problem}")


def test_numbers_with_a_unit_never_pass_for_labels():
    cards = as_the_rules_see(b'name,cost,suit,price\n$5,2 gold,2H,"1,200,000"\nB,4 gold,2S,-$2')
    assert list(cards.faults) == ["cost"]
    assert 'row 2 ($5), cell B2: "2 gold" is not a number.' in str(cards.faults["cost"])
    assert [row.fields["price"] for row in cards.rows] == [1_200_000, -2]


def test_a_workbook_gives_the_results_of_its_formulas():
    book = workbook(["Read me first"])
    page = book.create_sheet("Heroes")
    page.append(["Our heroes"])
    page.merge_cells("A1:D1")
    page.append(["Name", "Hit Points", "Hit", "Flies", "Power", "Power"])
    page.append(["Knight", "=6*2", "=0.2*3", False, "=1+1", "#REF!"])
    page.append(["Mage", 7, "85%", True])
    results = [("6*2", "<f>6*2</f><v>12</v>"), ("0.2*3", "<f>0.2*3</f><v>0.60000000000000009</v>")]
    data = patched(saved(book), *results)
    found = read_table(data, SheetName("book.xlsx", "heroes"))
    assert [{key: row[key] for key in HEROES[0]} for row in found.rows] == HEROES
    assert list(found.faults) == ["power"]
    with pytest.raises(InputError, match=r'write "book\.xlsx#Heroes"'):
        read_table(data, BOOK)
    with pytest.raises(InputError, match="Did you mean `Heroes`"):
        read_table(data, SheetName("book.xlsx", "Heros"))
    book.worksheets[0].sheet_state = "hidden"
    assert read_table(saved(book), BOOK).row_numbers == [3, 4]


def test_a_formula_with_no_result_is_never_taken_for_0():
    cards = as_the_rules_see(saved(workbook(["name", "cost"], ["Hut", "=1+1"])), BOOK)
    assert str(cards.faults["cost"]).startswith("book.xlsx: row 2 (Hut), cell B2: its formula has")


def with_cell(data, sheet, row, **cells):
    rows = [one | cells if one["name"] == row else one for one in read_table(data, sheet).rows]
    return rewritten(data, sheet, rows)


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("A,4,x", 3, "A,3,x"),
        ('"A", "4", "x"', 3, '"A", "3", "x"'),
        ("A,  4 ,x", -3, "A,  -3 ,x"),
        ("A", 2, "A,2"),
        ("A,,x", 0, "A,,x"),
        ("A,60%,x", 0.55, "A,55%,x"),
        ("A,60%,x", "3/5", "A,60%,x"),
        ("A;60,0 %;x", "11/20", "A;55,0 %;x"),
        ("A;1;x", 0.5, "A;0,5;x"),
        ("A;1;2.5", 0.5, "A;0.5;2.5"),
        ('A,"0,6",x', 0.75, 'A,"0,75",x'),
        ("A,1.50,x", 2, "A,2.00,x"),
        ("A,1.5,x", 1.125, "A,1.1250,x"),
        ("A,1,x", "1/3", "A,1/3,x"),
        ("A;WAHR;x", 0, "A;FALSCH;x"),
        ('A,"$1,200.50",x', -3, 'A,"-$3.00",x'),
        ("A;2 \u20ac;x", 2.5, "A;2,5 \u20ac;x"),
        ("A,TRUE,x", 0, "A,FALSE,x"),
        ("A,a,x", '=b, "c"', 'A,"\'=b, ""c""",x'),
    ],
)
def test_a_new_value_is_written_like_the_old_one(before, value, after):
    head = "name;cost;note" if ";" in before else "name,cost,note"
    frame = f'\ufeff"A title,\nin two lines"\r\n\r\n{head}\r\n{{}}\r\n\r\nA note.'
    assert with_cell(frame.format(before).encode(), CSV, "A", cost=value).decode() == frame.format(
        after
    )


@pytest.mark.parametrize("sheet", [CSV, BOOK])
def test_any_edit_of_the_rows_is_read_back(sheet):
    chance = random.Random(1)
    grid = [["Cards"], ["name", "cost", "words"], ["A", 1], ["B", 2, "x"], ["C", 3], [], ["v3"]]
    text = "\n".join(",".join(map(str, row)) for row in grid)
    data = text.encode() if sheet is CSV else saved(workbook(*grid))
    texts = ["", "+1 card", 'a "b", c', "two\nlines", "<&>", "=1"]
    for turn in range(12):
        rows = [dict(row) for row in read_table(data, sheet).rows]
        chance.choice(rows)["cost"] = chance.choice([-2, 0.25, 1000, 7.125, "1/3"])
        chance.choice(rows)["words"] = chance.choice(texts)
        if turn % 3 == 0:
            rows.append(rows[0] | {"name": f"New {turn}"})
        elif turn % 3 == 1:
            chance.choice(rows)["name"] = f"Renamed {turn}"
        else:
            rows.remove(chance.choice(rows))
        rows = [row | {"speed": 2} for row in rows] if turn == 5 else rows
        data = rewritten(data, sheet, rows)
        assert read_table(data, sheet).rows == rows
        assert ["v3"] in [list(filter(None, row)) for row in read_table(data, sheet).whole.rows]


def test_a_workbook_keeps_all_but_the_new_numbers():
    book = workbook(["name", "cost", "twice"], ["Hut", 2, "=B2*2"], ["Barn", 4, "=B3*2"])
    page = book.active
    page["B3"].font = Font(bold=True)
    page["B3"].number_format = "0.0"
    page.column_dimensions["A"].width = 30
    chart = BarChart()
    chart.add_data(Reference(page, 2, 2, 2, 3))
    page.add_chart(chart)
    book.create_sheet("Heroes").append(["name", "hit"])
    book["Heroes"].append(["Mage", 0.5])
    book.create_sheet("Notes").append(["Keep me"])
    data = patched(
        saved(book),
        ("B2*2", '<f t="shared" ref="C2:C3" si="0">B2*2</f><v>4</v>'),
        ("B3*2", '<f t="shared" si="0"/><v>8</v>'),
    )
    written = {"tables": {"cards": "book.xlsx", "heroes": "book.xlsx#Heroes"}}
    document = with_rows(written, "", {"book.xlsx": data})
    assert as_written(document) == written
    assert sheets_of(document, {"book.xlsx": data}) == {"book.xlsx": data}
    document["tables"]["cards"][1]["cost"] = 3
    document["tables"]["cards"][0]["twice"] = 5
    document["tables"]["heroes"][0]["hit"] = "11/20"
    new = sheets_of(document, {"book.xlsx": data})["book.xlsx"]
    opened = load_workbook(io.BytesIO(new))
    assert list(opened.active.values)[1:] == [("Hut", 2, 5), ("Barn", 3, "=B3*2")]
    assert opened["Heroes"]["B2"].value == 0.55
    assert opened.active["B3"].font.bold
    assert opened.active["B3"].number_format == "0.0"
    assert opened.active.column_dimensions["A"].width == 30
    assert read_table(new, BOOK).rows[1] == {"name": "Barn", "cost": 3, "twice": 8}
    old_zip, new_zip = (zipfile.ZipFile(io.BytesIO(one)) for one in (data, new))
    assert new_zip.namelist() == old_zip.namelist()
    changed = [name for name in old_zip.namelist() if old_zip.read(name) != new_zip.read(name)]
    assert sorted(changed) == ["xl/workbook.xml", *(f"xl/worksheets/sheet{n}.xml" for n in "12")]
    assert b'fullCalcOnLoad="true"' in new_zip.read("xl/workbook.xml")


def test_a_result_whose_formulas_all_gave_0_is_read_back():
    book = workbook(["name", "cost", "over"], ["Hut", 2, "=B2-2"])
    data = patched(saved(book), ("B2-2", "<f>B2-2</f><v>0</v>"))
    found = read_table(with_cell(data, BOOK, "Hut", cost=3), BOOK)
    assert (found.rows, found.faults) == ([{"name": "Hut", "cost": 3, "over": 0}], {})


@pytest.mark.parametrize(
    ("text", "value", "other"),
    [
        ("name,cost\nA,0.5\nB,2.000\n", 1, 2),
        ("name;version;cost\nA;1.2;1\nB;1.2;0,5\nC;1;1,250\n", 1.5, 1.25),
    ],
)
def test_a_new_value_leaves_the_decimals_of_its_column_clear(text, value, other):
    new = with_cell(text.encode(), CSV, "A", cost=value)
    found = read_table(new, CSV)
    assert (found.rows[0]["cost"], found.rows[-1]["cost"], found.faults) == (value, other, {})
    assert b"1.5" not in new


def test_changes_go_by_name():
    before = [{"name": "Hut", "Hit Points": "50%"}, {"name": "Barn", "cost": 4}, {"name": "Well"}]
    after = [
        {"name": "Barn", "cost": 3.0, "hit_points": 2, "words": "Big"},
        {"name": "Hut", "hit_points": 0.5, "cost": 0},
        {"name": "Mill"},
    ]
    assert table_changes({"tables": {"cards": before}}, {"tables": {"cards": after}}) == [
        "Barn: cost 4 to 3",
        "Barn: hit points 0 to 2",
        'Barn: words "" to "Big"',
        "Well: removed",
        "Mill: added",
    ]
    two = {"cards": before[1:2], "shop": before[1:2]}
    cheaper = two | {"shop": [{"name": "Barn", "cost": 3}]}
    assert table_changes({"tables": two}, {"tables": cheaper}) == ["Barn: cost 4 to 3 (in shop)"]
