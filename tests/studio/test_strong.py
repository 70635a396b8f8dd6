"""Strong play in the studio: it learns once the hand rests, shows progress, and can stop."""

import re
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from autotune.core.activity import announce
from autotune.core.clock import OutOfTime, checkpoint
from autotune.learner.player import new_player
from autotune.studio import draft, tutor
from tests.engine.kinds import MARKET, PIG
from tests.helpers import write
from tests.studio.asking import asker, edit, retype
from tests.studio.hands import at_work

STRONG = 'play.style = "strong"\nplay.effort = 0.001\n'
FORKED = """
board.squares = 12
square = [{ at = 1, next = [2, 5] }]
portal = [{ from = 3, to = 9 }]
"""
_PATIENCE = 120  # seconds, before a test gives up


class School:
    """It keeps only what it has taught, and holds each lesson up until it is let go."""

    def __init__(self):
        self.begun = threading.Semaphore(0)
        self.may_finish = threading.Event()
        self.outcomes = []
        self.kept = {}

    def player_for(self, lesson, jobs):
        announce("learning to play: 40%")
        self.begun.release()
        try:
            while not self.may_finish.wait(0.01):
                checkpoint()
        except OutOfTime:
            self.outcomes.append("stopped")
            raise
        self.outcomes.append("learned")
        return self.kept.setdefault(tutor.name_of(lesson), new_player(lesson, 1))

    @contextmanager
    def learning_for(self, ask, request, **given):
        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(ask, request, **given)
            try:
                assert self.begun.acquire(timeout=_PATIENCE)
                yield answer
                answer.result(_PATIENCE)
            except BaseException:
                self.may_finish.set()
                raise


@pytest.fixture
def school(monkeypatch):
    own = School()
    draft._game.cache_clear()  # a game remembers its player
    monkeypatch.setattr(tutor, "player_for", own.player_for)
    monkeypatch.setattr(tutor, "kept_player", lambda lesson: own.kept.get(tutor.name_of(lesson)))
    monkeypatch.setattr(tutor, "_REST", 0)
    monkeypatch.setattr("autotune.simulator.machine_records._USUAL_WORK", 1_000_000)
    yield own
    own.may_finish.set()


def test_an_edit_of_the_game_stops_it_and_one_of_the_goals_does_not(school):
    ask = asker(write("pig.toml", STRONG + PIG))
    with school.learning_for(ask, "figures"):
        assert ask("watch")["learning"] == "Strong play is learning to play: 40%."
        retype(ask, "game", ">= 7", ">= 8")
    with school.learning_for(ask, "figures") as cut_short:
        edit(ask, "entry", table="goals", name="turns", value={"max": 99})
    assert cut_short.result()["is_learning"]
    school.may_finish.set()
    figures = ask("figures")
    assert school.outcomes == ["stopped", "learned"] and "learning" not in ask("watch")
    assert figures["rows"][0]["name"] == "turns" and figures["rows"][0]["between"]
    assert "against random play" in " ".join(figures["evidence"])
    assert not set(figures["notes"]) & {*figures["evidence"], *figures["warnings"]}


def test_nothing_is_learned_until_the_hand_rests(school, monkeypatch):
    monkeypatch.setattr(tutor, "_REST", _PATIENCE)
    ask = asker(write("pig.toml", STRONG + PIG))
    retype(ask, "game", ">= 7", ">= 8")
    with ThreadPoolExecutor(1) as thread:
        figures = thread.submit(ask, "figures")
        while "learning" not in ask("watch"):
            assert not figures.done()
        assert "about to learn" in ask("watch")["learning"]
        retype(ask, "game", ">= 8", ">= 9")
    assert not school.begun.acquire(blocking=False)


def test_what_a_hand_waits_for_learns_nothing(school):
    ask = asker(write("forked.toml", STRONG + FORKED))
    moved = {"do": "change", "name": "portal.3", "to": 9, "values": {"to": 10}}
    assert not ask("foresee", edit=moved).get("figures")
    assert ask("shades", name="portal.3", to=9, end="to") == {"shades": []}
    offered = {one["name"]: one["value"] for one in ask("metrics")["metrics"]}
    assert offered["turns"] is None
    assert "<svg" in ask("view")["game"]["picture"]
    assert not school.begun.acquire(blocking=False)


def test_the_setup_offers_it_and_a_kept_player_answers_at_once(school, monkeypatch):
    school.may_finish.set()
    ask = asker(write("forked.toml", "play.effort = 0.001" + FORKED))
    [style] = [one for one in ask("view")["game"]["setup"] if one["path"] == "play.style"]
    assert style["choices"]["strong"] == "by strong play"
    assert not ask("figures")["evidence"]
    edit(ask, "setup", path="play.style", value="strong")
    first = ask("figures")
    monkeypatch.setattr(tutor, "_REST", _PATIENCE)
    retype(ask, "game", "to = 9", "to = 10")
    ask("step", back=True)
    assert ask("figures")["rows"] == first["rows"] and first["evidence"]
    assert school.outcomes == ["learned"]


def test_the_worths_of_rows_are_not_learned_unbidden(school):
    ask = asker(write("market.toml", STRONG + MARKET))
    [column] = ask("row_figures", stage="worth")["columns"]
    assert "autotune explain" in column["notes"][0] and not school.begun.acquire(blocking=False)


def test_a_game_outlasts_a_wait_that_is_broken_off(school):
    ask = asker(write("pig.toml", STRONG + PIG.replace('roll("d3")', "roll([2])")))
    with school.learning_for(ask, "play", anew=True, seats=["strong", None]) as waiting:
        ask("stop_play")
    assert (waiting.result()["press"], waiting.result()["options"]) == ("Go on", [])
    school.may_finish.set()
    assert "Seat 1" in ask("play")["lines"][0] and school.outcomes == ["learned"]


def test_its_advice_is_called_an_estimate(school):
    school.may_finish.set()
    ask = asker(write("pig.toml", STRONG + PIG.replace('roll("d3")', "roll([2])")))
    assert [seat["player"] for seat in ask("play", anew=True, seats=[])["seats"]] == [
        None,
        "strong",
    ]
    moment = ask("play")
    assert moment["is_estimate"] and all(one.startswith("Estimate: ") for one in moment["advice"])
    assert moment["note"].startswith("Strong play takes") and "best" not in moment["note"].lower()


def test_a_re_tune_says_that_it_is_too_short(school):
    ask = asker(write("forked.toml", STRONG + FORKED))
    edit(ask, "entry", table="goals", name="skill", value={"min": 9})
    assert "Open Search" in ask("retune")["refused"]["fix"]
    assert not school.begun.acquire(blocking=False)


def test_in_a_browser_it_shows_its_progress_and_gives_advice():
    pig = PIG.replace('roll("d3")', "roll([2])")
    with at_work(write("pig.toml", f"{pig}{STRONG}play.seed = {secrets.randbits(30)}")) as me:
        me.sees("#evidence", "against random play")
        me.open_tab("Text")
        me.click(me.box("The game's text"))
        me.press("Control+End")
        me.write("1")  # a player that no earlier test has left behind
        me.sees("#learning", "Strong play is")
        me.open_tab("Play")
        expect(me.page.get_by_label("Who plays seat 2")).to_have_value("Strong play")
        me.click("Roll")
        me.click("Advice")
        me.sees("#moves", re.compile("Roll.*Estimate: .*to win.*Hold"))
        me.sees("#advice", "Strong play takes")
        me.sees("#evidence", "against random play")
        expect(me.page.locator("#learning")).to_be_hidden()
