"""The cards and roles of a kit: what is on each, how many there are, and their backs."""

import pytest

from tests.helpers import GAMES, write
from tests.report.kit.printed import HERBS, herbs, places_on, printed, words_of

pytestmark = pytest.mark.outside
SHEET = "name,count,power\nSage,7,2\nRue,4,5\n"
HEALERS = """
tables.healers = [{ name = "Witch", purse = 3 }, { name = "Monk", purse = 1 }]
players = { count = 2, roles = "healers" }
"""


def test_a_card_has_its_name_its_words_and_the_fields_that_are_read(cli):
    sheet = (
        "Name,Count,Power,Good Luck,Poison,Flavour,Secret,Words\n"
        "Sage,2,0,90%,,Bitter,too weak,\n"
        "Rue,1,5,50%,yes,Sharp,,Heals {power}. {flavour}!\n"
    )
    rules = HERBS.replace(".power", ".power + herbs['Rue'].good_luck * herbs['Rue'].poison")
    kit, said = printed(cli, herbs(sheet, rules))
    assert kit.cards == {
        "Sage S 0 90% Power Good Luck": 2,
        "Rue R Heals 5. Sharp! 5 50% yes Power Good Luck Poison": 1,
    }
    assert "No rule reads `Secret` in `herbs`" in said
    assert not any("too weak" in words_of(page) for page in kit.pages)


def test_a_percentage_in_the_games_own_file_stays_one(cli):
    rows = (
        '[{ name = "Sage", count = 1, power = "60%" }, { name = "Rue", count = 1, power = 0.55 }]'
    )
    kit, _ = printed(cli, write("g.toml", HERBS.replace('"herbs.csv"', rows)))
    assert set(kit.cards) == {"Sage S 60% Power", "Rue R 55% Power"}


def test_a_card_with_rules_and_no_words_gives_its_steps(cli):
    sheet = 'name,count,do\nSage,1,"tally(""luck"", 3)"\n'
    rules = HERBS.replace('tally("healing", draw(meadow).power)', "play(draw(meadow))")
    kit, said = printed(cli, herbs(sheet, rules))
    [card] = kit.cards
    assert "Add 3 to the total of “luck”." in card
    assert "The column `words` is empty for Sage" in said


def test_a_cards_words_keep_their_lines_and_may_name_another_table(cli):
    sheet = 'name,count,power,words\nSage,1,2,"Pay {healers.Witch.purse}.\nHeal {2 * power}."\n'
    kit, _ = printed(cli, herbs(sheet, HERBS + HEALERS))
    assert "Pay 3.\nHeal 4." in kit.pages[kit.fronts[0]].extract_text()


def test_markup_on_a_card_stays_text(cli):
    name = "#read(x) *b* $y$"
    kit, _ = printed(cli, herbs(f"name,count,power,words\n{name},1,1,<l> @r _i_ // c\n"))
    assert list(kit.cards) == [f"{name} R <l> @r _i_ // c 1 Power"]


def test_too_many_words_are_cut_with_a_note(cli):
    kit, said = printed(cli, herbs(f"name,count,power,words\nSage,1,4,{'word ' * 400}\n"))
    assert "too long to show in full, such as Sage" in said
    assert "Cut short" in words_of(kit.pages[kit.fronts[0]])


def test_every_pile_of_every_player_is_counted(cli):
    own = 'players.count = 3\nplayers.piles.hand = { of = "herbs", start = { Rue = 2 } }\n'
    kit, said = printed(cli, herbs(f"{SHEET}Yew,0,1\n", HERBS + own))
    assert kit.copies == {"Sage": 7, "Rue": 4 + 3 * 2}
    assert "No pile holds Yew" in said


def test_a_pile_that_a_role_fills_has_enough_for_any_role(cli):
    rules = HERBS + HEALERS.replace("count = 2", "count = 1").replace(
        '"healers" }', '"healers", piles.bag = { of = "herbs", start = { Rue = "role.purse" } } }'
    )
    kit, _ = printed(cli, herbs(SHEET, rules))
    assert kit.copies == {"Sage": 7, "Rue": 4 + 3, "Witch": 1, "Monk": 1}


@pytest.mark.parametrize(
    ("step", "copies"),
    [
        ('put("Rue", bag)', {"Sage": 7, "Rue": 4 + 3}),
        ("put(draw(meadow), bag)", {"Sage": 7, "Rue": 4}),
        ("put(choose(herbs), bag)", {"Sage": 7 + 3, "Rue": 4 + 3}),
    ],
)
def test_cards_that_come_from_no_pile_get_spares(cli, step, copies):
    rules = HERBS.replace('tally("healing", draw(meadow).power)', f"for i in range(3): {step}")
    kit, said = printed(cli, herbs(SHEET, f'{rules}piles.bag.of = "herbs"'))
    assert kit.copies == copies
    assert ("spares" in said) == (copies["Rue"] > 4)


def test_too_many_cards_are_printed_once_with_their_counts(cli):
    kit, _ = printed(cli, herbs("name,count,power\nSage,500,2\nRue,1,5\n"))
    assert kit.cards == {"Sage S 2 Power Make 500 of these.": 1, "Rue R 5 Power": 1}


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_printed_on_both_sides_each_card_has_the_back_of_its_deck(cli, paper):
    kit, _ = printed(cli, herbs(SHEET, HERBS + HEALERS), "--paper", paper)
    backs = {}
    for at in kit.fronts:
        assert at % 2 == 0  # counted from 0, so it is the front of a sheet
        assert f"pages {kit.fronts[0] + 1} to {len(kit.pages) - 1}" in words_of(kit.pages[at])
        fronts = places_on(kit.pages[at])
        behind = places_on(kit.pages[at + 1])
        for (row, column), card in fronts.items():
            backs.setdefault(card.split()[0], []).append(behind.pop((row, 2 - column)))
        assert not behind
    assert backs == {
        "Sage": ["The herbalist Herbs"] * 7,
        "Rue": ["The herbalist Herbs"] * 4,
        "Witch": ["The herbalist Healers"],
        "Monk": ["The herbalist Healers"],
    }


@pytest.mark.parametrize("sheets", [1, 2])
def test_the_cards_begin_a_sheet_whatever_comes_before(cli, sheets):
    text = "board.squares = 40\ndecks.luck.cards = [{ pay = 1 }]"
    kit, _ = printed(cli, write("g.toml", text), "--sheets", sheets)
    assert kit.fronts == [2 * sheets]


def test_the_backs_can_be_left_out(cli):
    kit, _ = printed(cli, GAMES / "lighthouse.toml", "--no-backs")
    assert kit.copies == {"Calm": 5, "Storm": 4, "Wave": 3}
    assert kit.fronts == [len(kit.pages) - 3, len(kit.pages) - 2]


def test_a_card_gives_the_steps_of_an_effect_that_has_no_words(cli):
    board = """
    board.squares = 9
    square = [{ at = 4, deck = "sky" }]
    decks.sky = { size = 1, cards = [{ name = "Storm", miss_turns = 1, effect = "gust" }] }
    effects.gust.do = "move(-2)"
    """
    kit, _ = printed(cli, write("g.toml", board))
    assert kit.cards == {"Storm S Miss 1 turn. Gust. Go back 2 squares. SKY": 1}


def test_a_plural_on_a_card_goes_by_a_number_on_the_line_before(cli):
    kit, _ = printed(cli, herbs('name,count,power,words\nRue,1,5,"Heal {power}\n{cut|cuts}"\n'))
    assert kit.cards == {"Rue R Heal 5 cuts 5 Power": 1}


def test_a_row_that_may_be_a_total_is_told_before_it_is_printed(cli):
    _, said = printed(cli, herbs(f"{SHEET}Mint,1,1\nWhole box,12,8\n"))
    assert "If it is a total, end its name with a colon." in said
