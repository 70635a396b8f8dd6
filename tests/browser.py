"""Debian's Chromium and Firefox, and a studio for them to open."""

import os
import shutil
import subprocess
from contextlib import ExitStack, closing, contextmanager
from functools import cache

from playwright.sync_api import sync_playwright

from tests.helpers import COMMAND, chromium, needs
from tests.services import started

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]


_running = ExitStack()


@cache
def _playwright():
    return _running.enter_context(sync_playwright())


def close_browsers():
    """The tests of one file share them. No longer, since Playwright holds on to the event loop."""
    _running.close()
    _playwright.cache_clear()
    _launched.cache_clear()


@cache
def _launched(browser):
    playwright = _playwright()
    if browser == "firefox":
        program = needs(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    sandbox = os.geteuid() != 0
    return playwright.chromium.launch(
        executable_path=chromium(), args=QUIET, chromium_sandbox=sandbox
    )


@contextmanager
def opened(address, own="file:", browser="chromium", **context):
    """The page, its errors, and what it asked of anywhere else. Those requests are stopped."""
    errors, outside = [], []

    def route(request):
        if request.request.url.startswith((own, "blob:")):
            request.continue_()
        else:
            outside.append(request.request.url)
            request.fulfill(body="")

    with closing(_launched(browser).new_context(**context)) as visitor:
        page = visitor.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: errors.append(dialog))
        if browser == "chromium":  # Firefox can lose a request that is held up
            page.route("**/*", route)
        page.goto(address)
        yield page, errors, outside


@contextmanager
def studio(*words, **options):
    """Gives its address."""
    command = [*COMMAND, "studio", "--no-browser", *words]
    with started(command, stdout=subprocess.PIPE, text=True, **options) as server:
        yield server.stdout.readline().split()[1]


def middle_of(page, square):
    return page.evaluate(
        """async (square) => {
          const [x, y] = (await import("./desk.js")).desk.view.game.places[square];
          const onScreen = document.querySelector("#picture svg").getScreenCTM();
          const point = new DOMPoint(x, y).matrixTransform(onScreen);
          return [point.x, point.y];
        }""",
        square,
    )


def hold(page, handle, square):
    """Pick a handle up with the mouse, and keep it over a square."""
    handle.hover()
    page.mouse.down()
    page.mouse.move(*middle_of(page, square), steps=4)
