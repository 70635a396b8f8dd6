"""What the page shows of a search: how it is getting on, its advice, and a card for each result."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.formats.changes import table_changes
from autotune.games.game import Game
from autotune.metrics.goals import goals_of, pushed
from autotune.report.pictures.draw import can_draw, draw
from autotune.search.spaces.ranges import Steps
from autotune.search.spaces.start import piece_by_piece
from autotune.studio.draft import Draft
from autotune.studio.edits.counts import from_own_game
from autotune.studio.figures import goal_row
from autotune.studio.pins import knobs_of, pins
from autotune.studio.searches import Search
from autotune.studio.texts import says_the_same
from autotune.studio.words import DesignersWords, label_of, value_in_words
from autotune.study import selection
from autotune.study.findings import advised, findings
from autotune.study.folder import candidate_noun
from autotune.study.trial import Trial

_MOST_CARDS = 24
_MOST_RANGES = 3  # that the advice names
_SEARCHES_SHOWN = 2  # the long one, and a re-tune that missed


class _Advice(NamedTuple):
    notes: list[str]
    nearest: list[Trial]  # if none met the goals


def _words(search: Search) -> DesignersWords:
    return DesignersWords(search.draft.game if search.draft.game_text else None)


@lru_cache(maxsize=2 * _MOST_CARDS)
def _picture(game: Game) -> str:
    """Not of rules, which would all look alike."""
    return draw(game, rules=False) if can_draw(game) and game.has_pawns else ""


def _values(search: Search, trial: Trial, found: Game) -> list[str]:
    cells = table_changes(search.draft.game.document, found.document)
    others = (value_in_words(words) for words in trial.words if words not in cells)
    return [*filter(None, others), *cells]


def _card(search: Search, trial: Trial, present: Draft) -> Document:
    objective = search.tuning.problem.objective
    words = _words(search)
    results = zip(goals_of(objective), trial.verdict(objective).goals, strict=True)
    change = search.change_of(trial) if search.draft.game_text else None
    card = {
        "number": trial.number,
        "picture": _picture(change.game) if change else "",
        "words": trial.words,
        "values": _values(search, trial, change.game) if change else trial.words,
        "rows": [goal_row(goal, one, words) for goal, one in results],
        "can_use": bool(change),
        "in_use": False,
    }
    with suppress(InputError):  # the present text has a slip
        card["in_use"] = bool(change and change.is_in(present))
    return card


def _shown(search: Search) -> list[Trial]:
    best = search.best
    objective = search.tuning.problem.objective
    met = [trial for trial in list(search.trials) if trial.kept or (trial is best and trial.met)]
    if met or not search.finished or search.has_no_room:
        return sorted(met, key=lambda trial: selection.rank(trial, objective))[:_MOST_CARDS]
    return _advice(search).nearest[:_MOST_CARDS]


def _no_room(draft: Draft) -> str:
    what = "how many pieces it may place, or " if draft.game.board else ""
    unpin = " Or unpin something." if pins(from_own_game(draft)) else ""
    return f"A search has nothing to change yet. In Allow, say {what}which values may vary.{unpin}"


def _ranges_to_widen(search: Search, nearest: list[Trial]) -> list[str]:
    """A value at the end of its range may only need more room."""
    if not search.draft.game_text or not nearest:
        return []
    knobs = knobs_of(search.draft.goal, search.draft.game)
    pinned = set(pins(search.draft.goal))
    notes = []
    for one in (one for knob in knobs if knob.can_be_wrong for one in knob.parameters):
        if isinstance(one.options, Steps) and one.name in nearest[0].params.keys() - pinned:
            index = one.options.index_of(nearest[0].params[one.name])
            last = len(one.options) - 1
            if last and (index == last or (index == 0 and one.options[0])):
                end = f"{'top' if index else 'bottom'} of its range, {one.options[index]}"
                label = label_of(one.name, search.draft.game)
                notes.append(f"“{label}” is at the {end}. Allow can widen that.")
    return notes[:_MOST_RANGES]


@lru_cache(maxsize=_SEARCHES_SHOWN)
def _advice(search: Search) -> _Advice:
    """Of a search that has finished. The page asks again and again, and it no longer changes."""
    assert search.finished
    is_met = bool(search.best and search.best.met)
    if search.has_no_room and not is_met:
        return _Advice([_no_room(search.draft)], [])
    study = search.finished.study
    notes = [*study.notes, *findings(study, _words(search))]
    if is_met:
        return _Advice(notes, [])
    nearest = advised(study)
    return _Advice(notes + _ranges_to_widen(search, nearest[:1]), nearest)


def _is_outdated(search: Search, trial: Trial, present: Draft) -> bool:
    """Whether its cards' figures are not those that the present draft would get from them."""
    if not present.game_text:
        return present != search.draft
    with suppress(InputError):
        change = search.change_of(trial)
        then = search.draft.goal
        now = present.goal
        if all(then.get(key) == now.get(key) for key in ("goals", "cases", "across", "require")):
            games = (change.applied_to(present).game, change.game)
            return not says_the_same(*(piece_by_piece(one) | {"name": ""} for one in games))
    return True


def state(search: Search, present: Draft) -> Document:
    is_over = search.is_over  # first, so that all the rest is as late as this
    problem = search.tuning.problem
    finished = search.finished
    progress = search.progress
    found = 0 if pushed(problem.objective) else progress.boards / problem.settings.boards
    trials = _shown(search)
    best = search.best
    has_files = search.tuning.options.writes_files
    return {
        "number": search.number,
        "over": is_over,
        "done": min(max(progress.seconds / problem.settings.seconds, found), 1),
        "scored": progress.boards_scored,
        "doing": "" if is_over else search.doing,
        "noun": candidate_noun(search.draft.game_tables),
        "met": bool(best and best.met),
        "cards": [_card(search, trial, present) for trial in trials],
        "notes": _advice(search).notes if finished else [],
        "has_no_room": search.has_no_room,
        "is_of_this_draft": search.draft == present,
        "is_outdated": bool(trials) and _is_outdated(search, trials[0], present),
        "stopped": f"It stopped because {finished.stopped_because}." if finished else "",
        "study": finished.result.study.as_posix() if finished and has_files else None,
        "fault": search.fault,
    }
