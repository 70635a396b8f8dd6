"""What every option is worth, beside solving the game afresh with each one barred in its rules."""

import autotune
from autotune.answers.answers import answers_for, answers_of
from autotune.formats.load import read_game
from autotune.formats.paths import with_value
from autotune.process import queries as ask
from autotune.process.names import Ending
from benchmarks.measure import GAMES, agree, best_time, versus

_TURN = ("rules", "turn")
_BONUSES = {  # money can grow without end here, so a bar may need more room for it
    "board": {"squares": 100},
    "money": {"start": 40, "square_cost": 2},
    "portal": [
        {"from": 4, "to": 30, "cost": 9, "optional": True},
        {"from": 50, "to": 80, "cost": 15, "optional": True},
        {"from": 90, "to": 20},
    ],
    "square": [{"at": [10, 25, 45, 60, 75], "money": 10}],
}


def _rewritten(document, steps, old, new):
    text = document
    for step in steps:
        text = text[step]
    assert old in text
    return with_value(document, steps, text.replace(old, new))


def _village(document, name):
    offer = '[card for card in cards if card.cost <= purse] + ["nothing"]'
    if name == "nothing":  # Copper is free, so there is always another option
        without = offer.replace('["nothing"]', '(["nothing"] if purse < 0 else [])')
    else:
        without = offer.replace("<= purse", f'<= purse and card != "{name}"')
    return [_rewritten(document, _TURN, offer, without)]


def _castle(document, name):
    other = "pass" if name == "buy" else "buy"
    steps = ("effects", "shop", "do")
    return [_rewritten(document, steps, 'choose("buy", "pass") == "buy"', str(other == "buy"))]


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


def _bonuses(document, name):
    portals = [one for one in document["portal"] if name != str(one["from"])]
    forced = [
        one | {"optional": False} if name == f"stay on {one['from']}" else one for one in portals
    ]
    return [document | {"portal": forced}]


def _cases(tiny):
    """The work, the game's file, numbers to set, and its documents with an option barred."""
    yield "the village's 8 options", "village", {"days": 3} if tiny else {}, _village
    yield "the castle's 2 options", "castle", {}, _castle
    yield "the orchard's 4 options, with loops", "orchard", {}, _orchard
    yield "Pig's 2 options, for two sides", "pig", {"goal": 12} if tiny else {}, _pig


def _value(game):
    """At the start, with best play. The rules have been read beforehand."""
    chain = game.template().chain(())
    if game.has_pawns:
        return answers_for(lambda: chain).answer(ask.Ends(Ending.FINISH)).value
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
    game = autotune.load_game(_BONUSES)
    yield _compared("4 options on a board with bonuses", game, _bonuses, 0 if tiny else 1)
