"""`export --to cards`, cut up as a virtual tabletop would."""

from pathlib import Path

import pytest
from PIL import Image

from tests.helpers import GAMES, files_in, write
from tests.report.kit.printed import colour_at, herbs, painted

pytestmark = pytest.mark.outside
ONE = "name,count,power\nSage,1,2\n"


def exported(cli, path, *flags):
    """The lines of the table that it prints."""
    ran = cli("export", path, "--to", "cards", *flags)
    assert ran.status == 0, ran.err
    return [line.split() for line in ran.out.partition("\n\n")[0].splitlines()[2:]]


def test_a_large_deck_is_whole_and_in_order_on_grids_that_a_tabletop_takes(cli):
    for colour in ("red", "blue", "lime"):
        painted(f"{colour}.png", colour)
    sheet = "name,count,power,image\nSage,3,1,red\nRue,68,1,blue\nYew,2,1,lime\n"
    cards = []
    for _, face, back, *numbers in exported(cli, herbs(sheet), "--out", "deck.png"):
        across, down, number = map(int, numbers)
        assert 2 <= across <= 10 and 2 <= down <= 7 and back == "deck.back.png"
        with Image.open(face) as grid:
            assert max(grid.size) <= 4096
            assert grid.width % across == grid.height % down == 0
            assert grid.width / across / (grid.height / down) == pytest.approx(63 / 88, 0.01)
            middles = [
                ((x + 0.5) / across, (y + 0.5) / down) for y in range(down) for x in range(across)
            ]
            places = [colour_at(grid, *middle) for middle in middles]
        assert set(places[number:]) <= {"white"}
        cards += places[:number]
    assert cards == ["red"] * 3 + ["blue"] * 68 + ["lime"] * 2
    with Image.open("deck.back.png") as back:
        assert back.size == (744, 1039)  # 63 by 88 mm, at 300 to an inch


def test_each_deck_has_files_and_a_back_of_its_own(cli):
    decks = '[decks]\n"a/b".cards = [{ pay = 1 }]\n"A b".cards = [{ pay = 2 }]'
    lines = exported(cli, write("g.toml", f"board.squares = 9\n{decks}"))
    files = files_in("g_cards")
    assert {str(file) for file in files} == {name for line in lines for name in line[-5:-3]}
    assert len(set(files.values())) == 4


def test_it_replaces_an_earlier_export_and_never_the_designers_pictures(cli):
    path = herbs(ONE)
    assert exported(cli, path, "--out", "a.png") == exported(cli, path, "--out", "a.png")
    painted("b.back.png", "red")
    painted("sage.png", "red")
    herbs("name,count,power,picture\nSage,1,2,sage.png\n")
    before = files_in(".")
    for out, problem in [("b.png", "from no earlier export"), ("sage.png", "a card's picture")]:
        ran = cli("export", path, "--to", "cards", "--out", out)
        assert ran.status == 2 and problem in ran.err
    assert files_in(".") == before


@pytest.mark.parametrize("out", ["deck.jpg", "deck.pdf", "herbs.toml", "herbs.csv"])
def test_a_name_that_cannot_be_the_pictures_is_refused(cli, out):
    ran = cli("export", herbs(ONE), "--to", "cards", "--out", out)
    assert ran.status == 2 and ".png" in ran.err


def test_a_slip_in_a_cards_words_is_named(cli):
    ran = cli("export", herbs("name,count,power,words\nSage,1,2,{powr}\n"), "--to", "cards")
    assert ran.status == 0 and "Did you mean {power}?" in ran.err


def test_a_game_with_no_cards_says_so(cli):
    ran = cli("export", GAMES / "pig.toml", "--to", "cards", "--out", "cards")
    assert ran.status == 2 and "has no cards" in ran.err
    assert not Path("cards").exists()


def test_a_misspelt_format_gets_a_suggestion(cli):
    ran = cli("export", GAMES / "pig.toml", "--to", "card")
    assert ran.status == 2 and "cards" in ran.err
