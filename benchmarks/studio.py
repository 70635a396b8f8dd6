"""The studio in a real browser, on the default goal, beside the commands that do the same work."""

import re
import shutil
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles

from benchmarks.commands import timed
from benchmarks.measure import ROOT, seconds
from tests import browser

_PATIENCE = 180_000  # milliseconds, for a first run that compiles
_PAUSES = (100, 0)  # milliseconds over the square before letting go: a hand's, and a flick
_QUIET = 500  # milliseconds after a drop in which nothing is asked of the page
# From the drop to the frame that shows new figures; and to the one in which they meet the goal.
_STOPWATCH = """() => {
  window.laps = {};
  const lap = (name) => requestAnimationFrame(() => (laps[name] ??= performance.now() - laps.drop));
  addEventListener("pointerup", ({ timeStamp }) => (laps = { drop: timeStamp }), true);
  new MutationObserver(() => {
    if (document.querySelector("#figures").ariaBusy === "true") return;
    lap("figures");
    if (document.querySelector("#verdict.holds")) lap("tuned");
  }).observe(document.querySelector("#figures"), { attributeFilter: ["aria-busy"] });
}"""


def _drops(page, count, pause):
    """Each moves one end of the tuned board by up to three squares, and breaks a goal."""
    random = Random(1)
    laps = []
    labels = [one.get_attribute("aria-label") for one in page.locator(".handle").all()]
    ends = [int(re.findall(r"\d+", label)[-("exit" in label)]) for label in labels]
    while len(laps) < count:
        index = random.randrange(len(ends))
        if (at := ends[index] + random.choice([-3, -2, -1, 1, 2, 3])) in ends or not 1 < at < 36:
            continue
        browser.hold(page, page.get_by_role("button", name=labels[index], exact=True), ends[index])
        page.wait_for_selector(".shades rect")
        page.mouse.move(*browser.middle_of(page, at))
        time.sleep(pause / 1e3)
        page.mouse.up()
        page.wait_for_timeout(_QUIET)
        while not (lap := page.evaluate("laps")).get("tuned") and not page.inner_text("#why"):
            page.wait_for_timeout(200)
        page.wait_for_timeout(100)
        needed_it = lap.get("tuned", 1e9) > lap["figures"] + 1
        laps += [lap] * needed_it
        for _ in range(1 + (needed_it and "tuned" in lap)):
            page.click("#undo")
        page.wait_for_selector(".pin", state="detached")
        page.wait_for_selector("#verdict.holds")
    return laps


def _row(what, times, command, target):
    slow = quantiles(times, n=10, method="inclusive")[-1] if times[1:] else times[0]
    return {
        "from": what,
        "median": seconds(median(times)),
        "nine in ten": seconds(slow),
        "target": target,
        "the command line": seconds(command),
        "ratio": f"{command / median(times):.1f}",
    }


def studio(tiny):
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.opened("about:blank", "http://127.0.0.1") as (page, errors, _),
    ):
        page.unroute_all()  # or every request would pass through this process
        page.set_default_timeout(_PATIENCE)
        page.set_viewport_size({"width": 1366, "height": 800})
        shutil.copytree(ROOT / "configs", configs := Path(folder, "configs"))
        run = timed("run", configs / "goal.toml", "--out", f"{folder}/study")[0]
        analyze = timed("analyze", f"{folder}/study/best.toml", "--goal", configs / "goal.toml")[0]
        draw = timed("draw", f"{folder}/study/best.toml")[0]
        starts = []
        for is_last in [False] * (0 if tiny else 4) + [True]:
            began = time.perf_counter()
            with browser.studio("configs/goal.toml", cwd=folder) as address:
                page.goto(address)
                page.wait_for_selector("#picture svg")
                starts.append(time.perf_counter() - began)
                if is_last:
                    assert not errors, errors
                    page.click("#retune")
                    page.wait_for_selector("#verdict.holds")
                    page.check("#auto")
                    page.evaluate(_STOPWATCH)
                    drops = {pause: _drops(page, 1 if tiny else 40, pause) for pause in _PAUSES}
                page.goto("about:blank")
    for pause, laps in drops.items():
        drop = f"a drop after {pause} ms over the square"
        figures = [lap["figures"] / 1e3 for lap in laps]
        yield _row(f"{drop}, to the new figures", figures, analyze, "50 ms")
        tuned = [lap["tuned"] / 1e3 for lap in laps if "tuned" in lap]
        found = f"{len(tuned)} of {len(laps)} found"
        yield _row(f"{drop}, to a re-tuned board ({found})", tuned, run, "300 ms")
    yield _row("the command to the first picture", starts, draw, "3 s")
