"""What a run calls a result's files, and what its report says of the figures."""

from pathlib import Path

from autotune.report.page import render
from tests.helpers import goal, write

COUNTING = """
numbers = { reach = 3, stride = 1 }
counters.n = 0
rules.turn = '''
n += stride * roll("d2")
if n >= reach:
    win()
'''
"""
SHOP = """
tables.cards = "cards.csv"
piles.deck = { of = "cards", start = "count" }
rules.turn = '''
tally("points", draw(deck).points)
end()
'''
"""


def tuned(cli, game, points, name):
    text = f'game = "{game}"\ngoals."total.points" = {points}\nvary."cards.Hut.points" = [1, 5]'
    ran = cli("run", write(f"{name}.toml", text))
    assert ran.status == 0
    return ran.out


def test_a_result_that_is_tuned_again_has_the_same_names(cli):
    write("cards.csv", "name,count,points\nHut,1,1\n")
    tuned(cli, write("shop.toml", SHOP), 2, "first")
    tuned(cli, "studies/first/best.toml", 3, "second")
    twice = Path("studies/second")
    assert (twice / "best.cards.csv").read_text() == "name,count,points\nHut,1,3\n"
    assert not list(twice.rglob("*best.best*")) + list(twice.rglob("trial_*.best*"))
    assert cli("analyze", twice / "best.toml").status == 0


def test_a_sampled_study_says_why_it_has_two_counts_of_games(cli):
    why = "come from other games, played for this report"
    text = "goals.turns.min = 2\nvary.numbers.reach = {}\nrun.boards = 1"
    cli("run", goal(text.format(5), COUNTING), "--out", "solved")
    assert why not in Path("solved/report.html").read_text()
    too_large = COUNTING.replace('"d2"', "2000000")
    cli("run", goal(text.format(3_000_000), too_large), "--out", "sampled")
    assert why in Path("sampled/report.html").read_text()


def test_a_name_in_backticks_is_set_as_code_and_stays_text():
    page = render("report.html", title="", findings=["It saves while `<b>` is under 3 & `"])
    assert "<p>It saves while <code>&lt;b&gt;</code> is under 3 &amp; `</p>" in page
