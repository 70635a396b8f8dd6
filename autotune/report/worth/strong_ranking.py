"""The options by their worth to strong play, which is sampled."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

import pandas as pd

from autotune.answers.answers import Answers
from autotune.core.estimate import Estimate, NoValue
from autotune.core.words import listed, without_quotes
from autotune.games.game import Game
from autotune.metrics.strength import ON_WORTHS
from autotune.process import queries as ask
from autotune.process.play import STRONG
from autotune.report.choices import NAMED, SAMPLED_DIGITS, words_for
from autotune.report.worth.wording import (
    WITH_OWN_STYLE,
    Ranking,
    is_a_card,
    loss_in_words,
    on_too_good,
    rivals_among,
    taken_in_words,
)

_MOST_LEARNED = 12  # options, for which strong play learns on. They take as long as it first did


def by_strong_play(game: Game, answers: Answers) -> Ranking:
    worths = answers.strong_worths
    words = {
        name: name if is_a_card(game, name) else words_for(answers, name) for name in worths.options
    }
    try:
        times = {name: worths.times_taken(name) for name in worths.options}
    except NoValue as why:
        return Ranking(f"The worth of each option {why}", None, [])
    used = sorted(filter(times.get, times), key=times.__getitem__, reverse=True)
    unused = [name for name in worths.options if name not in used]
    found = {}
    notes = []
    for name in [*used[:_MOST_LEARNED], *unused]:
        try:
            found[name] = worths.of(ask.Option(name))
        except NoValue as why:
            notes.append(f"The worth of {words[name]} {why}")
    ranked = dict(sorted(found.items(), key=lambda entry: -float(entry[1].value or 0)))
    assert answers.strong
    table = answers.reseated(answers.strong.play) if game.has_pawns else answers
    table.expect([ask.chosen(name) for name in ranked])
    rows = [_row(table, name, words[name], worth) for name, worth in ranked.items()]
    frame = pd.DataFrame(rows, columns=["option", "worth", "95% interval", "taken"])
    notes += _findings(game, {name: ranked[name] for name in ranked if name in used}, words)
    if unused:
        never = listed(map(words.__getitem__, unused), NAMED)
        notes.append(f"Strong play never took {never} in the games played.")
    if left_out := used[_MOST_LEARNED:]:
        notes.append(
            f"To save time, the options that are taken least were left out: "
            f"{listed(map(words.__getitem__, left_out))}. `analyze --metric worth.NAME` gives one."
        )
    if any(is_a_card(game, name) for name in words):
        notes.append("With strong play, no fair costs are worked out for the cards.")
    return Ranking(_meaning(game, answers), frame if rows else None, [*notes, ON_WORTHS])


def _meaning(game: Game, answers: Answers) -> str:
    assert answers.strong
    who = "a side" if game.seats > 1 else "a player"
    loss = loss_in_words(answers.strong.lesson.aim, who)
    words = (
        f"An option's worth is {loss} without it, with strong play. "
        "For each option, strong play first practises the game without it."
    )
    if game.play.mistakes or set(answers.strong.play.styles) != {STRONG}:
        words += WITH_OWN_STYLE
    return words


def _row(answers: Answers, name: str, words: str, worth: Estimate) -> list[str | float]:
    assert worth.interval
    share = math.nan
    with suppress(NoValue):
        share = float(answers.answer(ask.chosen(name)).value or 0)
    interval = " to ".join(f"{end:.{SAMPLED_DIGITS}g}" for end in worth.interval)
    value = float(f"{float(worth.value or 0):.{SAMPLED_DIGITS}g}")
    return [without_quotes(words), value, interval, taken_in_words(share)]


def _findings(
    game: Game, worths: Mapping[str, Estimate], words: Mapping[str, str]
) -> Iterator[str]:
    needed = {
        name: float(worth.value or 0)
        for name, worth in worths.items()
        if worth.interval and worth.interval.low > 0
    }
    harmful = [name for name, one in worths.items() if one.interval and one.interval.high < 0]
    for name in harmful:
        yield f"Strong play did better without {words[name]}, so it has not learned its use."
    if unclear := [words[name] for name in worths if name not in (*needed, *harmful)]:
        yield f"For {listed(unclear, NAMED)}, the test games show no clear loss."
    for names in rivals_among(game, needed):
        yield from on_too_good({words[name]: needed[name] for name in names})
