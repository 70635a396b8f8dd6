"""What removing or nudging each piece, or nudging each number, does to a game."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import pandas as pd

from autotune.answers.answers import Answers, answers_for, answers_of
from autotune.core.activity import part_of_the_work
from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.core.words import figure, listed
from autotune.formats.across import Setting, game_in
from autotune.formats.paths import Steps, with_value
from autotune.formats.table_paths import column_cells
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, measure, notes_on_playing
from autotune.metrics.evaluator import Posed, queries_of, seeing
from autotune.metrics.goals import Objective, judge, metrics_of, of_one_game, settings_of, spelt_out
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.signatures import has
from autotune.metrics.strength import Strength, strength_of
from autotune.metrics.usual import usual_metrics
from autotune.process import queries as ask
from autotune.report.choice_notes import notes_on_choices
from autotune.search.spaces.one_player import played_like, read_candidate
from autotune.search.spaces.repair import RepairSpace

_USUAL = ("moves", "moves_sd", "black_hole", "cost", "finish_before_bankruptcy", "minutes")
_OF_WINNING = ("wins", "matchup_gap", "role_gap", "first_player_wins")
_OF_RULES = (*_OF_WINNING, "turns", "minutes", "total", "per_turn")
_OF_THE_TABLE = ("first_player_wins", "rounds")
_COLUMNS = 6
_RARE = 0.05  # times a game
_MOST_NUDGES = 200
_ADAPTING = 0.04  # of strong play's effort, for each change
_MOST_FOR_STRONG = 24  # changes, which then take about as long as it first took to learn
_FEWER_GAMES = 3  # for each of those, since its luck in learning is larger anyway
_FEWEST_GAMES = 200
_NAMED = 6  # changes in one sentence
_ONLY_LUCK = "no change, but other luck"
_ADAPTED = (
    "Strong play learned on only briefly for each change, so it may play a changed game less well. "
    f'An effect about as small as that of "{_ONLY_LUCK}" may be luck too. To be sure of a change, '
    "make it in a copy of the file, and use `autotune compare`."
)
_NOT_SAMPLED = '"none" is a figure that could not be sampled, as when some game never ended.'
Nudge = tuple[Steps, Fraction, Fraction]  # where a number is, and from what to what
Change = tuple[str, Callable[[], Posed]]


class Explained(NamedTuple):
    effects: pd.DataFrame
    notes: list[str]
    strength: Strength | None  # whose sentences are among the notes


def _names(game: Game, answers: Answers) -> list[str]:
    if not game.has_pawns:
        usual = [metric.name for metric in usual_metrics(game, answers)]
        stems = _OF_RULES[:-1] if "turns" in usual else _OF_RULES
        return [
            *game.figures,
            *(name for stem in stems for name in usual if name.partition(".")[0] == stem),
        ][:_COLUMNS] or usual
    if answers.has_end:
        names = [name for name in _USUAL if has(game, DEFINITIONS[name].needs)]
        if game.ties_pawns and not answers.likely_games([ask.SeatWins(1)]):
            names += _OF_THE_TABLE  # a lone pawn's figures would miss what such effects do
        return [*names, *game.figures]
    pieces = answers.solution.chain.routes.pieces if answers.solution else ()
    places = dict.fromkeys(at for _, at in pieces) or game.places.numbers
    return [
        *game.figures,
        *(f"long_run.{game.places.label(at)}" for at in islice(places, _COLUMNS)),
    ]


def _nudges(value: Value, steps: Steps, is_whole: bool = True) -> Iterator[Nudge]:
    """Each number, as it is and a round step of up to a tenth away. A whole number stays whole."""
    if isinstance(value, list | dict):
        parts = dict(enumerate(value)) if isinstance(value, list) else value
        is_whole = isinstance(value, dict) or not any(isinstance(part, float) for part in value)
        for key, part in parts.items():
            yield from _nudges(part, (*steps, key), is_whole)
    elif (number := to_fraction(value)) is not None:
        step = Fraction(10) ** math.floor(math.log10(abs(number) or 1) - 1 + 1e-9)
        step = max(step, Fraction(1)) if is_whole and type(value) is int else step
        yield from ((steps, number, number + sign * step) for sign in (-1, 1))


def _of_numbers(
    game: Game, document: Document, metrics_on: Callable[[Game], list[Metric]], games: int | None
) -> Iterator[Change]:
    def posed(steps: Steps, new: Fraction) -> Posed:
        value = int(new) if new.denominator == 1 else str(new)
        changed = read_candidate(with_value(document, steps, value), game.file)
        return Posed(answers_of(changed, games=games), metrics_on(changed))

    for what, (steps, old, new) in chain(_of_named_numbers(game), _of_cards(game)):
        words = f"change {what} from {figure(float(old))} to {figure(float(new))}"
        yield words, partial(posed, steps, new)


def _of_named_numbers(game: Game) -> Iterator[tuple[str, Nudge]]:
    """And of the counters' starts. Each comes with words for what is nudged."""
    document = game.document
    tables = {
        ("numbers",): document.get("numbers", {}),
        ("counters",): document.get("counters", {}),
    }
    tables |= {("players", "counters"): document.get("players", {}).get("counters", {})}  # type: ignore[dict-item]
    for table, values in tables.items():
        for nudge in _nudges(values, table):
            steps, old, _ = nudge
            if not old and table != ("numbers",):  # such a start is seldom a choice of the design
                continue
            name = ".".join(
                str(key + 1) if isinstance(key, int) else key for key in steps[len(table) :]
            )
            yield name if table == ("numbers",) else f"the start of {name}", nudge


def _of_cards(game: Game) -> Iterator[tuple[str, Nudge]]:
    """The cells that the rules read, and the copies that piles start with. A 0 is left alone."""
    for path, piles in ((("piles",), game.piles), (("players", "piles"), game.own_piles)):
        for name, pile in piles.items():
            if isinstance(pile.start, str):
                continue
            for card, copies in pile.start.items():
                if isinstance(copies, Fraction) and copies:
                    nudges = _nudges(int(copies), (*path, name, "start", card))
                    yield from ((f"the copies of {card} in {name}", one) for one in nudges)
    for table in game.tables.values():
        for field in table.fields:
            if field not in game.fields_in_play or field in table.flags:
                continue
            column = [row.fields[field] for row in table.rows]
            is_whole = all(one.denominator == 1 for one in column if isinstance(one, Fraction))
            cells = column_cells(game.document["tables"][table.name], table.name, field)
            for row, number, cell in zip(table.rows, column, cells, strict=True):
                if isinstance(number, Fraction) and number:
                    nudges = _nudges(int(number) if is_whole else str(number), cell.steps)
                    yield from ((f"{row.name}'s {field.replace('_', ' ')}", one) for one in nudges)


def _of_pieces(game: Game, metrics: list[Metric], games: int | None) -> Iterator[Change]:
    allowed = Section({"allow": ["move", "amount", "remove"]}, game.file)
    space = RepairSpace(allowed, game, nudges=True)

    def posed(edit: int) -> Posed:
        own = seeing(metrics, lambda query: space.seen((edit,), query.what))
        return Posed(answers_for(partial(space.chain, (edit,)), games), own)

    return ((edit.words, partial(posed, index)) for index, edit in enumerate(space.edits))


def _takes_strong_play(answers: Answers, metrics: list[Metric]) -> bool:
    """On a board it may sit at the table alone, while these are of a pawn that is solved."""
    asks_the_table = any(isinstance(query, ask.NOT_OF_A_LONE_PAWN) for query in queries_of(metrics))
    return bool(answers.lone_strong or (answers.strong and asks_the_table))


def _adapted(answers: Answers, changed: Posed, draw: int = 0) -> Posed | None:
    """Any strong play learns on from the game's own. None if the game has none to lend."""
    other = changed.answers
    pairs = {other.strong: answers.strong, other.lone_strong: answers.lone_strong}
    for theirs, own in pairs.items():
        if theirs and not own:
            return None
        if theirs and own:
            theirs.learn_on_from(own.learned(answers.jobs), _ADAPTING, draw)
    return changed


def _few_enough(nudges: list[Change], pieces: Iterable[Change]) -> tuple[list[Change], list[str]]:
    """For strong play, with notes on what is left out. Each number has a step down and one up."""
    notes = []
    edits = list(pieces)
    if nudges and len(nudges) + len(edits) > _MOST_FOR_STRONG:
        nudges = nudges[1::2]
        notes.append("To save time, each number is only raised.")
    changes = nudges + edits
    if left_out := [words for words, _ in changes[_MOST_FOR_STRONG:]]:
        notes.append(f"To save time, these were not tried: {listed(left_out, _NAMED)}.")
    return changes[:_MOST_FOR_STRONG], [*notes, _ADAPTED] if changes else []


def explain(game: Game, objective: Objective | None) -> Explained:
    """A row for the game as it is, then each change's effect on each metric, the largest first.

    With goals, the changes that bring the game nearest to them come first.
    """
    setting = settings_of(objective)[0] if objective else Setting()
    has_cases = bool(objective and settings_of(objective)[-1].case)
    if objective:
        objective = of_one_game(spelt_out(objective, game))
        game = game_in(game, setting, game.file)
    answers = answers_of(game)
    names = [] if objective else _names(game, answers)

    def metrics_on(one: Game) -> list[Metric]:
        own = [find_metric(name, one, game.file, "") for name in names]
        return metrics_of(objective, one) if objective else own

    def row(analysis: Analysis) -> dict[str, float | None]:
        return analysis.metrics | ({"score": judge(objective, analysis).score} if objective else {})

    games = answers.games or None  # each change is played on as many
    learns = _takes_strong_play(answers, metrics_on(game))
    if answers.strong and learns:
        games = max(answers.reseated(answers.strong.play).games // _FEWER_GAMES, _FEWEST_GAMES)
        answers = answers.again(games)
    document = played_like(game, game.document)
    changes = list(islice(_of_numbers(game, document, metrics_on, games), _MOST_NUDGES + 1))
    notes = []
    if len(changes) > _MOST_NUDGES:
        notes.append(f"Only the first {_MOST_NUDGES // 2} numbers are nudged.")
        del changes[_MOST_NUDGES:]
    pieces = _of_pieces(game, metrics_on(game), games) if has(game, "pieces") else ()
    if learns:
        changes, left_out = _few_enough(changes, pieces)
        notes += left_out
    else:
        changes += pieces
    if not changes and not has(game, "choices"):
        fix = "Name its values in [numbers]. `autotune analyze` gives its figures."
        raise InputError(
            game.file, "", "the game has no pieces to move or remove, and no numbers.", fix
        )
    now = pd.Series(row(measure(answers, metrics_on(game))), dtype=float)
    before = now
    rows = {}
    if learns and changes:

        def unchanged(draw: int) -> dict[str, float | None]:
            same = read_candidate(document, game.file)
            other = answers_of(same).again(games, seed=1 + draw)
            posed = _adapted(answers, Posed(other, metrics_on(same)), draw)
            assert posed
            with part_of_the_work("with no change"):
                return row(measure(*posed))

        before = pd.Series(unchanged(0), dtype=float)
        rows[_ONLY_LUCK] = unchanged(1)
    for number, (words, posed) in enumerate(changes, 1):
        with suppress(InputError), part_of_the_work(f"change {number} of {len(changes)}"):
            if changed := _adapted(answers, posed()):
                rows[words] = row(measure(*changed))
    effects = pd.DataFrame(rows.values(), list(rows), now.index, dtype=float) - before
    effects = effects.mask(effects.abs() < 1e-11 * now.abs(), 0.0)  # rounding, not an effect
    if learns and effects.loc[:, now.notna()].isna().any(axis=None):
        notes.append(_NOT_SAMPLED)
    sizes = now.abs().where(now != 0, 1)
    rank = effects["score"] if objective else -(effects / sizes).abs().sum(axis=1)
    frame = pd.concat(
        [now.to_frame("the game as it is").T, effects.loc[rank.sort_values(kind="stable").index]]
    )
    if setting.words:
        first = "case" if setting.case else "setting of `across`"
        notes.append(f"These figures are of the first {first}{setting.words}.")
    if has_cases and not setting.case:
        notes.append("The goals of the cases are left out.")
    notes = [*notes, *_notes(answers), *notes_on_choices(game, answers)]
    if strength := strength_of(answers):
        notes = strength.around(notes)
    return Explained(frame.rename_axis("change").reset_index(), notes, strength)


def _notes(answers: Answers) -> Iterator[str]:
    for note in notes_on_playing(answers):
        yield note.replace(", with 95% intervals", " each, so a small effect may be chance")
    if not (answers.solution and answers.solution.chain.routes.pieces):
        return
    for (kind, at), uses in answers.solution.uses.items():
        piece = f"The {kind.replace('money', 'bonus or charge').replace('_', ' ')} on {at}"
        if not uses:
            yield f"{piece} never comes into play."
        elif uses < _RARE:
            yield f"{piece} seldom comes into play: {figure(float(uses))} times a game."
