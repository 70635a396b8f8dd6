"""The studio as a designer uses it. The console stays clean, and no other host is asked."""

import io
import re
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import autotune
from tests.browser import hold, middle_of, opened, studio
from tests.helpers import GAMES, close, goal, metrics, write

pytestmark = pytest.mark.outside
expect.set_options(timeout=120_000)  # a first run compiles
LADDER = """# My board
name = "<img src=x> race"
board.squares = 30

[[portal]]  # the long one
from = 3
to = 14
"""


@contextmanager
def at_work(*words, **context):
    size = {"viewport": {"width": 1366, "height": 800}}
    with studio(*words) as address, opened(address, address, **size | context) as (page, *faults):
        yield page
        assert faults == [[], []]


def figures(page):
    expect(page.locator("#figures")).to_have_attribute("aria-busy", "false")
    return {
        row.get_attribute("data-goal"): float(row.locator(".value").get_attribute("data-value"))
        for row in page.locator("#goals > li").all()
    }


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def save(page):
    button(page, "Save").click()
    expect(page.locator("#save")).to_have_text("Saved")


def test_from_the_examples_to_a_tuned_and_printed_board(cli):
    with at_work() as page:
        page.get_by_text("Begin here").click()
        button(page, "Tune").click()
        expect(page.get_by_text("Every goal is met")).to_be_visible()
        hole = button(page, re.compile("^hole on"))
        used = re.findall(
            r"\d+", " ".join(h.get_attribute("aria-label") for h in page.locator(".handle").all())
        )
        free = next(at for at in range(20, 36) if str(at) not in used)
        page.get_by_role("switch").check()
        hold(page, hole, free)
        expect(page.locator("#hint")).to_contain_text(f"On {free}, moves is")
        foreseen = float(re.search(r"is ([\d.]+\d)", page.inner_text("#hint"))[1])
        page.mouse.up()
        expect(button(page, f"hole on {free}, pinned")).to_be_visible()
        expect(page.get_by_text("Every goal is met")).to_be_visible()
        button(page, "Undo").click()
        assert figures(page)["moves"] == close(foreseen, 1e-5)
        button(page, "Redo").click()
        tuned = figures(page)
        expect(page.locator("#length .before")).to_be_attached()
        page.reload()
        assert figures(page) == tuned
        save(page)
        files = ["space_race/space_race.toml", "--goal", "space_race/space_race_goal.toml"]
        checked = cli("analyze", *files, "--json")
        assert checked.status == 0
        assert tuned == close({name: checked.json["metrics"][name] for name in tuned})
        assert "# the chance to be lost in the hole" in Path(files[2]).read_text()
        kit = page.request.get(page.evaluate("document.querySelector('#kit').href")).body()
        assert f"On {free}: you fall" in PdfReader(io.BytesIO(kit)).pages[1].extract_text()
        with page.expect_popup() as report:
            page.get_by_role("link", name="Report").click()
        expect(report.value.locator(".plot .trace").first).to_be_attached()
        page.get_by_role("tab", name="Search").click()
        button(page, "Search").click()
        expect(page.locator("#search-words")).to_contain_text("found enough boards")
        page.locator("#gallery button").last.click()
        expect(page.locator("#save")).to_have_text("Save")
        assert figures(page) != tuned
        expect(button(page, f"hole on {free}, pinned")).to_be_visible()
        assert cli("report", "studies/space_race_goal").status == 0


def test_a_drop_shows_its_own_figures_before_the_server_answers():
    def moves(to):
        return metrics(write("other.toml", LADDER.replace("14", str(to))), "moves")

    def is_foresight_of(to):
        return lambda answer: "foresee" in answer.url and f'"to":{to}' in answer.request.post_data

    with at_work(write("race.toml", LADDER)) as page:
        figures(page)
        waiting = []
        page.route("**/ask/edit*", lambda route: waiting.append(route))
        with page.expect_response(is_foresight_of(20)) as answer:
            hold(page, button(page, "ladder from 3 to 14, its exit"), 20)
        answer.value.finished()
        page.wait_for_timeout(500)  # for the page to read it
        page.mouse.up()
        assert figures(page)["moves"] == close(moves(20))
        waiting.pop().continue_()
        # Those of another square, which the piece has left, are not shown.
        with page.expect_response(is_foresight_of(25)):
            hold(page, button(page, "ladder from 3 to 20, its exit, pinned"), 25)
        page.route("**/ask/foresee*", lambda route: route.fulfill(json={"figures": None}))
        page.mouse.move(*middle_of(page, 9))
        page.mouse.up()
        expect(page.locator("#verdict")).to_have_text("Working it out…")
        waiting.pop().continue_()
        assert figures(page)["moves"] == close(moves(9))


def test_a_goal_without_syntax_by_the_keys_and_after_a_restart():
    path = write("race.toml", LADDER)
    with at_work(path, color_scheme="dark") as page:
        expect(page.locator("#title")).to_have_text("<img src=x> race")
        assert figures(page)["moves"] == close(metrics(path, "moves"))
        button(page, "ladder from 3 to 14, its exit").focus()
        for key in ("ArrowUp", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(button(page, "ladder from 3 to 22, its exit, pinned")).to_be_focused()
        button(page, "Snake").click()
        button(page, "Add a goal").click()
        page.locator("#metrics").get_by_text("mean moves until the game is over").click()
        page.get_by_label("Target").fill("11")
        page.get_by_label("Target").press("Enter")
        expect(page.locator("#goals")).to_contain_text("11 ±")
        page.get_by_role("tab", name="Allow").click()
        page.get_by_role("textbox", name="Snake").fill("2")
        page.get_by_role("textbox", name="Snake").press("Enter")
        expect(page.locator("#figures")).to_have_attribute("aria-busy", "false")
        button(page, "Re-tune").click()
        expect(page.get_by_text("Every goal is met")).to_be_visible()
        tuned = figures(page)
    assert path.read_text() == LADDER
    with at_work(path) as page:
        assert figures(page) == tuned
        path.write_text(LADDER + "# from an editor\n")
        expect(page.locator("#outside")).to_contain_text("race.toml changed outside")
        button(page, "Save").click()
        expect(page.locator("#toast")).to_contain_text("changed outside")
        assert "editor" in path.read_text()
        button(page, "Overwrite it with mine").click()
        expect(page.locator("#save")).to_have_text("Saved")
    assert len(tomllib.loads(path.read_text())["portal"]) == 3
    assert "[[portal]]  # the long one\nfrom = 3\nto = 22" in path.read_text()
    assert autotune.load_objective("race_goal.toml").check(path).met


def test_a_game_of_rules_on_a_tablet():
    pig = (GAMES / "pig.toml").read_text().replace("goal = 100", "goal = 10")
    path = goal("goals.first_player_wins.max = 0.4", pig)
    with at_work(path, viewport={"width": 820, "height": 1100}, has_touch=True) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 820
        page.get_by_role("slider", name="head start").fill("3")
        wins = metrics(pig.replace("head_start = 0", "head_start = 3"), "first_player_wins")
        assert figures(page) == close({"first_player_wins": wins})
        button(page, "Re-tune").tap()
        expect(page.locator("#why")).to_contain_text("Let first_player_wins go up to")
        page.get_by_role("tab", name="Play").tap()
        for _ in range(20):  # until a roll is not a 1
            with page.expect_response(re.compile("ask/play")):
                button(page, re.compile("^Roll")).tap()
            page.wait_for_timeout(100)
            if button(page, "Advice").count():
                break
        button(page, "Advice").tap()
        expect(page.locator("#advice")).to_contain_text("Best play takes")
        page.get_by_role("tab", name="Text").tap()
        page.get_by_label("The game's text").fill(pig.replace("pot += face", "pot += fase"))
        line = pig[: pig.index("pot += face")].count("\n") + 1
        expect(page.locator(".wrong")).to_have_text(re.compile(f"^{line}rules.turn.*`fase`"))
        expect(page.locator("#goals .value[data-value]")).to_have_count(0)
