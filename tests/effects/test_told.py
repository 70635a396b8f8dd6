"""What an effect does is told, each effect by itself."""

from tests.helpers import write


def story(cli, text):
    ran = cli(
        "simulate", write("game.toml", f"board.squares = 6\ndie.faces = [1]\n{text}"), "--show"
    )
    assert ran.status == 0, ran.err
    return ran.out


def test_a_square_and_its_card_each_have_their_own_changes(cli):
    text = """
        counters.keys = 0
        square = [{ at = 2, effect = "find", deck = "wind" }]
        decks.wind.cards = [{ effect = "drop" }]
        effects.find = { do = "keys += 1", words = "Take a key" }
        effects.drop = { do = "keys -= 1", words = "Lose a key" }
    """
    told = "reads “Take a key”; keys up 1, to 1; reads “Lose a key”; keys down 1, to 0"
    assert told in story(cli, text)


def test_missed_turns_and_a_push_are_told(cli):
    text = """
        square = [{ at = 2, effect = "mud", miss_turns = 1 }]
        effects.mud.do = "miss_turns(2)\\nmove(2)"
    """
    assert "will miss 1 turn; sets off mud; will miss 2 turns; moves to 4" in story(cli, text)


def test_pawns_that_play_alone_know_how_many_are_at_the_table(cli):
    text = """
        players.count = 2
        square = [{ at = 2, effect = "lift" }]
        effects.lift.do = 'if choose("go", "stay") == "go":\tmove(players)'
    """
    assert "moves to 4" in story(cli, text).partition("chooses “go”")[2].partition("Seat 2")[0]
