"""A table's grid as a designer uses it, by real keys and mouse."""

import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.helpers import write
from tests.studio.hands import at_work
from tests.studio.test_tables import CARDS, MARKET, sheet

pytestmark = pytest.mark.outside


def cell(me, row, column):
    return me.page.locator("#grid tbody tr").nth(row).locator("th, td").nth(column)


def has_row(me, row, *texts):
    cells = me.page.locator("#grid tbody tr").nth(row).locator("[data-kind]")
    expect(cells).to_have_text(list(texts))


def is_at(me, words):
    expect(me.box(words)).to_be_focused()


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_grid_takes_the_keys_of_a_spreadsheet(browser):
    Path("cards.csv").write_bytes(CARDS.encode())
    with at_work(write("market.toml", MARKET), browser=browser) as me:
        me.click(cell(me, 2, 1))
        me.write("9")
        me.press("Escape", "ArrowUp")
        me.write("2o\n")
        me.sees("#cell-slip", "Farm, cost:")
        expect(cell(me, 1, 1)).to_have_attribute("aria-invalid", "true")
        me.press("End")
        me.click("Go to its cell")
        me.press("F2", "ArrowLeft", "Delete", "Enter")
        me.click("Add a row")
        me.write("Hut\t")
        me.sees("#cell-slip", "There is a row named Hut already.")
        me.press("Escape")
        me.write("<b>Inn\t5\t4,5\tif 1 > 0:")  # with no pause for the server
        me.press("Alt+Enter")
        me.write('tally("inns")\n')
        is_at(me, "A new row: Name")
        has_row(me, 3, "<b>Inn", "5", "4.5", 'if 1 > 0: ⏎ tally("inns")', "")
        worths = me.page.locator('#grid [data-figure="Worth"]:not(.old)')
        expect(worths).to_have_text(["0", "0.833", "0", "0.500"])
        me.press("Control+ArrowUp", "End", "Control+c", "ArrowDown", "Control+v", "ArrowDown")
        me.click("Remove this row")
        has_row(me, 2, "<b>Inn", "5", "4.5", 'if 1 > 0: ⏎ tally("inns")', "")
        me.press("Control+z")
        has_row(me, 2, "Barn", "4", "2", "", "")
        me.click(cell(me, 2, 4))
        me.write("Cy")
        me.save()
    rows = list(csv.reader(io.StringIO(sheet()), delimiter=";"))
    assert [row for row in rows[3:] if any(row[1:])] == [
        ["Hut", "1", "1", "", "Ann"],
        ["Farm", "2", "3", "", "Ann"],
        ["Barn", "4", "2", "", "Cy"],
        ["<b>Inn", "5", "4,5", 'if 1 > 0:\n    tally("inns")', ""],
    ]


def test_from_an_upload_to_a_tuned_sheet():
    Path("away").mkdir()
    files = [write("away/market.toml", MARKET), Path("away/cards.csv")]
    files[1].write_bytes(CARDS.encode())
    with at_work() as me:
        for picked in (files[:1], files):
            with me.page.expect_file_chooser() as chooser:
                me.click("Upload a game")
            chooser.value.set_files(picked)
            me.sees("body", "Victory Points" if picked == files else "needs cards.csv")
        me.add_goal("What Barn is worth")
        me.write("0.17\t0.01\n")
        me.click(cell(me, 0, 1))
        for words in ("The whole column may change", "Pinned"):
            me.click(me.page.get_by_role("checkbox", name=words))
            me.wait()
        me.click(cell(me, 1, 1))
        me.click(me.page.get_by_role("checkbox", name="Pinned"))
        me.retune()
        me.sees("#changes", "Barn: cost 4 to 2")
        expect(me.page.locator("#grid .fresh")).to_have_text(["2"])
        Path("market/cards.csv").write_bytes(CARDS.replace("Bo", "Di").encode())
        me.click("Load it, and keep my changes too")
        has_row(me, 1, "Farm", "3", "3", "", "Di")
        me.save()
    expected = CARDS.replace("Bo", "Di").replace("Barn;4", "Barn;2")
    assert Path("market/cards.csv").read_bytes() == expected.encode()
    assert files[1].read_bytes() == CARDS.encode()
