"""What `explain` and the report say each card and option is worth."""

from functools import cache
from pathlib import Path
from statistics import mean

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.report.explain import explain
from autotune.report.worth import variants
from autotune.report.worth.ranking import ranking_of
from tests.helpers import GAMES, REFERENCE, close, game, write

CARDS = REFERENCE / "cards"
SHOPPING = """
day += 1
gold += roll("d3")
bought = choose([card for card in cards if card.cost <= gold] + ["save"], ask="buy")
if bought != "save":
    gold -= bought.cost
    tally("points", bought.points)
    play(bought)
    {more}
if day == 3:
    end()
"""


def shop(*cards, more="pass", **tables):
    """Each card is a name, a cost, points, and perhaps more fields."""
    rows = [
        {"name": name, "cost": cost, "points": points, "do": ""} | (rest[0] if rest else {})
        for name, cost, points, *rest in cards
    ]
    return {
        "tables": {"cards": rows},
        "counters": {"day": 0, "gold": 0},
        "rules": {"turn": SHOPPING.format(more=more)},
        "play": {"aim": {"maximize": "total.points"}},
    } | tables


def ranked(source):
    loaded = autotune.load_game(source) if isinstance(source, Path) else game(source)
    return ranking_of(loaded, answers_of(loaded))


def said(source, words):
    return [note for note in ranked(source).notes if words in note]


def plain_points(cards):
    @cache
    def points(day, gold):
        return day < 3 and mean(
            max(
                gain + points(day + 1, gold + face - cost)
                for _, cost, gain in [*cards, ("save", 0, 0)]
                if cost <= gold + face
            )
            for face in (1, 2, 3)
        )

    return points(0, 0)


def test_the_village(monkeypatch):
    monkeypatch.setattr(variants, "_WORK_FOR_VARIANTS", 1_000_000)
    ranking = ranked(CARDS / "village.toml")
    assert list(ranking.frame["option"][:5]) == ["Silver", "Cart", "Manor", "Farm", "Hut"]
    assert list(ranking.frame["worth"]) == [3.228, 2.135, 1.428, 1.11, 1.028, 0, 0, 0]
    unneeded, too_good, in_a_pile, beaten, _, cut_short = ranking.notes
    assert in_a_pile.startswith("A card that may not be taken stays in its pile")
    assert unneeded.startswith('Nobody needs "nothing", Copper and Barn')
    assert too_good.startswith("Silver may be too good: it is worth 2.5 times")
    assert beaten == "Farm beats Barn in every way: points 3 against 2."
    assert cut_short.startswith("The search for costs was cut short")
    manor = ranking.frame.set_index("option").loc["Manor"]
    assert (manor["worth having up to"], manor["costs tried"]) == ("5 or more", "5")


def test_the_highest_costs_beside_a_plain_recursion():
    cards = [("Pin", 1, 1), ("Drum", 3, 4), ("Doll", 3, 5), ("Pony", 6, 13), ("Moon", 12, 14)]
    frame = ranked(shop(*cards)).frame.set_index("option")
    for name, _, points in cards:
        others = [card for card in cards if card[0] != name]
        needed = [
            cost
            for cost in range(20)
            if plain_points([*others, (name, cost, points)]) > plain_points(others) + 1e-9
        ]
        assert frame["worth having up to"][name] == str(max(needed))
    assert frame["taken"]["Moon"] == "never a free choice"


def test_worth_need_not_fall_steadily_with_cost():
    odd = shop(("Pin", 1, 1), ("Odd", 1, 0), more='tally("points", 9 * (bought.cost == 3))')
    row = ranked(odd).frame.set_index("option").loc["Odd"]
    assert (row["worth having up to"], row["costs tried"]) == (
        "3, but not at 0, 1 and 2",
        "0 to 6",
    )


def test_large_costs_are_tried_in_large_steps():
    dear = shop(("Pin", 100, 1), ("Doll", 300, 5))
    dear["rules"]["turn"] = dear["rules"]["turn"].replace('roll("d3")', '100 * roll("d3")')
    small = ranked(shop(("Pin", 1, 1), ("Doll", 3, 5))).frame.set_index("option").loc["Doll"]
    large = ranked(dear).frame.set_index("option").loc["Doll"]
    assert large["worth having up to"] == f"{small['worth having up to']}00"
    assert large["costs tried"].endswith("in steps of 100")


def test_a_card_that_is_better_in_two_ways():
    assert said(shop(("Dud", 3, 2), ("Gem", 2, 5)), "beats") == [
        "Gem beats Dud in every way: cost 2 against 3 and points 5 against 2."
    ]


def test_which_way_a_field_is_good_comes_from_the_game():
    """Here the points are a penalty, and every day's card must be bought."""
    golf = shop(("Low", 0, 2), ("High", 0, 5), play={"aim": {"minimize": "total.points"}})
    golf["rules"]["turn"] = golf["rules"]["turn"].replace(
        "if bought", 'tally("points", 9 * (bought == "save"))\nif bought'
    )
    assert said(golf, "beats") == ["Low beats High in every way: points 2 against 5."]


BONUS = 'tally("points", bought.bonus)'
NOT_BEATEN = {
    "it is cheaper": shop(("Dud", 1, 0), ("Gem", 2, 5)),
    "it leads in a field": shop(("Dud", 2, 1, {"bonus": 1}), ("Gem", 2, 5), more=BONUS),
    "it has rules of its own": shop(("Dud", 2, 1, {"do": "gold += 1"}), ("Gem", 2, 9)),
    "a rule names it": shop(("Dud", 2, 1), ("Gem", 2, 9), more='gold += bought == "Dud"'),
    "another card names it": shop(
        ("Dud", 2, 1),
        ("Gem", 2, 9),
        ("Fan", 1, 1, {"do": 'tally("points", cards["Dud"].points)'}),
    ),
    "it is of another kind": shop(
        ("Dud", 2, 1, {"kind": "tool"}),
        ("Gem", 2, 9, {"kind": "toy"}),
        more='gold += bought.kind == "tool"',
    ),
}


@pytest.mark.parametrize("why", NOT_BEATEN)
def test_a_card_that_nobody_needs_may_not_be_beaten_in_every_way(why):
    assert any("Dud" in note for note in said(NOT_BEATEN[why], "Nobody needs"))
    assert not said(NOT_BEATEN[why], "beats")


def test_a_column_that_the_rules_never_read_does_not_count():
    painted = shop(("Dud", 2, 1, {"art": "red", "rarity": 9}), ("Gem", 2, 5, {"art": "blue"}))
    assert said(painted, "beats") == ["Gem beats Dud in every way: points 5 against 1."]


def test_the_card_that_is_best_thrown_away_beats_nothing():
    turn = 'lost = choose(cards)\ntally("points", sum(c.points for c in cards if c != lost))\nend()'
    throwing = shop(("Dud", 0, 1), ("Gem", 0, 5), rules={"turn": turn})
    assert said(throwing, "Nobody needs Gem") and not said(throwing, "beats")


def test_two_cards_that_are_the_same():
    assert said(shop(("One", 2, 3), ("Two", 2, 3)), "One and Two are the same")


def test_in_a_duel_a_scarce_card_beats_a_common_one():
    turn = """
bought = choose(stall)
take(bought, stall)
fame += bought.points + roll("d4")
picks += 1
if picks == 4:
    highest_wins(fame)
"""
    duel = {
        "tables": {
            "cards": [
                {"name": "Ham", "points": 3, "count": 1},
                {"name": "Egg", "points": 2, "count": 4},
                {"name": "Air", "points": 0, "count": 3, "do": "pass"},
            ]
        },
        "counters": {"picks": 0},
        "piles": {"stall": {"of": "cards", "start": "count"}},
        "players": {"count": 2, "counters": {"fame": 0}},
        "rules": {"turn": turn},
    }
    assert said(duel, "beats") == ["Ham beats Egg in every way: points 3 against 2."]


def test_each_question_gets_a_column():
    both = shop(
        ("Pin", 1, 1), ("Gem", 9, 5), more='tally("points", choose(cards, ask="gift").points)'
    )
    frame = ranked(both).frame.set_index("option")
    worths = autotune.analyze(game(both), ["worth.buy.Gem", "worth.gift.Gem"]).metrics
    assert worths == {"worth.buy.Gem": 0, "worth.gift.Gem": close(3 * 4)}
    assert (frame["in buy"]["Gem"], frame["in gift"]["Gem"], frame["in gift"]["save"]) == (
        0,
        12,
        "",
    )


def test_an_option_that_is_vital_is_not_called_too_good():
    assert ranked(CARDS / "lighthouse.toml").notes == ['Without "repair", the game can\'t be won.']


def test_a_board_for_many_gives_a_lone_pawns_worths():
    fork = autotune.load_game(GAMES / "fork.toml").document
    crowd = ranked(fork | {"players": {"count": 4}})
    assert "a pawn that is alone" in crowd.meaning
    assert crowd.frame.equals(ranked(fork).frame)


def test_with_no_best_play_it_says_why():
    guess = (CARDS / "guess.toml").read_text() + '\n[play]\nstyle = "random"'
    meaning, frame, _ = ranked(guess)
    assert frame is None and "hidden pile" in meaning


def test_explain_nudges_the_cells_that_the_rules_read():
    cards = [("Pin", 1, 1), ("Doll", 3, 5)]
    frame = explain(game(shop(*((*card, {"art": 7}) for card in cards))), None).effects
    effects = frame.set_index("change")["total.points"]
    cheaper = plain_points([cards[0], ("Doll", 2, 5)]) - plain_points(cards)
    assert effects["change Doll's cost from 3 to 2"] == close(cheaper)
    assert not any("art" in change for change in effects.index)


def test_the_report_has_it_and_a_name_stays_text(cli):
    rows = '[{ name = "<i>Gem</i>", points = 2 }, { name = "Dud", points = 1 }]'
    text = f"tables.cards = {rows}\nplay.aim.maximize = 'total.points'\n"
    write("game.toml", text + "rules.turn = 'tally(\"points\", choose(cards).points); end()'")
    assert cli("analyze", "game.toml", "--report", "game.html").status == 0
    part = Path("game.html").read_text(encoding="utf-8").partition('<div id="worth">')[2]
    assert "<td>&lt;i&gt;Gem&lt;/i&gt;</td><td>1</td><td>100%</td>" in part
    assert "&lt;i&gt;Gem&lt;/i&gt; beats Dud in every way" in part and "<i>" not in part


@pytest.mark.parametrize("order", [1, -1])
def test_a_die_among_numbers_is_not_compared_and_has_no_highest_cost(order):
    source = shop(*[("Sword", 1, 8), ("Club", "d4", "d4")][::order])
    source["rules"]["turn"] = """
bought = choose(cards)
tally("points", roll(bought.points) - roll(bought.cost))
end()
"""
    ranking = ranked(source)
    sword = ranking.frame.set_index("option").loc["Sword"]
    assert (sword["worth"], sword["cost"]) == (close(4.5 - 1), 1)
    assert not [note for note in ranking.notes if "beats" in note]


def test_a_card_that_is_needed_has_no_stand_in():
    hand = {"of": "cards", "start": {"Ruby": 3, "Opal": 1}}
    source = shop(("Ruby", 1, 1), ("Opal", 1, 1), piles={"hand": hand})
    source["rules"]["turn"] = 'c = choose(hand)\ntally("points", c.points * count(hand, c))\nend()'
    assert not said(source, "the same in all")
    hand["start"]["Opal"] = 3
    assert said(source, "each can stand in for the other")


def test_a_card_is_not_too_good_beside_two_that_stand_in_for_each_other():
    twins = shop(("Pebble", 1, 1), ("Ruby", 3, 9), ("Opal", 3, 9))
    assert ranked(twins).frame.set_index("option")["worth"]["Pebble"] > 0
    assert not said(twins, "too good")
    alone = shop(("Pebble", 1, 5), ("Ruby", 3, 1), ("Opal", 3, 2))
    assert said(alone, "Pebble may be too good: no other of its kind is ever taken.")
    fond = shop(("Pebble", 1, 1), ("Ruby", 2, 4), ("Opal", 3, 9))
    fond["play"] |= {"style": "fond", "styles": {"fond": '"Pebble"'}}
    assert not said(fond, "Pebble may be too good")


def test_each_of_two_doubles_is_named_as_beaten():
    doubles = shop(("Doll", 2, 5), ("Drum", 2, 3), ("Horn", 2, 3))
    assert said(doubles, "Drum and Horn are the same")
    assert said(doubles, "Doll beats Drum") and said(doubles, "Doll beats Horn")


def test_a_card_that_is_only_ever_forced_is_not_called_unneeded():
    forced = shop(("Key", 0, 5), ("Hut", 1, 1), ("Barn", 1, 2))
    forced["rules"]["turn"] = """
tally("points", choose([card for card in cards if card.cost == 0]).points)
tally("points", choose([card for card in cards if card.cost == 1]).points)
end()
"""
    assert ranked(forced).frame.set_index("option")["taken"]["Key"] == "never a free choice"
    assert said(forced, "Nobody needs") == ["Nobody needs Hut: best play does as well without it."]


@pytest.mark.parametrize(
    ("rest", "jump", "why"),
    [
        ("players.count = 2", "lose()", "the games are too long"),
        ('play.aim.maximize = "total.gold"', 'tally("gold")', "the game has no ending"),
    ],
)
def test_explain_goes_on_where_strong_play_never_finishes(cli, rest, jump, why):
    turn = f'if choose(["jump", "wait"]) == "jump":\n    {jump}'
    text = f"play.style = 'strong'\nplay.effort = 0.1\n{rest}\nrules.turn = '''{turn}'''"
    ran = cli("explain", write("g.toml", text))
    assert ran.status == 0
    assert f"The worth of each option can't be sampled: {why}" in ran.out


def test_no_choice_is_called_hopeless_in_a_game_that_nobody_can_win(cli):
    turn = 'n += choose([1, 2])\nif n >= 4:\n    end("Home")'
    ran = cli("explain", write("g.toml", f"counters.n = 0\nrules.turn = '''{turn}'''"))
    assert "Nobody can win this game" in ran.out
    assert "of the choices are hopeless" not in ran.out
