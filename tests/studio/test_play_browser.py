"""Playing with cards, and keeping the games, by real keys and mouse."""

import re

import pytest
from playwright.sync_api import expect

from autotune import load_game
from autotune.playtests.reading.read import read_playtests
from tests.engine.kinds import MARKET
from tests.helpers import write
from tests.studio.hands import at_work
from tests.studio.test_play import SECRETS
from tests.studio.test_playtests import STEPS

pytestmark = pytest.mark.outside


def test_a_hand_is_shown_and_a_card_is_bought():
    market = MARKET.replace("Copper = 3, Hut = 1", "Copper = 3").replace("Draw two", "<b>Draw")
    with at_work(write("market.toml", market)) as me:
        me.open_tab("Play")
        me.click("Draw")
        expect(me.page.get_by_role("group", name="Hand")).to_contain_text("Copper \u00d7 3")
        me.sees("#prompt", "choose: “buy”")
        me.click(re.compile("^Ox.*Costs 1. <b>Draw"))
        me.sees("#log", "chooses Ox (buy); puts an Ox into the discard pile")
        expect(me.page.get_by_role("group", name="Deck")).to_contain_text("4 cards")
        me.open_tab("Text")
        expect(me.page.locator("#card-table")).to_be_hidden()


def test_two_people_at_one_screen_never_see_each_others_cards():
    with at_work(write("secrets.toml", SECRETS)) as me:
        me.open_tab("Play")
        me.sees("#prompt", "Seat 1 to play")
        me.pick("Who plays seat 2", "A person")
        me.click("Show seat 1's cards")
        me.click("Draw for seat 1")
        me.sees("#card-table", "Amber")
        me.press("Enter")
        me.sees("#prompt", "Pass the screen to seat 2")
        me.press("Enter")  # one too many
        expect(me.page.locator("#prompt")).to_be_focused()
        for part in ("#play", "#card-table"):
            expect(me.page.locator(part)).not_to_contain_text(re.compile("Amber|Azure"))
        me.press("Tab", "Enter")
        me.click("Draw for seat 2")
        me.sees("#card-table", "Brass")
        me.sees("#log", "Seat 1 draws 3 cards from the first; takes a card out of their hand.")
        expect(me.page.locator("#card-table")).not_to_contain_text(re.compile("Amber|Azure"))


def test_a_game_is_kept_and_downloaded_and_a_sheet_is_opened():
    with at_work(write("steps.toml", STEPS)) as me:
        dots = me.page.locator("#length circle")
        me.open_tab("Play")
        me.click("Roll")
        for score in (2, 4):
            me.sees("#seats", f"Score {score}")
            me.press("Enter")
        me.sees("#played", "You have played 1 game by these rules.")
        expect(dots).to_have_count(1)
        with me.page.expect_download() as download:
            me.click(me.page.get_by_role("link", name="Download games"))
        assert download.value.suggested_filename == "steps_games.csv"
        [played] = read_playtests(download.value.path(), load_game("steps.toml")).games
        assert (played.lengths, played.seats) == ({"turns": 5}, (1,))

        with me.page.expect_file_chooser() as chooser:
            me.click("Open a playtest sheet")
        chooser.value.set_files(write("may.csv", "turns,finished,<b>Mood\n5,,ok\n6,,\n9,no,\n"))
        expect(dots).to_have_count(3)
        expect(me.page.locator("#length .unfinished")).to_have_count(1)
        me.click(me.page.get_by_text("How the sheet was read"))
        me.sees("#sheet", "The column `<b>Mood` is left out.")
        me.press("Tab", "Tab", "Enter")
        me.sees("#sheet", "Played here")

        me.click("Forget")
        me.sees("#played", "Really forget 1 game?")
        me.press("Enter")
        expect(dots).to_have_count(0)
