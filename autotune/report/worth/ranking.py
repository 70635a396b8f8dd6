"""Every card and option by its worth, and what a designer should know of that."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import pandas as pd

from autotune.answers.answers import Answers
from autotune.answers.worths import Worths
from autotune.core.activity import announce
from autotune.core.estimate import PROMISED, Estimate, NoValue, Unknown
from autotune.core.words import capital, counted, figure, listed
from autotune.games.game import Game
from autotune.metrics.strength import ON_WORTHS
from autotune.process import queries as ask
from autotune.process.chooser import Chooser
from autotune.process.play import ALONE, BEST, STRONG, PlayAim
from autotune.report.choices import MOST_COMPARED, options, words_for
from autotune.report.worth.beaten import find_beaten
from autotune.report.worth.costs import CostSearch, search_costs
from autotune.report.worth.variants import Variants, worth_in
from autotune.solver.contest import Stake
from autotune.solver.solution import Solution

_WORK_FOR_WORTHS = 60_000_000  # steps solved again, for all the options: some ten seconds
_TOO_GOOD = 2  # times the median worth of the other options that are needed
_FEWEST_TO_COMPARE = 2  # such others, for their median to say what is usual
_NAMED = 20  # options in one sentence
_DIGITS = 4
_STAYS_IN_ITS_PILE = (
    "A card that may not be taken stays in its pile, where it takes up room. So even a poor card "
    "can be worth something, at almost any cost. To see the game without a card, give it 0 copies."
)
_SAMPLED_DIGITS = 3
_MOST_LEARNED = 12  # options, for which strong play learns on. They take as long as it first did
_WITH_OWN_STYLE = " How often it is taken is with the game's own style and mistakes."


class Ranking(NamedTuple):
    meaning: str  # of its worths; or why there are none
    frame: pd.DataFrame | None
    notes: list[str]


def ranking_of(game: Game, answers: Answers, with_variants: bool = True) -> Ranking | None:
    """None if the game has no options. The variants, for costs, are played from the usual start."""
    if answers.strong:
        return _by_strong_play(game, answers) if answers.strong_worths.options else None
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
    frame = _frame(game, solution, worths, ranked, words)
    notes = [*_findings(game, worths, ranked, words), *notes]
    if game.chooses_from_piles:
        notes.append(_STAYS_IN_ITS_PILE)
    if with_variants and game.tables:
        variants = Variants(game, worths)
        notes += _on_beaten_cards(variants)
        notes += _add_costs(frame, search_costs(variants))
    return Ranking(meaning, frame.reset_index(drop=True), notes)


def _by_strong_play(game: Game, answers: Answers) -> Ranking:
    worths = answers.strong_worths
    words = {
        name: name if _is_a_card(game, name) else words_for(answers, name)
        for name in worths.options
    }
    used = sorted(filter(worths.times_taken, worths.options), key=worths.times_taken, reverse=True)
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
    rows = [_sampled_row(table, name, words[name], worth) for name, worth in ranked.items()]
    frame = pd.DataFrame(rows, columns=["option", "worth", "95% interval", "taken"])
    notes += _sampled_findings(game, {name: ranked[name] for name in ranked if name in used}, words)
    if unused:
        never = listed(map(words.__getitem__, unused), _NAMED)
        notes.append(f"Strong play never took {never} in the games played.")
    if left_out := used[_MOST_LEARNED:]:
        notes.append(
            f"To save time, the options that are taken least were left out: "
            f"{listed(map(words.__getitem__, left_out))}. `analyze --metric worth.NAME` gives one."
        )
    if any(_is_a_card(game, name) for name in words):
        notes.append("With strong play, no fair costs are worked out for the cards.")
    return Ranking(_sampled_meaning(game, answers), frame if rows else None, [*notes, ON_WORTHS])


def _sampled_meaning(game: Game, answers: Answers) -> str:
    assert answers.strong
    who = "a side" if game.seats > 1 else "a player"
    words = (
        f"An option's worth is {_loss(answers.strong.lesson.aim, who)} without it, with strong "
        "play. For each option, strong play first practises the game without it."
    )
    if game.play.mistakes or set(answers.strong.play.styles) != {STRONG}:
        words += _WITH_OWN_STYLE
    return words


def _sampled_row(answers: Answers, name: str, words: str, worth: Estimate) -> list[str | float]:
    assert worth.interval
    share = math.nan
    with suppress(NoValue):
        share = float(answers.answer(ask.chosen(name)).value or 0)
    interval = " to ".join(f"{end:.{_SAMPLED_DIGITS}g}" for end in worth.interval)
    value = float(f"{float(worth.value or 0):.{_SAMPLED_DIGITS}g}")
    return [words.removeprefix('"').removesuffix('"'), value, interval, _percent(share)]


def _sampled_findings(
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
        yield f"For {listed(unclear, _NAMED)}, the test games show no clear loss."
    for names in _rivals(game, needed):
        yield from _too_good({words[name]: needed[name] for name in names})


def _loss(aim: PlayAim | None, who: str) -> str:
    if not aim:
        return f"how much of the chance to win {who} loses"
    if aim.name == "turns" and aim.sign < 0:
        return f"how many more turns {who} needs"
    return f"how much {'less' if aim.sign > 0 else 'more'} {aim.name} {who} gets"


def _worths_of(game: Game, answers: Answers, is_alone: bool) -> Worths:
    worths = answers.worths
    assert answers.solution
    chain = answers.solution.rules
    if not set(game.play.styles) <= {BEST, ALONE} and chain.size > MOST_COMPARED:
        raise Unknown('would take long to find. To see it, set style = "best" in a copy.')
    return Worths(chain, of_a_lone_pawn=True) if is_alone else worths


def _meaning(game: Game, worths: Worths, is_alone: bool) -> str:
    contest = worths.contest
    who = "a pawn that is alone" if is_alone else "a side" if game.seats > 1 else "a player"
    if contest.stake is Stake.TURNS:
        loss = f"how many more turns {who} needs"
    else:
        loss = _loss(None if contest.stake is Stake.WINS else game.play.aim, who)
    words = f"An option's worth is {loss} without it, with best play."
    if contest.is_duel:
        words += " A draw counts half."
    if is_alone and len(game.sides) <= 2:
        words += " The metric `worth` is of all the pawns at once instead."
    if game.play.mistakes or not set(game.play.styles) <= {BEST, ALONE}:
        words += _WITH_OWN_STYLE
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
    return name if _is_a_card(game, name) else chooser.words(name)


def _is_a_card(game: Game, name: str) -> bool:
    return any(name in table.index for table in game.tables.values())


def _cell(worth: float) -> str | float:
    return "infinite" if worth == math.inf else float(f"{worth:.{_DIGITS}g}")


def _percent(share: float) -> str:
    if math.isnan(share):
        return "never offered"
    if 0 < share < 0.01 or 0.99 < share < 1 - PROMISED:
        return "under 1%" if share < 0.01 else "over 99%"
    return f"{share:.0%}"


def _frame(
    game: Game,
    solution: Solution,
    worths: Worths,
    ranked: Mapping[str, float],
    words: Mapping[str, str],
) -> pd.DataFrame:
    """Its index is the options' names."""
    taken = options(solution).set_index("option")["taken"]
    columns: dict[str, list[str | float]] = {
        "option": [words[name].removeprefix('"').removesuffix('"') for name in ranked],
        "worth": list(map(_cell, ranked.values())),
    }
    asked = [name for names in game.questions.values() for name in names]
    if len(asked) > len(set(asked)):
        for question, names in game.questions.items():
            columns[f"in {question}"] = [
                _in_one_question(worths, name, question) if name in names else "" for name in ranked
            ]
    columns["taken"] = [_percent(taken[name]) for name in ranked]
    return pd.DataFrame(columns, list(ranked))


def _in_one_question(worths: Worths, name: str, question: str) -> str | float:
    try:
        if worths.steps_solved <= _WORK_FOR_WORTHS:
            return _cell(worth_in(worths, ask.Option(name, question=question)))
    except NoValue:
        pass
    return "unknown"


def _findings(
    game: Game, worths: Worths, ranked: Mapping[str, float], words: Mapping[str, str]
) -> Iterator[str]:
    everything = worths.contest.all_there_is
    if not everything:
        yield "Even best play never wins, so no option is worth anything."
        return
    unneeded = [words[name] for name, worth in ranked.items() if not worth]
    if unneeded:
        which = "any one of them" if unneeded[1:] else "it"
        yield f"Nobody needs {listed(unneeded, _NAMED)}: best play does as well without {which}."
    vital = [name for name, worth in ranked.items() if worth >= everything * (1 - PROMISED)]
    for name in vital:
        fate = "may never end" if ranked[name] == math.inf else "can't be won"
        yield f"Without {words[name]}, the game {fate}."
    for names in _rivals(game, ranked) if len(ranked) == len(words) else ():
        if not set(names) & set(vital):  # beside such an option, all others look weak
            yield from _too_good({words[name]: ranked[name] for name in names})


def _rivals(game: Game, names: Collection[str]) -> list[list[str]]:
    """The options that can be set beside each other: a table's cards, but not "pass" with them."""
    by_table = [[name for name in names if name in table.index] for table in game.tables.values()]
    if any(by_table):
        return by_table
    return [[name for name in names if not name.startswith("stay on ")]]


def _too_good(worths: Mapping[str, float]) -> Iterator[str]:
    """They are by the words for each option."""
    needed = {words: worth for words, worth in worths.items() if worth}
    for words, worth in needed.items():
        others = [one for other, one in needed.items() if other != words]
        if not others and len(worths) > _FEWEST_TO_COMPARE:
            yield f"{capital(words)} may be too good: no other of its kind is needed."
        elif len(others) >= _FEWEST_TO_COMPARE and _stands_out(worth, others):
            times = figure(round(worth / median(others), 1))
            yield (
                f"{capital(words)} may be too good: it is worth {times} times the median "
                "of the others that are needed."
            )


def _stands_out(worth: float, others: Collection[float]) -> bool:
    """Far above what is usual, and not itself far below the best."""
    return worth > _TOO_GOOD * median(others) and _TOO_GOOD * worth > max(others)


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
