"""The report and the dashboard, in a real browser."""

import io
import math
import re
import subprocess
from itertools import combinations, product, starmap
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import autotune
from tests.browser import opened
from tests.helpers import COMMAND, CONFIGS, ROOT, close, files_in, goal, write
from tests.services import started

pytestmark = pytest.mark.outside


def cells(page, table):
    return [
        row.locator("td").all_inner_texts() for row in page.locator(f"{table} tr:has(td)").all()
    ]


def test_the_report():
    result = autotune.tune(CONFIGS / "goal.toml")
    figures = autotune.analyze(autotune.load_game(result.best)).metrics
    with opened((result.study / "report.html").resolve().as_uri()) as (page, errors, outside):
        expect(page.locator(".plot")).to_have_count(11)
        for plot in page.locator(".plot").all():
            expect(plot.locator(".trace path").first).to_be_attached()
        assert {row[0]: float(row[2]) for row in cells(page, "#goals")} == close(
            result.metrics, 1e-5
        )
        shown = {row[0]: float(row[1]) for row in cells(page, "#figures")}
        assert len(shown) > 20
        assert shown == close({name: figures[name] for name in shown}, 1e-5)
        visits = page.locator("figure:has-text('Visits by square') .plot").evaluate(
            "p => p.data[0].y"
        )
        assert visits == close([figures[f"visits.{n}"] for n in range(1, 37)])
        expect(page.locator(".gallery svg")).to_have_count(10)
        for descending in (False, True):
            page.get_by_role("button", name="moves_sd").click()
            column = [float(row[6]) for row in cells(page, ".sortable")]
            assert column == sorted(column, reverse=descending)
    assert (errors, outside) == ([], [])


def test_the_gallery_on_a_phone_and_on_paper():
    result = autotune.tune(CONFIGS / "goal.toml")
    address, phone = (
        (result.study / "report.html").resolve().as_uri(),
        {"width": 390, "height": 800},
    )
    with opened(address, viewport=phone, has_touch=True) as (page, errors, _):
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        first = page.locator(".gallery figure").first
        assert (result.study / first.get_attribute("id")).read_text() == result.best.read_text()
        assert first.bounding_box()["y"] < page.locator(".plot").first.bounding_box()["y"]
        page.locator(".plot").first.scroll_into_view_if_needed()
        box, before = page.locator(".plot").first.bounding_box(), page.evaluate("scrollY")
        touch = page.context.new_cdp_session(page)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
            point = {"x": 200, "y": box["y"] + 200 - 20 * step}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator("html")).not_to_have_js_property("scrollTop", before)
        with page.expect_download() as saved:
            first.get_by_role("button", name="Save").click()
        picture = ElementTree.parse(saved.value.path()).getroot()
        assert "you fall into the hole" in " ".join(picture.itertext())
        for sheet in PdfReader(io.BytesIO(page.pdf())).pages:  # no plot is cut from its title
            text = sheet.extract_text()
            assert ("The length of a game" in text) == ("the last bar has all" in text)
        first.get_by_role("button", name="Enlarge").click()
        [sheet] = PdfReader(io.BytesIO(page.pdf())).pages
        assert "Your turn" in sheet.extract_text()
    assert errors == []


def test_a_name_like_a_script_stays_text(cli):
    name = "</script><script>alert(1)</script><img src=x>"
    text = (
        f'name = "{name}"\n'
        f'flowchart = {{die = "d2", endings = ["{name}"], nodes.A = {{1 = "A", 2 = "{name}"}}}}'
    )
    cli("analyze", write("g.toml", text), "--report", "r.html")
    with opened(Path("r.html").resolve().as_uri()) as (page, errors, outside):
        assert page.title() == page.locator("h1").inner_text() == name
        expect(page.locator(".xtick text", has_text=name).first).to_be_attached()
        expect(page.locator("img")).to_have_count(0)
    assert (errors, outside) == ([], [])


@pytest.mark.parametrize("example", [True, False], ids=["the example", "the latest"])
def test_the_dashboard(example):
    folder = ROOT / "studies" / "example"
    if not example:
        folder = autotune.tune(goal("goals.moves.max = 60\nplace.up_portals = 2")).study
    before = files_in(folder)
    with started(
        [*COMMAND, "dashboard", "--port", 0, *[folder] * example], stdout=subprocess.PIPE, text=True
    ) as server:
        address = server.stdout.readline().split()[1]
        assert address.startswith("http://127.0.0.1:")
        with opened(f"{address}/studies/0", address.removesuffix("dashboard")) as (page, errors, _):
            expect(page.locator(".js-plotly-plot .point").first).to_be_attached(timeout=30_000)
            page.goto(f"{address}/studies/0/trials?numbers=0")
            expect(page.get_by_text("metric: moves").first).to_be_visible(timeout=30_000)
            moves = autotune.analyze(folder / "boards" / "trial_0000.toml").metrics["moves"]
            expect(page.get_by_text(str(moves)[:10]).first).to_be_visible()
            picture = page.locator("img[src*='/artifacts/']")
            picture.scroll_into_view_if_needed()
            page.wait_for_function("image => image.naturalWidth > 0", arg=picture.element_handle())
    assert errors == []
    assert files_in(folder) == before


DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def trade_off(tmp_path_factory):
    out = tmp_path_factory.mktemp("trade_off")
    return autotune.tune(CONFIGS / "trade_off.toml", trials=30, out=out).study


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_point_of_the_front_leads_to_its_board(trade_off, screen):
    with opened((trade_off / "report.html").as_uri(), viewport=screen) as (page, errors, _):
        front = page.locator("#front .scatterlayer .trace").last
        expect(front).to_be_in_viewport(ratio=1)
        files = {f"front/{path.name}" for path in (trade_off / "front").iterdir()}
        assert set(page.locator(".gallery figure").evaluate_all("f => f.map(f => f.id)")) == files
        expect(front.locator(".point")).to_have_count(len(files))
        labels = front.locator("text").all()
        boxes = [label.bounding_box() for label in labels]
        assert len(labels) > 2 and not any(starmap(overlap, combinations(boxes, 2)))
        for label in labels:
            # The diamond is just below its label.
            x, y = middle(label.bounding_box())
            points = [middle(point.bounding_box()) for point in front.locator(".point").all()]
            page.mouse.move(*min(points, key=lambda at: math.dist(at, (x, y + 15))), steps=5)
            expect(page.locator("#front .hovertext")).to_be_visible()
            page.mouse.down()
            page.mouse.up()
            card = page.locator("figure:target")
            expect(card).to_have_id(f"front/trial_{int(label.text_content()):04}.toml")
            expect(card.locator("svg")).to_be_in_viewport()
            card.get_by_role("link", name="Back to the trade-off").click()
            expect(front).to_be_in_viewport(ratio=1)
    assert errors == []


def test_enlarge_makes_every_picture_larger(trade_off):
    with opened((trade_off / "report.html").as_uri()) as (page, errors, _):
        pictures = page.locator(".picture").all()[:2]  # the best, and the first card
        for width, picture in product((390, 820, 1200), pictures):
            page.set_viewport_size({"width": width, "height": 800})
            before = picture.get_by_text("START", exact=True).bounding_box()["width"]
            picture.get_by_role("button", name="Enlarge").click()
            after = page.locator("dialog").get_by_text("START", exact=True).bounding_box()["width"]
            assert after > 1.2 * before
            expect(page.locator("dialog text", has_text="Space race")).to_be_in_viewport()
            page.mouse.move(width / 2, 400, steps=5)
            page.mouse.wheel(0, 4000)
            expect(page.locator("dialog text").last).to_be_in_viewport()
            expect(page.get_by_role("button", name="Close")).to_be_in_viewport()
            page.keyboard.press("Escape")
            expect(page.locator("dialog")).to_be_hidden()
    assert errors == []


def test_the_styles_need_no_recent_browser():
    """Safari has each of these only since 16 or 17. It has `dialog`, which we use, since 15.4."""
    recent = r"light-dark\(|color-mix\(|oklch\(|@container|@scope|@starting-style|subgrid|popover|&"
    for template in (ROOT / "autotune" / "report" / "templates").iterdir():
        assert re.findall(recent, template.read_text(encoding="utf-8").replace("&&", "")) == []
