"""Nothing in a picture or a kit is clipped or dropped without a note."""

import io
import json
import re
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import autotune
from autotune.core import optional
from autotune.report.kit.pages import converted, kit
from autotune.report.pictures import lettering
from autotune.report.pictures.draw import middles_of
from tests.helpers import GAMES, ROOT, game, write

pytestmark = pytest.mark.outside
WORDS = ROOT / "tests/faults/words"
NO_LETTER = "\U00050000"  # Unicode has given it no meaning, so no font has it
NAMES = [
    "Sehenswürdigkeiten",
    "東京スカイツリー展望台で休む",
    "INTERNATIONAL AIRPORT",
    "WWWWWWWWW mmmmmmmmmm",
    "Щедрый волшебник",
    "Donaudampfschifffahrt",
]
TOO_LONG = "A name that goes on and on " * 6 + "to its end"
CROWDED = "money = 1, miss_turns = 1, roll_again = true, move = 1"


def pages_of(loaded, **options):
    """With no backs, and without the playtest sheet at its end."""
    return PdfReader(io.BytesIO(kit(loaded, has_backs=False, **options))).pages[:-1]


def words_of(page):
    return " ".join(page.extract_text().split())


def texts_of(svg):
    return [one for one in ElementTree.fromstring(svg) if one.tag.endswith("text")]


def spans_of(svg):
    """Each text, with its middle and where it begins and ends, as Typst sets it in a real font."""
    texts = texts_of(svg)
    data = [
        [one.text, float(one.get("font-size")), one.get("font-weight", "normal")] for one in texts
    ]
    source = b"""#set text(font: ("Liberation Sans", "Arial", "Libertinus Serif"))
    #context [#metadata(json(bytes(sys.inputs.data)).map(((words, size, weight)) => {
      measure(text(size * 1pt, weight: if weight == "bold" { 700 } else { 400 }, words)).width.pt()
    })) <widths>]"""
    compiler = optional.typst().Compiler(source, sys_inputs={"data": json.dumps(data)})
    widths = json.loads(compiler.query("<widths>", field="value", one=True))
    for one, width in zip(texts, widths, strict=True):
        left = float(one.get("x")) - (width / 2 if one.get("text-anchor") == "middle" else 0)
        yield one.text, complex(left + width / 2, float(one.get("y"))), left, left + width


def with_names(kind, names):
    if kind == "board":
        squares = [{"at": at, "name": name, "miss_turns": 1} for at, name in enumerate(names, 2)]
        return game({"board": {"squares": 9}, "square": squares})
    if kind == "flower":
        hexes = [*names, *"abcdefg"]
        flower = {"die": "d6", "hexes": [hexes[:2], hexes[2:5], hexes[5:7]]}
        return game({"flower": flower | {"directions": {"else": "N"}}})
    nodes = {name: {"else": after} for name, after in zip(names, [*names[1:], "End"], strict=True)}
    return game({"flowchart": {"endings": ["End"], "nodes": nodes}})


def squeezed(text):
    return re.sub(r"[\s-]", "", text)


@pytest.mark.parametrize(("kind", "reach"), [("board", 50), ("flower", 46), ("flowchart", 60)])
def test_long_names_stay_whole_and_within_their_places(kind, reach):
    loaded = with_names(kind, NAMES)
    svg = autotune.draw(loaded, rules=False)
    shown = squeezed("".join(one.text for one in texts_of(svg)))
    assert all(squeezed(name) in shown for name in NAMES)
    assert "Too long" not in svg
    checked = 0
    for text, spot, left, right in spans_of(svg):
        if any(squeezed(text) in squeezed(name) for name in NAMES):
            middle = min(middles_of(loaded).values(), key=lambda middle: abs(middle - spot))
            assert middle.real - reach < left < right < middle.real + reach, text
            checked += 1
    assert checked >= len(NAMES)


@pytest.mark.parametrize(
    ("kind", "note"),
    [("board", "the name on square 2"), ("flower", "the name on hex 1"), ("flowchart", "A name")],
)
def test_a_name_that_is_cut_has_a_note_and_is_whole_in_the_rules(kind, note):
    picture, rules = map(words_of, pages_of(with_names(kind, [TOO_LONG]), sheets=1))
    assert squeezed(note) in squeezed(picture).partition("Toolongtoshowinfull:")[2]
    assert TOO_LONG in rules


def test_a_title_and_the_rules_below_stay_on_the_picture():
    japanese = "ドラゴンと魔法の森をめぐる大冒険" * 3
    source = {"name": japanese, "board": {"squares": 9}, "square": [{"at": 2, "name": japanese}]}
    svg = autotune.draw(game(source))
    start, _, width, _ = map(float, ElementTree.fromstring(svg).get("viewBox").split())
    assert all(start < left < right < start + width for _, _, left, right in spans_of(svg))
    assert squeezed("".join(one.text for one in texts_of(svg))).count(japanese) == 3


def test_an_accent_stays_with_its_letter():
    lines = lettering.wrapped("e\u0301" * 40, 50, 10)
    assert len(lines) > 2
    assert all(line.startswith("e") for line in lines)


def test_the_picture_explains_its_grey_figures():
    svg = autotune.draw(GAMES / "space_race.toml", rules=False)
    assert "A small grey -1 means: pay 1 for each roll from that square." in svg
    assert "grey" not in autotune.draw(game("board.squares = 3\nmoney.square_cost = [2, 2, 0]"))


def test_a_letter_that_no_font_has_is_named():
    loaded = with_names("board", [f"Ω {NO_LETTER}"])
    note = "This machine has no font for U+50000, so"
    assert note in words_of(pages_of(loaded)[1])
    picture = PdfReader(io.BytesIO(converted(autotune.draw(loaded), to_png=False)))
    assert note in words_of(picture.pages[0])


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (f'square = [{{ at = 2, name = "{TOO_LONG}" }}]', "in full: the name on square 2."),
        (f"square = [{{ at = 2, {CROWDED} }}]", "in full: the orders on square 2."),
        (f'name = "{TOO_LONG * 3}"', "in full: the title."),
        (f'name = "{NO_LETTER}"', "no font for U+50000"),
        (f'decks.a.cards = [{{ name = "{TOO_LONG * 9}", pay = 1 }}]', "Some cards are too long"),
        ("decks.a = { size = 451, cards = [{ pay = 1 }] }", "too many cards to print all"),
    ],
    ids=["name", "orders", "title", "letter", "card", "deck"],
)
def test_a_note_is_in_the_kit_and_in_the_terminal(cli, source, note):
    ran = cli("print", write("g.toml", f"board.squares = 9\n{source}"), "--out", "kit.pdf")
    assert (ran.status, ran.err.count(note)) == (0, 1)
    rules = words_of(PdfReader("kit.pdf").pages[1])
    assert squeezed(note) in squeezed(rules.partition("Notes on this print")[2])


def test_a_drawing_says_in_the_terminal_what_it_left_out(cli):
    squares = (f"{{ at = {at}, money = {at} }}" for at in range(2, 210))
    source = f'name = "{TOO_LONG * 9}"\nboard.squares = 210\nsquare = [{", ".join(squares)}]'
    ran = cli("draw", write("g.toml", source))
    for note in ("Too long to show in full: the title.", "The rules go on."):
        assert note in ran.err
        assert any(note in one.text for one in texts_of(ran.out))


def test_a_kit_that_fits_has_no_note():
    pages = pages_of(with_names("board", ["Łódź Ωμέγα Ж"]), tell=pytest.fail)
    assert not re.search("Notes on|Too long|Cut short", " ".join(map(words_of, pages)))


def card_lines(page):
    """Each piece of text, with how far down the page it lies in mm."""
    lines = []

    def note(text, matrix, own, font, size):
        if text.strip():
            height = matrix[5] + own[5] * matrix[3]
            lines.append((text.strip(), (float(page.mediabox.height) - height) * 25.4 / 72))

    page.extract_text(visitor_text=note)
    return lines


def test_long_cards_fit():
    cards = pages_of(autotune.load_game(WORDS / "long_names.toml"))[-1]
    assert "very pleased with yourself indeed Collect 5." in words_of(cards)
    assert "Geschwindigkeitsüberschreitung" in words_of(cards)
    assert "Cut short" not in words_of(cards)
    top = (297 - 3 * 88) / 2
    on_cards = [down for text, down in card_lines(cards) if "Cards, sheet" not in text]
    assert all(top + 3 < down < top + 88 - 3 for down in on_cards)


def test_a_card_that_cannot_fit_says_so_and_keeps_its_orders():
    name = "word " * 250 + "end"
    decks = {"a": {"cards": [{"name": name, "pay": 1}]}}
    _, *rules, cards = map(words_of, pages_of(game({"board": {"squares": 4}, "decks": decks})))
    assert "Pay 1. word" in cards
    assert "Cut short: see the rules." in cards
    assert " ".join(rules).split().count("word") == 250


def test_every_trader_has_every_column():
    sheet = words_of(pages_of(autotune.load_game(WORDS / "four_traders.toml"))[-1])
    columns = [f"{name}, seat {seat}" for seat in range(1, 5) for name in ("wood", "ore", "gold")]
    assert " ".join(columns) in sheet


def test_many_columns_take_many_sheets():
    source = {
        "counters": {f"pile_{number}": 0 for number in range(20)},
        "players": {"count": 12, "counters": {"hp": 1, "mana": 1, "x" * 60: 0}},
        "rules": {"turn": "tally('loot')\nwin()"},
    }
    rules, *rest = map(words_of, pages_of(game(source)))
    sheets = [squeezed(page) for page in rest if "score sheet" in page]
    assert "too long to show in full on the score sheet" in rules
    for column in [*(f"pile{number}" for number in range(20)), "loot"]:
        assert any(column in sheet for sheet in sheets)
    for seat in range(1, 13):
        assert any(f"hp,seat{seat}mana,seat{seat}x" in sheet for sheet in sheets)


def test_deep_rules_keep_their_depths():
    turn = (
        "".join(f"{' ' * depth}if n < {depth + 1}:\n" for depth in range(30)) + " " * 30 + "win()"
    )
    svg = autotune.draw(game({"counters": {"n": 0}, "rules": {"turn": turn}}))
    indents = [float(one.get("x")) for one in texts_of(svg) if one.text.startswith("If n")]
    assert indents == sorted(set(indents))
    assert len(indents) == 30


def test_a_board_too_large_to_draw_still_has_its_rules():
    [rules] = map(words_of, pages_of(game("board.squares = 3000")))
    assert "too large for a picture" in rules
    assert "square 3000 wins" in rules


def test_a_board_too_small_to_read_says_so():
    rules = words_of(pages_of(game("board.squares = 200"), sheets=1)[1])
    assert "On 1 sheet, the picture's words are too small to read. Allow it more" in rules
