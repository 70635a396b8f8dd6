"""The commands and exports, on games with cards, roles and teams."""

import io

import pytest
from pypdf import PdfReader

import autotune
from autotune.report.export import export
from autotune.report.kit.pages import kit
from tests.engine.kinds import HEROES, MARKET, PARTNERS, SPIES, TOGETHER
from tests.helpers import close, game, metrics, peer, write

WEATHER = """
tables.skies = [{ name = "Calm", luck = 0.9 }, { name = "Wild storm", luck = 0.2 }]
counters.sky = "Calm"
rules.turn = "if chance(sky.luck): win()\\nlose()"
"""


@pytest.mark.parametrize(
    ("text", "name", "formula"),
    [
        (MARKET, "total.points", 'R{"points"}max=? [F "end"]'),
        (HEROES, "seat_wins.2", 'P=? [F "seat_2_wins"]'),
        (TOGETHER, "wins", 'Pmax=? [F "seat_3_wins"]'),
        (
            "play.style = ['best', 'random', 'random', 'best']" + PARTNERS,
            "seat_wins.1",
            'Pmax=? [F "seat_4_wins"]',
        ),
    ],
    ids=["piles", "roles", "together", "a team"],
)
def test_storm_agrees(text, name, formula):
    storm = peer("stormpy")
    program = storm.parse_prism_program(str(write("game.pm", export(game(text), "prism"))))
    [asked] = storm.parse_properties(formula, program)
    model = storm.build_model(program, [asked])
    found = storm.model_checking(model, asked).get_value(model.initial_states[0])
    assert found == close(metrics(text, name), 1e-6)


def test_two_teams_are_two_players():
    storm = peer("stormpy")
    model = export(game(PARTNERS), "prism")
    players = [line.split()[1] for line in model.splitlines() if line.startswith("player ")]
    assert players == ["seats_1_4", "seats_2_3"]
    built = storm.build_model(storm.parse_prism_program(str(write("game.pm", model))))
    assert "Smg" in type(built).__name__


def test_the_dealing_of_roles_has_a_name():
    assert 'label="a role is dealt (seat 1, role of seat 1 \\"Imp\\")"' in export(
        game(HEROES), "dot"
    )


def test_a_start_can_be_a_row():
    assert metrics(WEATHER, "wins") == close(0.9)
    assert metrics(WEATHER, "wins", start="sky=Wild storm") == close(0.2)
    with pytest.raises(autotune.InputError, match="sets no counter"):
        metrics(WEATHER, "wins", start="sky=Fog")


@pytest.mark.parametrize(("text", "start"), [(HEROES, "role=1"), (MARKET, "deck=3")])
def test_a_start_is_no_role_or_pile(text, start):
    with pytest.raises(autotune.InputError, match="a pile or a role can't be set"):
        metrics(text, "moves", start=start)


def test_the_kit_has_the_piles_and_the_cards():
    pages = PdfReader(io.BytesIO(kit(game(SPIES)))).pages
    words = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "The deck starts with 2 Dagger, a Cloak and 2 Venom." in words
    assert "Dagger: power 1." in words


def test_one_game_is_told(cli):
    text = MARKET.replace("Copper = 3, Hut = 1", "Copper = 2, Hut = 1").replace("day == 3", "day")
    text = "play.style = 'thrifty'\nplay.styles.thrifty = '\"Hut\"'" + text
    assert cli("simulate", write("game.toml", text), "--show").out.splitlines() == [
        "Start    Day 0.",
        "         Deck: 2 Copper and a Hut.",
        "Turn 1   Day up 1, to 1.",
        "         Draws 2 Copper and a Hut; plays 2 Copper and a Hut.",
        "         The player chooses Hut (buy); puts a Hut into the discard pile; points +1; "
        "discards 2 Copper and a Hut.",
        "         The game is over: nobody wins.",
    ]
