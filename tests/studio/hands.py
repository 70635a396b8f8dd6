"""A designer at the studio, who has only keys and a mouse. Scripts may look, but never touch."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser import hold, opened, studio

expect.set_options(timeout=60_000)  # a first run compiles
STEPS = 4  # of each move of the mouse
SCREEN = {"viewport": {"width": 1366, "height": 800}}


class Designer:
    def __init__(self, page):
        self.page = page
        self.keys = page.keyboard

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def box(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True)

    def click(self, target):
        """A name stands for its button."""
        target = self.button(target) if isinstance(target, str | re.Pattern) else target
        target.click(steps=STEPS, delay=20)

    def open_tab(self, name):
        self.click(self.page.get_by_role("tab", name=name))

    def press(self, *keys):
        for key in keys:
            self.keys.press(key)

    def write(self, text, delay=0):
        """Wherever the focus is."""
        for number, part in enumerate(text.split("\t")):
            self.press(*["Tab"] * bool(number))
            self.keys.type(part, delay=delay)

    def type(self, box, text, then="Enter"):
        """Over what it has. A name stands for its box."""
        self.click(self.box(box) if isinstance(box, str) else box)
        self.press("Control+a")
        self.keys.type(str(text))
        self.press(*filter(None, [then]))

    def pick(self, name, words):
        """From a list, by Tab and the arrows."""
        own = self.page.get_by_role("combobox", name=name)
        wanted = own.locator("option").all_text_contents().index(words)
        for _ in range(80):
            if own.evaluate("list => list === document.activeElement"):
                break
            self.press("Tab")
        while steps := wanted - own.evaluate("list => list.selectedIndex"):
            self.press("ArrowDown" if steps > 0 else "ArrowUp")
            self.wait()

    def drag(self, name, square):
        hold(self.page, self.button(name), square)
        self.page.mouse.up()

    def slide(self, name, *shares):
        """Takes the knob, and moves it by each of these shares of the width, from where it was."""
        own = self.page.get_by_role("slider", name=name, exact=True)
        own.scroll_into_view_if_needed()
        at = own.evaluate("({ value, min, max }) => (value - min) / (max - min)")
        area, knob = own.bounding_box(), 16
        x = area["x"] + knob / 2 + at * (area["width"] - knob)
        y = area["y"] + area["height"] / 2
        self.page.mouse.move(x, y, steps=STEPS)
        self.page.mouse.down()
        for share in shares:
            self.page.mouse.move(x + share * area["width"], y, steps=STEPS)
            self.wait()
        self.page.mouse.up()

    def wait(self):
        """Until the page has an answer to all that it has sent."""
        expect(self.page.locator("#verdict")).not_to_have_text(re.compile("^$|Working"))
        while self.page.evaluate("async () => (await import('./desk.js')).desk.waiting"):
            self.page.wait_for_timeout(20)

    def figures(self):
        expect(self.page.locator("#figures")).to_have_attribute("aria-busy", "false")
        self.wait()
        rows = self.page.locator("#goals > li").evaluate_all(
            "rows => rows.map(r => [r.dataset.goal, r.querySelector('.value').dataset.value])"
        )
        return {name: value and float(value) for name, value in rows}

    def texts(self):
        """As the Text tab shows them."""
        self.wait()
        self.open_tab("Text")
        return {one: self.box(f"The {one}'s text").input_value() for one in ("game", "goal")}

    def sees(self, where, words):
        expect(self.page.locator(where)).to_contain_text(words)

    def save(self):
        self.press("Control+s")
        self.sees("#toast", "Saved")
        expect(self.page.locator("#save")).to_have_text("Saved")

    def add_goal(self, words):
        self.wait()  # the figures move the button
        self.click("Add a goal")
        expect(self.page.get_by_role("searchbox")).to_be_focused()
        self.keys.type(words)
        self.click(self.page.locator("#metrics").get_by_text(words, exact=True))
        expect(self.page.locator(".bounds input").first).to_be_focused()

    def search(self):
        self.open_tab("Search")
        with self.page.expect_response(re.compile("start_search")):
            self.click("Search")
        expect(self.button("Search")).not_to_have_class(re.compile("working"))
        self.sees("#search-words", "It stopped because")

    def retune(self):
        with self.page.expect_response(re.compile("retune")):
            self.click(re.compile("^(Re-t|T)une$"))
        expect(self.page.locator("#retune")).not_to_have_class(re.compile("working"))


@contextmanager
def at_work(*words, **context):
    """The console must stay clean, and no other host may be asked."""
    with studio(*words) as address, opened(address, address, **SCREEN | context) as (page, *faults):
        yield Designer(page)
        assert faults == [[], []]
