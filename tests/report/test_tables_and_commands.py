"""The tables, and the commands about one game."""

import io
from importlib.util import find_spec
from itertools import pairwise, product
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import autotune
from tests.helpers import GAMES, REFERENCE, close, game, metrics, needs, write
from tests.plain import PlainBoard
from tests.shipped import LEARNED

HAND_TUNED = autotune.load_game(GAMES / "hand_tuned.toml")
PLAIN = PlainBoard(HAND_TUNED.document)
FIGURES = PLAIN.metrics()


def test_the_tables_add_up_to_the_plain_figures():
    def table(name):
        return autotune.table(HAND_TUNED, name)

    length, after, edges = table("length"), table("after.7"), table("edges")
    assert length["moves"] @ length["chance"] == close(FIGURES["moves"], 1e-4)
    assert length["finished"][7] == close(FIGURES["finish_within.7"])
    assert after["square"] @ after["chance"] == close(FIGURES["square_after.7"])
    assert after["spent"].fillna(0) @ after["chance"] == close(FIGURES["cost_after.7"])
    assert table("timeline.7")["spent"][7] == close(FIGURES["cost_after.7"])
    assert list(table("squares")["visits"]) == close(
        [FIGURES[f"visits.{n}"] for n in range(1, 37)], abs=1e-12
    )
    assert [edges["visits"].sum(), edges["spending"].sum()] == close(
        [FIGURES["moves"], FIGURES["cost"]]
    )
    endings = table("endings").set_index(["kind", "from"])["chance"]
    assert endings["finish"].to_dict() == close(
        {34: FIGURES["visits.34"] / 6, 35: FIGURES["visits.35"] * 2 / 3}
    )
    assert table("passage.17")["reached"].iloc[-1] == close(FIGURES["black_hole"], 1e-4)
    curve = table("starting_money")["finish_before_bankruptcy"]
    assert list(curve[:300]) == close(list(PLAIN.first_purse(500)[:300, 0]), abs=1e-11)


def test_a_table_from_another_start_as_csv(cli):
    frame = pd.read_csv(
        io.StringIO(
            cli(
                "analyze", GAMES / "hand_tuned.toml", "--table", "squares", "--start", 33, "--csv"
            ).out
        )
    )
    document = HAND_TUNED.document | {"board": HAND_TUNED.document["board"] | {"start": 33}}
    assert frame["visits"].sum() == close(PlainBoard(document).metrics()["moves"])


THREE_WAYS = """[flowchart]
die = "d1000"
endings = ["A", "B", "C"]
nodes.S = { "1-304" = "A", "305-433" = "B", "434-500" = "C", "501-1000" = "S" }"""


def test_a_flowchart_collapses_to_one_roll(cli):
    frame = pd.read_csv(
        io.StringIO(cli("table", write("f.toml", THREE_WAYS), "--die", "d8", "--csv").out)
    )
    assert list(frame["faces"]) == [5, 2, 1]
    assert list(frame["results"]) == ["1-5", "6-7", "8"]
    assert list(frame["error"]) == close([5 / 8 - 0.608, 2 / 8 - 0.258, 1 / 8 - 0.134])
    assert "B takes 3.87597 tries and 7.75194 rolls" in cli("table", "f.toml", "--until", "B").out


def test_an_uneven_roll_gets_the_best_table_of_all(cli):
    frame = pd.read_csv(
        io.StringIO(cli("table", write("f.toml", THREE_WAYS), "--die", "2d4", "--csv").out)
    )
    ways, wanted = [1, 2, 3, 4, 3, 2, 1], [0.608, 0.258, 0.134]
    least = min(
        sum(
            abs(sum(w for w, own in zip(ways, owners, strict=True) if own == e) / 16 - wanted[e])
            for e in range(3)
        )
        for owners in product(range(3), repeat=7)
    )
    assert frame["error"].abs().sum() == close(least)


@pytest.mark.parametrize(
    "name", ["hand_tuned.toml", "goose.toml", "sweet_road.toml", "craps.toml", "castle.toml"]
)
def test_storm_reads_the_prism_export_and_agrees(cli, name):
    needs(find_spec("stormpy"), "stormpy")
    import stormpy

    assert cli("export", GAMES / name, "--to", "prism", "--out", "game.pm").status == 0
    program = stormpy.parse_prism_program("game.pm")
    questions = [
        f'R{{"{r}"}}=? [F "finish" | "hole" | "bankrupt"]'
        for r in ("moves", "turns", "paid", "collected")
    ]
    formulas = stormpy.parse_properties(";".join([*questions, 'P=? [F "finish"]']), program)
    model = stormpy.build_model[stormpy.Rational](program, formulas)
    moves, turns, paid, collected, finish = (
        float(stormpy.model_checking(model, formula).get_value(model.initial_states[0]))
        for formula in formulas
    )
    ours = autotune.analyze(autotune.load_game(GAMES / name)).metrics
    assert [ours["moves"], ours["turns"], ours.get("cost", 0), ours["finish"]] == close(
        [moves, turns, paid - collected, finish]
    )


@pytest.mark.parametrize("name", ["hand_tuned.toml", "goose.toml", "mystery.toml"])
def test_an_exported_matrix_reads_back(cli, name):
    cli("export", GAMES / name, "--to", "csv", "--out", "m.csv")
    assert metrics(Path("m.csv"), "moves") == close(metrics(GAMES / name, "moves"))


def test_dot(cli):
    assert 's0 -> s1 [label="1/10"];' in cli("export", REFERENCE / "weather.csv", "--to", "dot").out


def test_one_game_is_told_move_by_move(cli):
    text = (
        "board.squares = 6\ndie.faces = [1]\nmoney = {start = 9, square_cost = 2}\n"
        "portal = [{from = 2, to = 5, cost = 1}]"
    )
    assert cli("simulate", write("g.toml", text), "--show").out.splitlines() == [
        "Start    On 1, money 9.",
        "Turn 1   Rolls 1; moves to 2; pays 2; climbs the ladder to 5; pays 1; now has 6.",
        "Turn 2   Rolls 1; moves to 6; pays 2; now has 4.",
        "         The game is over: the player wins.",
    ]


LEADS = {"lead_changes", "refinement"}
UNSOLVED = dict.fromkeys(["space_race_for_two", "bumping", "real_goose"], LEADS) | {
    "bumping_for_four": LEADS | {"rounds", "minutes", "first_player_wins", "meetings"}
}


@pytest.mark.parametrize(
    "path",
    [
        *(p for p in sorted(GAMES.glob("*.toml")) if p.stem not in LEARNED),
        REFERENCE / "weather.csv",
    ],
    ids=lambda p: p.stem,
)
def test_every_shipped_game_is_played_drawn_and_reported(cli, path):
    sampled = cli("simulate", path, "--games", 20_000, "--json").json["metrics"]
    unsolved = {name for name, one in sampled.items() if one["exact"] is None}
    assert unsolved == UNSOLVED.get(path.stem, set())
    for one in (one for name, one in sampled.items() if name not in unsolved):
        assert abs(one["value"] - one["exact"]) <= one["high"] - one["low"] + 1e-9
    assert sampled
    heat = ["--heat"] * ("[rules]" not in path.read_text())
    assert ElementTree.fromstring(cli("draw", path, *heat).out).tag.endswith("svg")
    assert cli("analyze", path, "--report", "r.html").status == 0


@pytest.mark.parametrize(
    ("layout", "squares"), list(product(["serpentine", "spiral", "ring"], [2, 3, 11, 36, 40]))
)
def test_each_square_is_drawn_beside_the_one_before(layout, squares):
    picture = ElementTree.fromstring(
        autotune.draw(game({"board": {"squares": squares, "layout": layout}}), rules=False)
    )
    at = {
        int(t.text): complex(float(plate.get("x")), float(plate.get("y")))
        for plate, t in pairwise(picture)
        if (t.text or "").isdecimal()
    }
    assert len(set(at.values())) == squares
    assert {round(abs(at[n + 1] - at[n])) for n in range(1, squares)} == {108}


def test_explain_gives_the_exact_effects_largest_first(cli):
    frame = pd.read_csv(
        io.StringIO(cli("explain", GAMES / "hand_tuned.toml", "--csv").out), index_col="change"
    )
    without = HAND_TUNED.document | {
        "portal": [p for p in HAND_TUNED.document["portal"] if p["from"] != 21]
    }
    effect = PlainBoard(without).metrics()["moves"] - FIGURES["moves"]
    assert frame.loc["remove the portal from 21 to 33", "moves"] == close(effect)
    assert (frame.iloc[1:] / frame.iloc[0]).abs().sum(axis=1).round(9).is_monotonic_decreasing
    told = cli("explain", GAMES / "hand_tuned.toml", "--goal", GAMES.parent / "repair.toml").out
    assert "seldom comes into play: 0.0234303 times a game" in told


def test_compare(cli):
    lines = cli(
        "compare", REFERENCE / "games/large_final.toml", REFERENCE / "games/large_listed.toml"
    ).out.splitlines()
    rows = {line.split()[0]: line.split()[1:] for line in lines if line}
    assert rows["portal.21.to"] == ["33"]
    assert "portal.4.to" not in rows
    assert rows["moves"] == ["41.2384", "69.8264", "28.588"]


def test_a_users_text_stays_text(cli):
    text = """name = "<script>[red]\\u001b[2J"
    flowchart = {die = "d2", endings = ["=1+1", "<b>"], nodes = {"@A" = {1 = "=1+1", 2 = "<b>"}}}"""
    path = write("g.toml", text)
    assert cli("analyze", path).out.startswith("<script>[red]\\x1b[2J\n")
    assert "<b>" in [element.text for element in ElementTree.fromstring(cli("draw", path).out)]
    assert cli("export", path, "--to", "csv").out.splitlines()[:2] == [
        "from,'@A,'=1+1,<b>",
        "'@A,0.0,0.5,0.5",
    ]
    assert cli("table", path, "--csv").out.splitlines()[1].startswith("'=1+1,")
    assert metrics(write("m.csv", cli("export", path, "--to", "csv").out), "ends_at.=1+1") == 0.5
