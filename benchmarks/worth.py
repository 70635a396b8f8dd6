"""What every option is worth, beside solving the game afresh with each one barred in its rules."""

import autotune
from autotune.answers.answers import answers_of
from autotune.formats.load import read_game
from autotune.formats.paths import with_value
from benchmarks.measure import GAMES, agree, best_time, versus

_TURN = ("rules", "turn")


def _rewritten(document, steps, old, new):
    text = document
    for step in steps:
        text = text[step]
    assert old in text
    return with_value(document, steps, text.replace(old, new))


def _village(document, name):
    offer = '[card for card in cards if card.cost <= purse] + ["nothing"]'
    if name == "nothing":  # Copper is free, so there is always another option
        without = "[card for card in cards if card.cost <= purse]"
    else:
        without = offer.replace("<= purse", f'<= purse and card != "{name}"')
    return [_rewritten(document, _TURN, offer, without)]


def _castle(document, name):
    other = "pass" if name == "buy" else "buy"
    steps = ("effects", "shop", "do")
    return [_rewritten(document, steps, 'choose("buy", "pass")', f'choose(["{other}"])')]


def _orchard(document, name):
    allowed = f"fruit[t] > 0 and (t != {name} or fruit[t] == sum(fruit))"
    return [_rewritten(document, _TURN, "fruit[t] > 0", allowed)]


def _pig(document, name):
    other = "roll" if name == "hold" else "hold"
    both = 'choose("roll", "hold")'
    return [
        _rewritten(document, _TURN, both, f'("{other}" if seat == {seat} else {both})')
        for seat in (1, 2)
    ]


def _cases(tiny):
    """The work, the game's file, numbers to set, and its documents with an option barred."""
    yield "the village's 8 options", "village", {"days": 3} if tiny else {}, _village
    yield "the castle's 2 options", "castle", {}, _castle
    yield "the orchard's 4 options, with loops", "orchard", {}, _orchard
    yield "Pig's 2 options, for two sides", "pig", {"goal": 12} if tiny else {}, _pig


def _value(game):
    """At the start, with best play. The rules have been read beforehand."""
    chain = game.template().chain(())
    return chain.chooser.policy.values[0]


def _compared(work, game, barred, budget):
    options = game.chain.chooser.options
    documents = {name: barred(game.document, name) for name in options}
    games = {name: [read_game(one, game.file) for one in documents[name]] for name in options}
    whole = _value(game)
    found = {}

    def afresh(name):
        values = list(map(_value, games[name]))
        return (values[1] - values[0]) / 4 if values[1:] else whole - values[0]

    def ours():
        found["ours"] = [one.value for one in answers_of(game).worths.of_all().values()]

    def theirs():
        found["theirs"] = list(map(afresh, options))

    times = best_time(ours, budget), best_time(theirs, budget)
    agree(found["ours"], found["theirs"])
    return versus(f"The worth of {work}", "each solved afresh", *times, target=2)


def worth(tiny):
    for work, name, numbers, barred in _cases(tiny):
        game = autotune.load_game(GAMES / f"{name}.toml")
        document = game.document
        for number, value in numbers.items():
            document = with_value(document, ("numbers", number), value)
        yield _compared(work, read_game(document, game.file), barred, 0 if tiny else 1)
