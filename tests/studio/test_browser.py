"""The studio as a designer uses it, by real keys and mouse."""

import io
import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import autotune
from tests.browser import hold, middle_of
from tests.helpers import GAMES, ROOT, close, goal, metrics, write
from tests.studio.hands import Designer, at_work

pytestmark = pytest.mark.outside
in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"])
LADDER = """# My board
name = "<img src=x> race"
board.squares = 30

[[portal]]  # the long one
from = 3
to = 14
"""


def kit_of(page):
    """The text of its pages."""
    pdf = page.request.get(page.evaluate("document.querySelector('#kit').href")).body()
    return "\n".join(one.extract_text() for one in PdfReader(io.BytesIO(pdf)).pages)


def test_no_browser_test_sets_a_value_by_script():
    """That skips the keys, and once hid that no box took any."""
    by_script = r"\.(fill|select_option|focus|dispatch_event|insert_text)\(|\.(value|checked) = "
    for path in [*(ROOT / "tests").rglob("*.py"), *(ROOT / "benchmarks").glob("*.py")]:
        if re.search("playwright|browser", text := path.read_text()):
            assert not re.search(by_script, text), path


@in_both_browsers
def test_from_an_empty_folder_to_a_printed_kit(cli, browser):
    with at_work(browser=browser) as me:
        me.click("New board")
        me.write("Otter run")
        me.press("Tab")
        me.write("24\n")
        me.sees("#title", "Otter run")
        me.type("Die: d6, 2d6, or its faces", "1, 1, 2, 3", then="Tab")
        me.press("ArrowDown", "ArrowDown", "Tab")  # bounces back
        me.write("2")
        me.type("Starting money", 22, then="Tab")
        me.write("1")
        me.add_goal("Finish before going broke")
        me.write("75\t2")
        me.add_goal("Moves in a game")
        me.write("18\t0,5")
        me.retune()
        me.click("Open Allow")
        me.type("Ladder", 2)
        me.type(me.box("Cost from").first, 1, then="Tab")
        expect(me.box("to").nth(1)).to_have_value("1")  # until it is typed over
        me.write("2")
        expect(me.box("to").nth(1)).to_have_value("2")
        me.type("Snake", 2, then=None)
        me.retune()
        me.sees("#verdict", "Every goal is met")
        me.sees("#toast", "It changed 4 pieces.")
        me.sees("#goals", re.compile(r"Finish before going broke7\d\.\d%wanted: 75% ± 2%"))
        shown, kit = me.figures(), kit_of(me.page)
        me.save()
    game = tomllib.loads(Path("otter_run/otter_run.toml").read_text())
    assert game | {"portal": len(game["portal"])} == {
        "name": "Otter run",
        "board": {"squares": 24, "overshoot": "bounce"},
        "die": {"faces": [1, 1, 2, 3]},
        "players": {"count": 2},
        "money": {"start": 22, "square_cost": 1},
        "portal": 4,
    }
    assert list(shown.values()) == close(metrics(game, *shown))
    assert abs(shown["moves"] - 18) <= 0.5
    assert all(f"On {one['from']}:" in kit for one in game["portal"])
    assert cli("run", "otter_run/otter_run_goal.toml", "--trials", 1).status == 0


@in_both_browsers
def test_what_is_typed_is_kept_and_the_focus_goes_where_it_is_sent(browser):
    text = "goals.turns = { target = 55, within = 1 }\ngoals.turns_sd.max = 22"
    with at_work(goal(text, GAMES / "pity.toml"), browser=browser) as me:
        me.type("Soft from", 70, then=None)
        me.save()
        assert "soft_from = 70" in Path("game.toml").read_text()
        me.type("Base", "0,007", then="Tab")
        me.wait()
        expect(me.page.get_by_role("slider", name="Base")).to_be_focused()
        me.click(re.compile("Turns in a game"))
        me.type("Target", 50, then=None)
        me.click(re.compile("Spread of the turns"))
        expect(me.box("At most")).to_have_value("22")
        me.sees("#goals", "wanted: 50 ± 1")
        for typed, refusal in [("abc", "Type a number"), ("1,000", "Is that 1000 or 1?")]:
            me.type("Certain at", typed, then="Control+s")
            expect(me.page.locator("[data-refusal]")).to_have_attribute(
                "data-refusal", re.compile(re.escape(refusal))
            )
            me.sees("#toast", "Mend that box")
        me.press("Escape")
        expect(me.box("Certain at")).to_have_value("90")
        me.save()
    numbers = tomllib.loads(Path("game.toml").read_text())["numbers"]
    assert numbers == {"base": 0.007, "soft_from": 70, "rise": 0.06, "certain_at": 90}


def test_from_the_examples_to_a_tuned_and_printed_board(cli):
    with at_work() as me:
        page = me.page
        page.get_by_text("Begin here").dblclick()
        me.retune()
        me.sees("#verdict", "Every goal is met")
        assert [one.name for one in Path().glob("space*")] == ["space_race"]
        labels = (one.get_attribute("aria-label") for one in page.locator(".handle").all())
        used = re.findall(r"\d+", " ".join(labels))
        free = next(at for at in range(20, 36) if str(at) not in used)
        me.click(page.get_by_role("switch"))
        hold(page, me.button(re.compile("^hole on")), free)
        me.sees("#hint", f"On {free}. Moves in a game:")
        foreseen = float(re.search(r"game: ([\d.]+\d)", page.inner_text("#hint"))[1])
        page.mouse.up()
        expect(me.button(f"hole on {free}, pinned")).to_be_visible()
        me.sees("#verdict", "Every goal is met")
        me.click("Undo")
        assert me.figures()["moves"] == close(foreseen, abs=0.05)
        me.click("Redo")
        tuned = me.figures()
        expect(page.locator("#length .before")).to_be_attached()
        page.reload()
        assert me.figures() == tuned
        me.save()
        files = ["space_race/space_race.toml", "--goal", "space_race/space_race_goal.toml"]
        checked = cli("analyze", *files, "--json")
        assert checked.status == 0
        assert tuned == close({name: checked.json["metrics"][name] for name in tuned})
        assert "# the chance to be lost in the hole" in Path(files[2]).read_text()
        assert f"On {free}: you fall" in kit_of(page)
        with page.expect_popup() as report:
            me.click(page.get_by_role("link", name="Report"))
        expect(report.value.locator(".plot .trace").first).to_be_attached()
        me.search()
        me.sees("#search-words", "as many as were asked for")
        me.click(page.locator("#gallery button").last)
        expect(page.locator("#save")).to_have_text("Save")
        assert me.figures() != tuned
        expect(me.button(f"hole on {free}, pinned")).to_be_visible()
        assert cli("report", "studies/space_race_goal").status == 0


def test_the_gallery_is_sorted_and_compared_and_marks_the_one_in_use():
    text = "goals.moves = { min = 5, max = 8 }\nplace.up_portals = 2\nrun.boards = 4"
    with at_work(goal(text, "board.squares = 30")) as me:

        def moves():
            cells = me.page.locator("#gallery td[data-value]").all()
            return [float(one.get_attribute("data-value")) for one in cells]

        me.search()
        me.pick("Sort by", "Moves in a game: highest first")
        assert moves() == sorted(set(moves()), reverse=True)
        me.click("Compare in a table")
        me.click(me.page.locator("#gallery").get_by_role("button", name="Moves in a game"))
        assert (len(moves()), moves()) == (4, sorted(moves()))
        me.click(me.button(re.compile("Use trial")).nth(1))
        expect(me.page.locator("[aria-current=true] button")).to_have_text(re.compile("in use"))
        assert me.figures()["moves"] == close(moves()[1])
        me.click("Undo")
        expect(me.page.locator("[aria-current=true]")).to_have_count(0)


def test_a_drop_shows_its_own_figures_before_the_server_answers():
    def moves(to):
        return metrics(write("other.toml", LADDER.replace("14", str(to))), "moves")

    def is_foresight_of(to):
        return lambda answer: "foresee" in answer.url and f'"to":{to}' in answer.request.post_data

    with at_work(write("race.toml", LADDER)) as me:
        page, waiting = me.page, []
        me.figures()
        page.route("**/ask/edit*", lambda route: waiting.append(route))
        with page.expect_response(is_foresight_of(20)) as answer:
            hold(page, me.button("ladder from 3 to 14, its exit"), 20)
        answer.value.finished()
        page.wait_for_timeout(500)  # for the page to read it
        page.mouse.up()
        shown = page.locator("[data-goal=moves] [data-value]").get_attribute("data-value")
        assert float(shown) == close(moves(20))
        waiting.pop().continue_()
        # Those of another square, which the piece has left, are not shown.
        with page.expect_response(is_foresight_of(25)):
            hold(page, me.button("ladder from 3 to 20, its exit, pinned"), 25)
        page.route("**/ask/foresee*", lambda route: route.fulfill(json={"figures": None}))
        page.mouse.move(*middle_of(page, 9), steps=3)
        page.mouse.up()
        expect(page.locator("#verdict")).to_have_text("Working it out…")
        waiting.pop().continue_()
        assert me.figures()["moves"] == close(moves(9))


@in_both_browsers
def test_pieces_by_the_mouse_and_by_the_keys(browser):
    with at_work(write("race.toml", LADDER), browser=browser) as me:
        hold(me.page, me.button("ladder from 3 to 14, its exit"), 20)
        me.page.mouse.move(20, 20, steps=5)
        me.sees("#hint", "Off the board")
        me.page.mouse.up()
        me.press("ArrowUp", "ArrowRight", "Enter")
        expect(me.button("ladder from 3 to 22, its exit, pinned")).to_be_focused()
        me.drag("ladder from 3 to 22, its mouth, pinned", 5)
        me.type("From", 6, then="Tab")
        me.write("27\t4\t50")
        me.click("Hole")
        expect(me.button(re.compile("^hole on"))).to_be_focused()
        me.press("Delete")
        portal = {"from": 6, "to": 27, "cost": 4, "chance": 0.5}
        assert tomllib.loads(me.texts()["game"]) == tomllib.loads(LADDER) | {"portal": [portal]}


def test_a_goal_without_syntax_and_after_a_restart():
    path = write("race.toml", LADDER)
    with at_work(path, color_scheme="dark") as me:
        expect(me.page.locator("#title")).to_have_text("<img src=x> race")
        assert me.figures()["moves"] == close(metrics(path, "moves"))
        me.drag("ladder from 3 to 14, its exit", 22)
        me.click("Snake")
        me.add_goal("Moves in a game")
        me.pick("What is wanted of", "as low as it goes")
        me.pick("What is wanted of", "between")
        me.sees("#verdict", "Every goal is met")
        me.type("At least", 12.5, then="Tab")
        me.write("13.5\n")
        me.sees("#goals", "wanted: 12.5 to 13.5")
        me.open_tab("Allow")
        expect(me.box("Snake")).to_have_value("1")
        me.type("Snake", 2)
        me.retune()
        me.sees("#verdict", "Every goal is met")
        tuned = me.figures()
        me.click("Undo")
        me.wait()
    assert path.read_text() == LADDER
    with at_work(path) as me:
        me.click("Redo")
        assert me.figures() == tuned
        path.write_text(LADDER + "# from an editor\n")
        me.sees("#outside", "race.toml changed outside")
        me.click("Save")
        me.sees("#toast", "changed outside")
        assert "editor" in path.read_text()
        me.click("Overwrite it with mine")
        expect(me.page.locator("#save")).to_have_text("Saved")
    assert len(tomllib.loads(path.read_text())["portal"]) == 3
    assert "[[portal]]  # the long one\nfrom = 3\nto = 22" in path.read_text()
    assert autotune.load_objective("race_goal.toml").check(path).met


def test_a_goal_that_begins_at_nothing_gets_a_margin_and_a_hold_its_rules():
    with at_work(write("race.toml", LADDER)) as me:
        me.add_goal("Fall into a hole")
        me.write("15\n")
        me.sees("#goals", "wanted: 15% ± 0.7%")
        me.click("Hold")
        me.type("Tries", 3, then="Tab")
        me.write("5-6\t2\tJail\n")
        me.open_tab("Allow")
        me.sees("#allow", "Besides 1 with a name")
        [square] = tomllib.loads(me.texts()["game"])["square"]
        assert (square["name"], square["hold"]) == (
            "Jail",
            {"tries": 3, "leave_on": "5-6", "fine": 2},
        )


def test_work_that_was_undone_waits_for_an_answer():
    with at_work(path := write("race.toml", LADDER)) as me:
        me.drag("ladder from 3 to 14, its exit", 22)
        me.wait()
        path.write_text(LADDER + "# from an editor\n")
        me.click("Undo")
        for _ in range(2):
            with me.page.expect_response(re.compile("watch")):
                me.sees("#outside", "race.toml changed outside")
        me.click("Redo")
        assert "to = 22" in me.texts()["game"]


@in_both_browsers
def test_typed_text_is_never_changed(browser):
    with at_work(browser=browser) as me:
        me.click("New game of rules")
        me.write("Climb\n")
        area = me.box("The game's text")
        me.click(area)
        before = area.input_value()
        me.press("Control+End", "ArrowUp", "ArrowUp", "End")
        me.write("\nif score > 99:\n\tscore = fase", delay=10)
        line = before.count("\n") + 1
        me.sees("#text .slip >> nth=0", re.compile(f"^Line {line}: .*`fase`"))
        expect(me.page.locator(".wrong")).to_have_text(str(line))
        expect(me.page.locator("#goals .value[data-value]")).to_have_count(0)
        me.press(*["Backspace"] * 4, "0", "Control+Home", *["ArrowDown"] * 4, "End")
        me.write("0000000", delay=150)  # far too large to solve
        me.press(*["Backspace"] * 6)
        me.wait()
        more = "win()\nif score > 99:\n    score = 0"
        assert area.input_value() == before.replace("20", "200").replace("win()", more)
        me.press("Escape", "Tab")
        expect(me.box("The goal's text")).to_be_focused()


def test_a_game_of_rules_on_a_tablet():
    pig = (GAMES / "pig.toml").read_text().replace("goal = 100", "goal = 10")
    path = goal('goals.first_player_wins.max = 0.1\nvary."numbers.goal" = [9, 10]', pig)
    autotune.tune(path, out="compiled", trials=1)  # or the page would have to wait for that
    with at_work(path, viewport={"width": 820, "height": 1100}, has_touch=True) as me:
        page = me.page
        me.slide("Head start", 0.3)
        assert page.evaluate("document.documentElement.scrollWidth") <= 820
        wins = metrics(pig.replace("head_start = 0", "head_start = 3"), "first_player_wins")
        assert me.figures() == close({"first_player_wins": wins})
        me.button("Re-tune").tap()
        me.sees("#why", "Let “First player wins” go up to")
        me.slide("Head start", 0.1)
        page.reload()
        me.sees("#why", re.compile("From before your last change.*go up to", re.S))
        page.get_by_role("tab", name="Play").tap()
        me.sees("#prompt", "Seat 1 to play")
        for _ in range(20):  # until a roll is not a 1. Meanwhile the other seat may have won
            with page.expect_response(re.compile("ask/play")):
                me.button(re.compile("^(Roll|New game)$")).first.tap()
            page.wait_for_timeout(100)
            if me.button("Advice").count():
                break
        log = page.inner_text("#log")
        page.reload()
        me.button("Advice").tap()
        me.sees("#advice", "Best play takes")
        assert page.inner_text("#log") == log


def test_save_as_the_manual_localhost_and_no_storage():
    with at_work(write("race.toml", LADDER)) as me:
        # As a browser does that blocks cookies.
        me.page.add_init_script(
            "Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })"
        )
        me.wait()
        me.page.unroute_all()
        me.page.goto(me.page.url.replace("127.0.0.1", "localhost"))
        me.click(me.page.get_by_role("switch"))
        me.drag("ladder from 3 to 14, its exit", 22)
        me.click("Save as")
        expect(me.box("Its name")).to_be_focused()
        me.write("Longer ladder\n")
        me.sees("#files", "longer_ladder/longer_ladder.toml")
        with me.page.expect_popup() as manual:
            me.click(me.page.get_by_role("link", name="Manual"))
        Designer(manual.value).click(manual.value.get_by_role("link", name="Goals").first)
        expect(manual.value.locator("h1")).to_contain_text("Goals")
    assert "to = 22" in Path("longer_ladder/longer_ladder.toml").read_text()
    assert Path("race.toml").read_text() == LADDER


def test_playing_against_a_style_with_the_advice_on():
    pig = (GAMES / "pig.toml").read_text().replace("goal = 100", "goal = 12")
    with at_work(write("pig.toml", pig.replace('roll("d6")', "roll([4])"))) as me:
        me.open_tab("Play")
        me.sees("#prompt", "Seat 1 to play")
        with me.page.expect_response(re.compile("ask/play")):
            me.pick("Who plays seat 2", "At random")
        me.pick("Who plays seat 2", "Cautious")
        expect(me.page.locator("#prompt")).not_to_have_class("working")
        me.click("Roll")
        me.sees("#prompt", "Seat 1 to choose, with pot at 4")
        me.click("Advice")
        me.sees("#moves", re.compile("Roll.*100% to win.*Hold.*Score up 4, to 4.*0% to win"))
        me.click(re.compile("^Roll"))
        me.sees("#prompt", "pot at 8")
        me.sees("#advice", "Best play takes “roll”")
        me.press("Tab", "Enter")
        me.sees("#prompt", "seat 2 wins")
        me.sees("#log", "Seat 1 chooses “hold”, with pot at 8; score up 8, to 8.")
        expect(me.button("New game")).to_be_focused()
