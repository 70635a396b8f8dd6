"""What the kit says of a table's rows, and of a choice among them."""

from pathlib import Path

import pytest
from openpyxl import Workbook

import autotune
from autotune.report.forms import rulebook
from autotune.report.kit.pages import kit
from tests.helpers import write

pytestmark = pytest.mark.outside
BUSKER = """
tables.acts = "{sheet}"
piles.hand = {{ of = "acts", start = {{ Mime = 1, Song = 1 }} }}
counters.breath = 2
rules.turn = '''
act = choose({options})
if act != "rest" and chance(act.luck):
    tally("tips", act.tips)
end()
'''
play.style = "random"
"""
ACTS = "Name,Tips,Luck,Words\nMime,1,10%,Earn {tips}.\nSong,2,12.5%,Lucky {Luck}\n"


def busker(options='[a for a in hand if a.tips <= breath] + ["rest"]', acts=ACTS, sheet="acts.csv"):
    Path("acts.csv").write_text(acts)
    return autotune.load_game(write("busker.toml", BUSKER.format(options=options, sheet=sheet)))


def text(game):
    return " ".join(line.text for chapter in rulebook(game) for line in chapter.lines)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            '[a for a in hand if a.tips <= breath] + ["rest"]',
            "a card in the hand whose tips is at most breath, or \u201crest\u201d.",
        ),
        (
            '["rest"] + [a for a in acts if a.tips > 1 and a.luck < 1]',
            "\u201crest\u201d, or one from the list of acts whose tips is more than 1 and whose",
        ),
        (
            '[a for a in hand if a.tips > a.luck] + ["rest"]',
            "a card in the hand (call it a) for which the tips of a is more than the luck of a, or",
        ),
    ],
)
def test_a_choice_among_cards_and_named_options_is_plain(options, words):
    rules = text(busker(options))
    assert f"your choice of {words}" in rules
    assert "To add two lists" not in rules


def test_percentages_are_shown_as_the_sheet_shows_them():
    assert "Song: tips 2, luck 12.5%. It says \u201cLucky 12.5%\u201d" in text(busker())
    book = Workbook()
    book.active.append(["Name", "Tips", "Luck", "Words"])
    for name, luck in [("Mime", 0.1), ("Song", 0.5)]:
        book.active.append([name, 2, luck, "Lucky {luck}"])
        book.active.cell(book.active.max_row, 2).number_format = '0"%"'
        book.active.cell(book.active.max_row, 3).number_format = "0%"
    book.save("acts.xlsx")
    rules = text(busker(sheet="acts.xlsx"))
    assert "Song: tips 2, luck 50%. It says \u201cLucky 50%\u201d" in rules


def test_a_slip_in_braces_gets_a_note():
    assert not busker().notes
    game = busker(acts=ACTS.replace("{tips}", "{tip}"))
    [note] = game.notes
    assert '"Mime" have {tip}' in note
    assert note.endswith("Did you mean {tips}?")
    told = []
    kit(game, tell=told.append)
    assert told == [note]
