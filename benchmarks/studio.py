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
# From the drop to the frame that shows new figures; and to the one in which they meet the goal.
_STOPWATCH = """() => {
  window.laps = {};
  const lap = (name) => requestAnimationFrame(() => (laps[name] ??= performance.now() - laps.drop));
  addEventListener("pointerup", () => (laps = { drop: performance.now() }), true);
  new MutationObserver(() => {
    if (document.querySelector("#figures").ariaBusy === "true") return void (laps.began = true);
    if (laps.began) lap("figures");
    if (laps.began && document.querySelector("#verdict.holds")) lap("tuned");
  }).observe(document.querySelector("#figures"), { attributeFilter: ["aria-busy"] });
}"""


def _drops(page, count):
    """Each moves one end of the tuned board by up to three squares, and breaks a goal."""
    random, laps = Random(1), []
    page.evaluate(_STOPWATCH)
    labels = [one.get_attribute("aria-label") for one in page.locator(".handle").all()]
    ends = [int(re.findall(r"\d+", label)[-("exit" in label)]) for label in labels]
    while len(laps) < count:
        index = random.randrange(len(ends))
        if (at := ends[index] + random.choice([-3, -2, -1, 1, 2, 3])) in ends or not 1 < at < 36:
            continue
        browser.hold(page, page.get_by_role("button", name=labels[index], exact=True), at)
        page.wait_for_selector(".shades rect")
        page.mouse.up()
        page.wait_for_selector("#why .card, #verdict.holds:not(:has(~ #why .card))")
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
        draw, starts = timed("draw", f"{folder}/study/best.toml")[0], []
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
                    laps = _drops(page, 1 if tiny else 40)
                page.goto("about:blank")
    yield _row(
        "a drop to the new figures", [lap["figures"] / 1e3 for lap in laps], analyze, "50 ms"
    )
    tuned = [lap["tuned"] / 1e3 for lap in laps if "tuned" in lap]
    yield _row(
        f"a drop to a re-tuned board ({len(tuned)} of {len(laps)} found)", tuned, run, "300 ms"
    )
    yield _row("the command to the first picture", starts, draw, "3 s")
