"""A seeded walk of random edits in a browser. After each step:

the figures on the screen are those of the text, nothing has changed that the step didn't name,
and undo returns.
"""

import re
import tomllib
from contextlib import ExitStack
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser import opened, studio
from tests.helpers import close, goal, metrics
from tests.studio.hands import SCREEN, Designer

pytestmark = pytest.mark.outside
GAME = """# A short race
name = "Walk"

[board]
squares = 24

[money]
start = 14  # enough, mostly
square_cost = 1

# the first ladder
[[portal]]
from = 3
to = 11

[[portal]]
from = 19
to = 8
"""
GOAL = """start_from = "game.toml"

[goals]
moves = { min = 5, max = 9 }  # short
finish_before_bankruptcy = { min = 0.5 }

[place]
up_portals = 1
down_portals = 1

[vary]
"money.start" = [10, 20]

[run]
boards = 3
seconds = 2
"""
PINS = "goal.lock"
OF_A_SEARCH = ("game.portal", "game.money.start")


def flat(part, path):
    if not isinstance(part, dict):
        return {path: part}
    return {p: v for key, one in part.items() for p, v in flat(one, f"{path}.{key}").items()}


def values(texts):
    found = flat(tomllib.loads(texts["game"]), "game") | flat(tomllib.loads(texts["goal"]), "goal")
    return found | {"game.portal": {(one["from"], one["to"]) for one in found["game.portal"]}}


class Walk:
    """Each step gives what it may change, with the value that it must have if that is known."""

    def __init__(self, page, random, servers):
        self.me, self.random, self.servers = Designer(page), random, servers
        self.texts = {}
        self.restart()

    def type_a_number(self):
        self.me.open_tab("Edit")
        self.me.type("Starting money", money := self.random.randint(10, 20), then=self._leaving())
        return {"game.money.start": money, PINS: None}

    def type_a_goal(self):
        if not self.me.box("At most").count():
            self.me.click(re.compile("Moves in a game"))
        self.me.type("At most", most := self.random.randint(80, 120) / 10, then=self._leaving())
        return {"goal.goals.moves.max": most}

    def _leaving(self):
        return self.random.choice(["Enter", "Tab", None])

    def type_in_the_text(self):
        self.me.click(self.me.box("The game's text"))
        self.me.press("Control+Home", "ArrowDown", "End", "ArrowLeft")
        self.me.write(more := self.random.choice(["s", " on", "!"]))
        return {"game.name": values(self.texts)["game.name"] + more}

    def drag(self):
        portals = values(self.texts)["game.portal"]
        mouth, to = self.random.choice(sorted(portals))
        free = set(range(2, 24)) - {at for ends in portals for at in ends}
        onward = [at for at in sorted(free) if (at > mouth) == (to > mouth)]
        at = self.random.choice(onward or [to])
        self.me.drag(re.compile(f"from {mouth} to {to}, its exit"), at)
        return {"game.portal": portals - {(mouth, to)} | {(mouth, at)}, PINS: None}

    def slide_there_and_back(self):
        self.me.open_tab("Edit")
        name = self.random.choice(["Squares", "Starting money", "Cost of a roll"])
        self.me.slide(name, self.random.uniform(0.1, 0.3), -0.1, 0)
        return {}

    def unpin(self):
        self.me.open_tab("Edit")
        if self.me.button("Unpin all").count():
            self.me.click("Unpin all")
        return {PINS: None}

    def retune(self):
        self.me.retune()
        return dict.fromkeys(OF_A_SEARCH)

    def search(self):
        self.me.search()
        return {}

    def use_a_card(self):
        self.me.open_tab("Search")
        if not self.me.page.locator("#gallery button").count():
            self.me.search()
        self.me.click(self.random.choice(self.me.page.locator("#gallery button").all()))
        return dict.fromkeys(OF_A_SEARCH)

    def change_outside(self):
        self.me.save()
        cost = 3 - values(self.texts)["game.money.square_cost"]
        Path("game.toml").write_text(re.sub(r"cost = \d", f"cost = {cost}", self.texts["game"]))
        expect(self.me.box("The game's text")).to_have_value(re.compile(f"cost = {cost}"))
        return {"game.money.square_cost": cost}

    def reload(self):
        self.me.page.reload()
        return {}

    def restart(self):
        self.me.page.goto("about:blank")
        self.servers.close()
        self.me.page.goto(self.servers.enter_context(studio("goal.toml")))
        return {}

    def look(self):
        self.me.open_tab("Text")  # a click away from a box sends what it has
        self.texts = self.me.texts()
        shown = self.me.figures()
        assert list(shown.values()) == close(metrics(self.texts["game"], *shown))
        assert list(shown) == list(tomllib.loads(self.texts["goal"])["goals"])
        return self.texts

    def take(self, step):
        before = self.texts
        named = step(self)
        after = self.look()
        old, new = values(before), values(after)
        assert {path for path in old | new if old.get(path) != new.get(path)} <= set(named)
        assert all(new[path] == value for path, value in named.items() if value is not None)
        assert named or after == before
        for which, text in before.items():
            assert set(re.findall("#.*", text)) == set(re.findall("#.*", after[which]))
        if PINS not in named:
            pins = old.get(PINS, [])
            assert {e for e in old["game.portal"] if f"portal.{e[0]}" in pins} <= new["game.portal"]
            assert "money.start" not in pins or old["game.money.start"] == new["game.money.start"]
        if after != before:
            self.me.click("Undo")
            assert self.look() == before
            self.me.click("Redo")
            assert self.look() == after


STEPS = [Walk.type_a_number, Walk.type_a_goal, Walk.type_in_the_text, Walk.drag, Walk.unpin]
STEPS += [Walk.slide_there_and_back, Walk.retune, Walk.use_a_card, Walk.change_outside, Walk.reload]


@pytest.mark.parametrize(("browser", "seed"), [("chromium", 1), ("firefox", 3)])
def test_a_walk_of_random_edits(browser, seed):
    goal(GOAL, GAME)
    random, steps = Random(seed), [*STEPS, *STEPS, Walk.search, Walk.restart]
    random.shuffle(steps)
    with (
        ExitStack() as servers,
        opened("about:blank", "http://127.0.0.1", browser, **SCREEN) as (page, *faults),
    ):
        walk = Walk(page, random, servers)
        walk.look()
        for step in steps:
            walk.take(step)
        assert faults == [[], []]
