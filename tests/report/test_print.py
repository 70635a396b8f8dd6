"""Pictures, the playtest kit, and what the report's plots hold."""

import json
import re
import struct
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader

import autotune
from tests.helpers import CONFIGS, GAMES, ROOT, close, metrics, write

pytestmark = pytest.mark.outside
CROWDED = ROOT / "tests/faults/files/crowded_picture.toml"


def sheets(cli, path, *flags):
    assert cli("print", path, "--out", "kit.pdf", *flags).status == 0
    return PdfReader("kit.pdf").pages


def plots(cli, path, *flags):
    assert cli("analyze", path, "--report", "r.html", *flags).status == 0
    found = re.findall(
        r'<figcaption>(.*)</figcaption>\s*<div class="plot"><script[^>]*>(.*)</script>',
        Path("r.html").read_text(),
    )
    return {title: json.loads(figure) for title, figure in found}


def boxes(rects):
    return [[float(one.get(key)) for key in ("x", "y", "width", "height")] for one in rects]


@pytest.mark.parametrize(("paper", "size"), [("a4", [595, 842]), ("letter", [612, 792])])
def test_a_kit_has_the_board_the_rules_and_every_card(cli, paper, size):
    pages = sheets(cli, GAMES / "monopoly_jail.toml", "--paper", paper)
    assert all(sorted(map(round, page.mediabox[2:])) == size for page in pages)
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert "Row 2 of 2, column 2 of 2" in texts[3]
    assert "how to play" in texts[4]
    cards = " ".join(text for text in texts if "Cards, sheet" in text)
    assert (cards.count("CHEST"), cards.count("CHANCE")) == (16, 16)


def test_a_board_can_have_one_sheet_or_many(cli):
    counts = [len(sheets(cli, GAMES / "hundred.toml", "--sheets", n)) for n in (1, 6)]
    assert counts == [3, 8]  # with the rules and the playtest sheet


def test_markup_in_a_name_stays_text(cli):
    name = '#read("x") *b* $y$ <l> @r'
    text = f"name = '{name}'\nboard.squares = 9\ndecks.'{name}'.cards = [{{ name = '{name}' }}]"
    assert name in sheets(cli, write("g.toml", text))[1].extract_text().replace("\n", " ")


def test_a_game_of_rules_has_a_score_sheet(cli):
    assert "score, seat 2" in sheets(cli, GAMES / "pig.toml")[-2].extract_text()


def test_draw_writes_png_and_pdf(cli):
    for name in ("b.png", "b.pdf", "b.svg"):
        assert cli("draw", CROWDED, "--out", name).status == 0
    png, svg = Path("b.png").read_bytes(), ElementTree.parse("b.svg").getroot()
    assert png[:4] == b"\x89PNG"
    assert struct.unpack(">II", png[16:24]) == (
        2 * int(svg.get("width")),
        2 * int(svg.get("height")),
    )
    assert "Haunted forest" in PdfReader("b.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    "flags", [["--paper", "a3"], ["--out", "kit.png"], ["--sheets", 0], ["--out", "g.toml"]]
)
def test_bad_flags(cli, flags):
    assert cli("print", write("g.toml", "board.squares = 9"), *flags).status == 2


@pytest.mark.parametrize(
    "path", [CROWDED, *(GAMES / f"{n}.toml" for n in ("real_goose", "monopoly", "hand_tuned"))]
)
def test_nothing_is_drawn_over_a_word(path):
    shapes = list(ElementTree.fromstring(autotune.draw(path, rules=False)))
    tags = [shape.tag.partition("}")[2] for shape in shapes]
    assert "path" not in tags[tags.index("text") :]
    plates = [
        a for a, b in zip(shapes, tags[1:], strict=False) if b == "text" and a.get("rx") == "3"
    ]
    for (x, y, w, h), (a, b, c, d) in combinations(boxes(plates), 2):
        assert min(x + w, a + c) - max(x, a) < 1 or min(y + h, b + d) - max(y, b) < 1


@pytest.mark.parametrize("name", ["craps", "mystery"])
def test_no_arrow_passes_behind_a_node(name):
    picture = ElementTree.fromstring(autotune.draw(GAMES / f"{name}.toml", rules=False))
    nodes = boxes(one for one in picture if one.get("height") == "52.0")
    assert len(nodes) > 6
    t = np.linspace(0, 1, 40)[:, None]
    for path in filter(None, (one.get("d") for one in picture)):
        a, b, c, d, *onward = np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path), float)
        points = [(1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d]
        points += [p + t * (q - p) for p, q in zip([d, *onward], onward, strict=False)]
        x, y = np.vstack(points).T
        for left, top, wide, high in nodes:
            assert not ((abs(x - left - wide / 2) < wide / 2) & (abs(y - top - 26) < 25)).any(), (
                high
            )


@pytest.mark.parametrize("stay", [1, 5_000, 2_000_000])
def test_the_length_plot_keeps_all_of_its_mass(cli, stay):
    path = write("g.toml", f"board.squares = 4\ndie.weights = {{ 0 = {stay}, 1 = 1 }}")
    bars = plots(cli, path)["The length of a game"]["data"][0]
    assert sum(bars["y"]) == close(1)
    assert np.dot(bars["x"], bars["y"]) == close(3 * (stay + 1), 0.03)


@pytest.mark.parametrize(("meet", "error"), [("", 0.005), ('meet = "send_back"', 0.03)])
def test_with_several_players_the_length_is_the_tables(cli, meet, error):
    path = write("g.toml", f"board.squares = 20\n[players]\ncount = 3\n{meet}")
    drawn = plots(cli, path)
    bars = drawn["The length of a game" + " (sampled)" * bool(meet)]["data"][0]
    assert np.dot(bars["x"], bars["y"]) == close(metrics(path, "rounds"), error)
    assert "Who wins" in drawn


def test_the_page_shows_what_was_asked(cli):
    plots(cli, GAMES / "goose.toml", "--metric", "finish_within.17", "--start", 40)
    page = Path("r.html").read_text()
    assert "starts from <strong>40" in page
    assert f"{metrics(GAMES / 'goose.toml', 'finish_within.17', start=40):.6g}" in page


@pytest.mark.parametrize("name", ["chutes_and_ladders", "craps", "weather_flower", "sword", "fork"])
def test_a_game_with_no_money_speaks_of_none(cli, name):
    plots(cli, GAMES / f"{name}.toml")
    page = Path("r.html").read_text().partition("<dialog")[0].partition("<body>")[2]
    assert not re.findall("(?i)money|purse|bankrupt|spending", page)


def test_a_front_names_its_boards():
    result = autotune.tune(CONFIGS / "trade_off.toml", trials=8)
    names = re.search(r'"hovertext": (\[.*?\])', (result.study / "report.html").read_text())
    assert sorted(json.loads(names[1])) == sorted(
        f"front/{p.name}" for p in result.study.glob("front/*")
    )


def test_a_sweeps_points_are_in_order(cli):
    cli("sweep", GAMES / "cherry.toml", "--vary", "board.squares=30,10,20", "--out", "s.html")
    assert '"x": [10, 20, 30]' in Path("s.html").read_text()


def lasting(turns, rest=""):
    """A game's file. It ends when `turns`, a formula of the counter n, is true."""
    turn = f"n += 1\nif {turns}:\n    win()"
    return write("g.toml", f"counters.n = 0\nrules.turn = '''{turn}'''\n{rest}")


def test_a_game_of_fixed_length_has_a_sentence_for_a_plot(cli):
    assert "The length of a game" not in plots(cli, lasting("n == 7"))
    assert "<p>Every game lasts 7 turns.</p>" in Path("r.html").read_text()
    assert "The length of a game" in plots(cli, lasting("n == 8 or n == 7 and chance(0.9999)"))


@pytest.mark.parametrize(
    ("turns", "rest", "unit", "rows"),
    [
        ("n == 7", "", "turn", 25),
        ("n == 40", "players = { count = 2, counters.gold = 0 }", "round", 25),
        ("n == 40", "players.count = 2", "turn", 50),
        ("chance(0.5) and n > 9000", "", "turn", 100),
        ("n == 40 or n == 30 and chance(0.5)", "", "turn", 50),
        ("n == 400", "", "turn", 100),
    ],
)
def test_a_score_sheet_is_as_long_as_the_game(cli, turns, rest, unit, rows):
    texts = [page.extract_text() for page in sheets(cli, lasting(turns, rest))]
    scores = "\n".join(text for text in texts if "score sheet" in text)
    assert f"\n{unit} n" in scores
    assert re.findall(r"(?m)^\d+$", scores) == [str(row + 1) for row in range(rows)]


def test_a_name_with_a_mark_of_its_own_takes_no_colon(cli):
    pages = sheets(cli, lasting("n == 2", 'name = "Snap!"'))
    headings = [page.extract_text().splitlines()[0] for page in pages]
    assert headings[-3:] == ["Snap! How to play", "Snap! Score sheet", "Snap! Playtest sheet"]


@pytest.mark.parametrize("to", ["prism", "dot", "csv"])
def test_an_export_of_one_pawn_says_so(cli, to):
    board = 'board.squares = 4\nplayers = { count = 2, meet = "send_back" }'
    ran = cli("export", write("g.toml", board), "--to", to)
    for words in ("one pawn alone", "leaves out what happens when pawns meet"):
        assert words in ran.err
        assert (words in ran.out) == (to != "csv")
    assert not cli("export", write("g.toml", "board.squares = 4"), "--to", to).err
