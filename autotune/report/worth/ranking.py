"""Every card and option by its worth, and what a designer should know of that."""

import math
from collections.abc import Iterator, Mapping

import pandas as pd

from autotune.answers.answers import Answers
from autotune.answers.worths import Worths
from autotune.core.activity import announce
from autotune.core.estimate import PROMISED, NoValue, Unknown
from autotune.core.words import counted, listed, without_quotes
from autotune.games.game import Game
from autotune.process import queries as ask
from autotune.process.chooser import Chooser
from autotune.process.play import BEST
from autotune.report.choices import MOST_COMPARED, NAMED, options
from autotune.report.worth.beaten import find_beaten
from autotune.report.worth.costs import CostSearch, search_costs
from autotune.report.worth.strong_ranking import by_strong_play
from autotune.report.worth.variants import Variants, worth_in
from autotune.report.worth.wording import (
    WITH_OWN_STYLE,
    Ranking,
    is_a_card,
    loss_in_words,
    on_the_only_one,
    on_too_good,
    rivals_among,
    taken_in_words,
)
from autotune.solver.contest import Stake

_WORK_FOR_WORTHS = 60_000_000  # steps solved again, for all the options: some ten seconds
_DIGITS = 4
_STAYS_IN_ITS_PILE = (
    "A card that may not be taken stays in its pile, where it takes up room. So even a poor card "
    "can be worth something, at almost any cost. To see the game without a card, give it 0 copies."
)


def ranking_of(game: Game, answers: Answers, with_variants: bool = True) -> Ranking | None:
    """None if the game has no options. The variants, for costs, are played from the usual start."""
    if answers.strong:
        return by_strong_play(game, answers) if answers.strong_worths.options else None
    solution = answers.solution
    chooser = solution.rules.chooser if solution else None
    if not (chooser.options if chooser else game.chooses and game.options):
        return None
    is_alone = game.has_pawns and game.seats > 1 and set(game.play.styles) != {BEST}
    try:
        worths = _worths_of(game, answers, is_alone)
        meaning = _meaning(game, worths, is_alone)
    except NoValue as why:
        return Ranking(f"The worth of each option {why}", None, [])
    assert solution and chooser
    values, notes = _each_worth(worths, chooser)
    if not values:
        return Ranking(notes[0], None, [])
    ranked = dict(sorted(values.items(), key=lambda entry: -float(_rounded(entry[1]))))
    words = {name: _words(game, chooser, name) for name in chooser.options}
    taken = dict(options(solution)[["option", "taken"]].to_numpy())
    frame = _frame(game, worths, ranked, words, taken)
    notes = [*_findings(game, worths, ranked, words, taken), *notes]
    if game.chooses_from_piles:
        notes.append(_STAYS_IN_ITS_PILE)
    if with_variants and game.tables:
        variants = Variants(game, worths)
        notes += _on_beaten_cards(variants)
        notes += _add_costs(frame, search_costs(variants))
    return Ranking(meaning, frame.reset_index(drop=True), notes)


def _worths_of(game: Game, answers: Answers, is_alone: bool) -> Worths:
    worths = answers.worths
    assert answers.solution
    chain = answers.solution.rules
    if not game.play.is_all_best and chain.size > MOST_COMPARED:
        raise Unknown('would take long to find. To see it, set style = "best" in a copy.')
    return Worths(chain, of_a_lone_pawn=True) if is_alone else worths


def _meaning(game: Game, worths: Worths, is_alone: bool) -> str:
    contest = worths.contest
    who = "a pawn that is alone" if is_alone else "a side" if game.seats > 1 else "a player"
    if contest.stake is Stake.TURNS:
        loss = f"how many more turns {who} needs"
    else:
        loss = loss_in_words(None if contest.stake is Stake.WINS else game.play.aim, who)
    words = f"An option's worth is {loss} without it, with best play."
    if contest.is_duel:
        words += " A draw counts half."
    if is_alone and len(game.sides) <= 2:
        words += " The metric `worth` is of all the pawns at once instead."
    if game.play.mistakes or not game.play.is_all_best:
        words += WITH_OWN_STYLE
    return words


def _each_worth(worths: Worths, chooser: Chooser) -> tuple[dict[str, float], list[str]]:
    """Those that can be found, and notes on the others."""
    values = {}
    missing: dict[str, list[str]] = {}
    for name in chooser.options:
        announce(f"working out worth.{name}")
        try:
            if worths.steps_solved > _WORK_FOR_WORTHS:
                raise Unknown("would take long to find. `analyze --metric worth.NAME` gives it.")
            values[name] = worth_in(worths, ask.Option(name))
        except NoValue as why:
            missing.setdefault(str(why), []).append(chooser.words(name))
    return values, [f"The worth of {listed(names)} {why}" for why, names in missing.items()]


def _rounded(worth: float) -> str:
    """So that options which differ only by rounding keep their order."""
    return f"{worth:.10g}"


def _words(game: Game, chooser: Chooser, name: str) -> str:
    return name if is_a_card(game, name) else chooser.words(name)


def _cell(worth: float) -> str | float:
    return "infinite" if worth == math.inf else float(f"{worth:.{_DIGITS}g}")


def _frame(
    game: Game,
    worths: Worths,
    ranked: Mapping[str, float],
    words: Mapping[str, str],
    taken: Mapping[str, float],
) -> pd.DataFrame:
    """Its index is the options' names."""
    columns: dict[str, list[str | float]] = {
        "option": [without_quotes(words[name]) for name in ranked],
        "worth": list(map(_cell, ranked.values())),
    }
    asked = [name for names in game.questions.values() for name in names]
    if len(asked) > len(set(asked)):
        for question, names in game.questions.items():
            columns[f"in {question}"] = [
                _in_one_question(worths, name, question) if name in names else "" for name in ranked
            ]
    columns["taken"] = [taken_in_words(taken[name]) for name in ranked]
    return pd.DataFrame(columns, list(ranked))


def _in_one_question(worths: Worths, name: str, question: str) -> str | float:
    try:
        if worths.steps_solved <= _WORK_FOR_WORTHS:
            return _cell(worth_in(worths, ask.Option(name, question=question)))
    except NoValue:
        pass
    return "unknown"


def _findings(
    game: Game,
    worths: Worths,
    ranked: Mapping[str, float],
    words: Mapping[str, str],
    taken: Mapping[str, float],
) -> Iterator[str]:
    everything = worths.contest.all_there_is
    if not everything:
        yield "Even best play never wins, so no option is worth anything."
        return
    # What is only ever forced is taken even when it is forbidden, so its 0 shows nothing.
    free = [name for name in ranked if ranked[name] or not math.isnan(taken[name])]
    unneeded = [words[name] for name in free if not ranked[name]]
    if unneeded:
        which = "any one of them" if unneeded[1:] else "it"
        yield f"Nobody needs {listed(unneeded, NAMED)}: best play does as well without {which}."
    vital = [name for name, worth in ranked.items() if worth >= everything * (1 - PROMISED)]
    for name in vital:
        fate = "may never end" if ranked[name] == math.inf else "can't be won"
        yield f"Without {words[name]}, the game {fate}."
    for names in rivals_among(game, free) if len(ranked) == len(words) else ():
        if not set(names) & set(vital):  # beside such an option, all others look weak
            yield from on_too_good({words[name]: ranked[name] for name in names})
            if game.play.is_all_best and any(ranked[name] for name in names):
                yield from on_the_only_one({words[name]: taken[name] for name in names})


def _on_beaten_cards(variants: Variants) -> list[str]:
    beaten = find_beaten(variants)
    notes = [pair.sentence for pair in beaten.pairs]
    if not beaten.is_whole:
        notes.append("The search for cards that another beats was cut short, to save time.")
    return notes


def _add_costs(frame: pd.DataFrame, searches: Mapping[str, CostSearch]) -> list[str]:
    """Gives the notes on them."""
    if not searches:
        return []
    rows = [searches.get(name) for name in frame.index]
    frame["cost"] = [float(one.own) if one else "" for one in rows]
    frame["worth having up to"] = [one.highest_in_words if one else "" for one in rows]
    frame["costs tried"] = [one.tried_in_words if one else "" for one in rows]
    notes = [
        "A card is worth having at a cost if its worth is then above 0, with the other cards as "
        "they are. Nothing is known of the costs that were not tried."
    ]
    if cut := [name for name, one in searches.items() if one.next_cost is not None]:
        cards = listed(cut) if len(cut) < len(searches) else f"all {counted(len(cut), 'card')}"
        notes.append(f"The search for costs was cut short for {cards}, to save time.")
    return notes
