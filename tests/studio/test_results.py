"""A search's result is a change to the present draft, and its advice is in a designer's words."""

import pytest

from tests.helpers import GAMES, close, goal, metrics, write
from tests.studio.asking import BOARD, asker, edit, ends, move, retype, searched, tables

pytestmark = pytest.mark.outside
TWO_LADDERS = "goals.moves = { min = 5, max = 8 }\nplace.up_portals = 2\nrun.boards = 3\n"


def use(ask, search, card):
    return ask("choose", search=search["number"], number=card["number"])


def ends_on(card):
    words = (one.split() for one in card["words"])
    return sorted((int(one[3]), int(one[5].rstrip(","))) for one in words)


def in_use(ask):
    return [card["number"] for card in ask("search_state")["search"]["cards"] if card["in_use"]]


def test_the_work_since_a_search_stays():
    ask = asker(goal(TWO_LADDERS, "board.squares = 30\n"))
    search = searched(ask)["search"]
    edit(ask, "entry", table="goals", name="moves", value={"max": 20})
    edit(ask, "setup", path="die", value="d4")
    edit(ask, "add", species="holes")
    move(ask, "square.16", at=29)
    ask("save")
    write("game.toml", "# from an editor\n" + ask("view")["texts"]["game"])
    before = ask("take_from_disk")
    assert ask("search_state")["search"]["is_outdated"]
    for card in (one for one in search["cards"] if not any(29 in two for two in ends_on(one))):
        shown = use(ask, search, card)
        assert ends(shown) == ends_on(card)
        assert tables(shown) | {"portal": []} == tables(before) | {"portal": []}
        assert shown["texts"]["goal"] == before["texts"]["goal"]
        assert shown["texts"]["game"].startswith("# from an editor")
        assert in_use(ask) == [card["number"]]


def test_a_card_has_its_own_figures_and_is_marked():
    ask = asker(goal(TWO_LADDERS, "board.squares = 30\n"))
    search = searched(ask)["search"]
    assert (len(search["cards"]), in_use(ask)) == (3, [])
    for card in search["cards"]:
        assert card["rows"][0]["value"] == close(metrics(tables(use(ask, search, card)), "moves"))
        assert in_use(ask) == [card["number"]]
        assert not ask("search_state")["search"]["is_outdated"]


def test_a_piece_pinned_since_takes_the_place_of_one():
    ask = asker(goal(TWO_LADDERS, "board.squares = 30\n"))
    search = searched(ask)["search"]
    mouth, to = ends(use(ask, search, search["cards"][0]))[0]
    move(ask, f"portal.{mouth}", to, **{"from": 1, "to": 30})
    shown = use(ask, search, search["cards"][1])
    mine, theirs = ends(shown)
    assert (mine, shown["is_whole"]) == ((1, 30), False)
    assert theirs in ends_on(search["cards"][1])


def test_a_retune_that_fails_leaves_the_gallery_alone():
    ask = asker(goal(TWO_LADDERS, "board.squares = 12\n"))
    edit(ask, "entry", table="goals", name="moves", value={"max": 4})
    search = searched(ask)["search"]
    edit(ask, "entry", table="goals", name="moves", value={"max": 1})
    advice = ask("retune")["advice"]
    for own in (search, advice):
        assert ends(use(ask, own, own["cards"][-1])) == ends_on(own["cards"][-1])
    assert ask("search_state")["advice"]["notes"] == advice["notes"]
    assert ask("dismiss_advice")["advice"] is None


def test_only_the_varied_values_of_rules_change():
    text = 'goals.turns = { target = 55, within = 2 }\nvary."numbers.soft_from" = [40, 80]\n'
    ask = asker(goal(text + "run.boards = 2", GAMES / "pity.toml"))
    search = searched(ask)["search"]
    before = retype(ask, "game", '"gems", 160', '"gems", 150')["texts"]["game"]
    for card in search["cards"]:
        [words] = card["values"]
        value = words.removeprefix("Soft from: ")
        assert use(ask, search, card)["texts"]["game"] == before.replace("= 74", f"= {value}")


def test_a_flowchart_keeps_an_arrow_that_was_changed_since():
    ask = asker(asker("")("example", name="mystery")["file"])
    edit(ask, "entry", table="run", name="boards", value=1)
    search = searched(ask)["search"]
    before = tables(retype(ask, "game", '"6" = "Uh Oh"', '"6" = "Start"'))["flowchart"]["nodes"]
    after = tables(use(ask, search, search["cards"][0]))["flowchart"]["nodes"]
    assert after["Cellar"] == before["Cellar"]
    assert after != before


def test_each_card_moves_a_varied_mouth_from_where_it_now_is():
    ask = asker(goal('goals.moves.max = 8.3\nvary."portal.3.from" = [4, 9]\nrun.boards = 3', BOARD))
    search = searched(ask)["search"]
    mouths = set()
    for card in search["cards"]:
        shown = use(ask, search, card)
        [(mouth, _)] = ends(shown)
        assert list(shown["goal"]["vary"]) == [f"portal.{mouth}.from"]
        assert in_use(ask) == [card["number"]]
        mouths.add(mouth)
    assert len(mouths) == 3


def test_a_card_for_another_size_is_refused():
    ask = asker(goal(TWO_LADDERS, "board.squares = 30\n"))
    search = searched(ask)["search"]
    edit(ask, "setup", path="board.squares", value=50)
    assert "another size" in use(ask, search, search["cards"][0])["refused"]["problem"]


def test_with_nothing_allowed_it_points_to_allow():
    ask = asker(goal("goals.moves.max = 5", "board.squares = 30\n"))
    for notes in (ask("retune")["notes"], searched(ask)["search"]["notes"]):
        assert len(notes) == 1
        assert "In Allow" in notes[0]


def test_the_advice_names_the_goals_that_conflict():
    """Of 7 squares it takes (7/6)^5 moves, and of 8 (7/6)^6."""
    text = 'goals.moves.min = 2.5\ngoals."finish_within.1".min = 0.15\n'
    text += 'vary."board.squares" = [7, 8]'
    notes = "\n".join(asker(goal(text, "board.squares = 7"))("retune")["notes"])
    assert "“Moves in a game” and “Finish within 1 move” conflict" in notes
    assert "Let “Moves in a game” go down to 2.16 (wanted: at least 2.5)" in notes


def test_goals_that_no_game_could_meet_are_named_in_words():
    text = "goals.finish.min = 0.9\ngoals.black_hole.min = 0.2\nplace.holes = 1"
    problem = asker(goal(text, BOARD))("retune")["refused"]["problem"]
    assert "“Chance to finish” at least 90% and “Fall into a hole” at least 20%" in problem


def test_a_retune_says_what_it_changed_or_which_range_is_too_narrow():
    """Of 7 squares it takes (7/6)^5 = 2.16 moves, and of 8 (7/6)^6 = 2.52."""
    ask = asker(goal('goals.moves.min = 2.5\nvary."board.squares" = [7, 8]', "board.squares = 7"))
    assert ask("retune")["words"] == "Re-tuned. It changed “Squares” from 7 to 8."
    edit(ask, "entry", table="goals", name="moves", value={"min": 3})
    assert ask("retune")["notes"][-1].startswith("“Squares” is at the top of its range, 8.")
