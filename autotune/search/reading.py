"""Reading and checking a goal file whose game is solved."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

from autotune.core.errors import Clash, InputError
from autotune.core.files import Document, Value, parse_toml, read_text
from autotune.core.section import Section, shown
from autotune.formats import paths
from autotune.formats.across import Setting, game_in, steps_of
from autotune.formats.load import load_game, read_game
from autotune.formats.table_paths import refuse_unread
from autotune.games.game import Game
from autotune.metrics.goals import goals_of, metrics_of, read_objective, settings_of, spelt_out
from autotune.metrics.impossible import refuse_impossible
from autotune.process.positions import TooLarge
from autotune.search.game_problem import GameProblem, SolvedSpace, is_better_played
from autotune.search.problem import WITH_STRONG_PLAY, read_settings
from autotune.search.spaces import shape
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.knobs import Knob, turned
from autotune.search.spaces.one_player import (
    as_a_candidate,
    own_games,
    played_like,
    read_candidate,
)
from autotune.search.spaces.place import read_place
from autotune.search.spaces.repair import Edits, RepairSpace
from autotune.search.spaces.require import Givens, read_require
from autotune.search.spaces.scope import Scope
from autotune.search.spaces.start import read_start, unlocked
from autotune.search.spaces.vary import read_vary

Candidate = TypeVar("Candidate")
# Draws and then steps, in search of one legal game. Values to vary make more draws worth a try.
_DRAWS = 30
_DRAWS_WITH_VALUES = 300
_STEPS = 10
AnyGameProblem = GameProblem[shape.Candidate] | GameProblem[Edits]


def named_game(top: Section, key: str = "game") -> Game:
    """A program's goal may give the game's own tables, in place of its file."""
    if not top.file and isinstance(top.value(key), dict):
        return load_game(top.value(key))
    fix = "Give its path from the goal file's folder."
    game = load_game(top.file_in(Path(top.file).parent, key, top.text(key), fix))
    if not game.document:
        fix = "Write the game as a flowchart, whose die ranges can be varied."
        top.fail(key, "a matrix has no values that can change on their own.", fix)
    return game


def load_game_problem(
    goal: Path | None, document: Document | None = None, loaded: Game | None = None
) -> AnyGameProblem:
    """`loaded` is the game whose document a program has put into the goal."""
    if goal and document is None:
        document = parse_toml(read_text(goal), goal)
    read_objective(top := Section(document or {}, str(goal or "")))
    game = replace(named_game(top), sheets=loaded.sheets) if loaded else named_game(top)
    start = named_game(top, "start_from") if "start_from" in top else None
    return read_problem(top.data, top.file, game, start)


def read_problem(
    document: Document, file: str, game: Game, start: Game | None = None
) -> AnyGameProblem:
    top = Section(document, file)
    objective = spelt_out(read_objective(top), game)
    settings = read_settings(top)
    if "params" in top:
        top.fail("params", "only a model has parameters.", "Set the values in the game's file.")
    for key in ("place", "vary", "start_from", "require"):
        top.one_of("repair", key)
    if "lock" in top and not start:
        fix = "Put it under [repair]." if "repair" in top else 'Add start_from = "best.toml".'
        top.fail("lock", "this needs `start_from`, with the pieces to lock.", fix)

    def problem(
        space: SolvedSpace[Candidate], sample: Game, strict: bool
    ) -> GameProblem[Candidate]:
        for number, setting in enumerate(settings_of(objective)):
            metrics_of(objective, game_in(sample, setting, file), strict, number)
        refuse_impossible(goals_of(objective), file)
        found = GameProblem(
            file=file,
            document=document,
            objective=objective,
            settings=settings,
            game=game,
            start=start,
            space=space,
        )
        if found.learns:
            return replace(found, settings=read_settings(top, usual=WITH_STRONG_PLAY))
        return found

    if "repair" in top:
        for goal in goals_of(objective):
            if goal.metric == "change" and "change" not in game.figures:
                top.fail(goal.key, "a repair varies no values.", "Set `max_changes`.")
        [own] = own_games(game, [Setting()], file)
        repair = problem(RepairSpace(top.table("repair"), as_a_candidate(own)), game, strict=False)
        if repair.learns:
            why = "a repair tries thousands of edits, and strong play would have to learn each."
            top.fail("repair", why, "Use [vary] or [place], or give the game another `style`.")
        return repair
    space = read_space(top, game, start, settings_of(objective))
    # The designer's own rules have been explored already, and that may have taken seconds.
    sample = game if not game.has_pawns and space.own() else _legal_sample(space, top)
    scope = space.scope
    found = problem(space, sample, strict=not scope.kinds and not scope.knobs)
    if not any(kind.species.direction for kind in scope.kinds) and not scope.base.get("portal"):
        for goal in (goal for goal in goals_of(objective) if goal.name.startswith("portal_use")):
            top.fail(goal.key, "the game has no portals.", "Add some to [place].")
    if any(knob.steps == ("players", "count") for knob in scope.knobs):
        for goal in (goal for goal in goals_of(objective) if goal.star.startswith("seat_wins")):
            top.fail(goal.key, "[vary] changes how many seats there are.", "Use `seat_gap`.")
    return found


def read_space(
    top: Section, game: Game, start: Game | None = None, settings: Sequence[Setting] = ()
) -> GameSpace:
    vary = top.table("vary")
    base = played_like(game, paths.editable(game.document))
    knobs = read_vary(vary, base, game.worked_out)
    for knob in knobs:
        for steps in knob.targets:
            refuse_unread(game, steps, partial(vary.fail, knob.path))
    last = game.board.squares if game.board else 0
    for knob in knobs:
        if knob.steps == ("board", "squares"):
            last = max(_ends(knob)[0]) if _are_whole(knob) else last
    if not game.board and top.table("place"):
        top.fail("place", "pieces can be placed only on a board.", "Use [vary] for this game.")
    if not start:
        _check_knobs(vary, base, knobs)
    place = read_place(top.table("place"), last)
    if game.board:
        place.check_effects(game.board)
    started = None
    if start:
        base, place, started = read_start(top, game, start, place)
        base = played_like(game, base)
    if start or any(setting.values for setting in settings):
        knobs = _read_knobs_beside(settings, top, base, game)
        knobs = unlocked(knobs, top.texts("lock"), started)
        _check_knobs(vary, base, knobs)
        for setting in settings:
            _check_setting(top, setting, base, knobs)
    scope = Scope(
        base=base,
        file=game.file,
        knobs=knobs,
        place=place,
        last_square=last,
        required=read_require(top, Givens(game.numbers, game.tables)),
        start=started,
    )
    if scope.conditions.example is None and (broken := scope.conditions.broken(scope.own_indices)):
        problem = f"no values were found that obey everything, such as {shown(broken.words)}."
        top.fail("require" if broken.source else "vary", problem, "Loosen that, or widen [vary].")
    return GameSpace(scope, is_better_played(game))


def _read_knobs_beside(
    settings: Sequence[Setting], top: Section, base: Document, game: Game
) -> list[Knob]:
    """`base` gains the tables that the settings need. A cell in `across` leaves its column."""
    single: list[paths.Steps] = []
    for setting in settings:
        for path in setting.values:
            paths.prepare(base, path)
            targets = steps_of(paths.editable(base), setting, path, top.file)
            if path in setting.across and len(targets) == 1:
                single += targets
    return read_vary(top.table("vary"), base, game.worked_out, single)


def _check_setting(top: Section, setting: Setting, base: Document, knobs: Sequence[Knob]) -> None:
    """A case may replace a varied value, but no part of one. `across` would leave it no use."""
    for path in setting.values:
        for steps in steps_of(paths.editable(base), setting, path, top.file):
            slot = paths.slot_name(base, steps)
            for knob in (k for k in knobs if any(paths.overlap(steps, t) for t in k.targets)):
                is_whole = any(one.slot[: len(slot)] == slot for one in knob.parameters)
                if path in setting.across or not is_whole:
                    key = f"{setting.key_of(path)}.{path}"
                    top.fail(key, f"[vary] has `{knob.path}`.", "Keep one of the two.")


def _are_whole(knob: Knob) -> bool:
    return all(type(end) is int for end in _ends(knob)[0])


def _ends(knob: Knob) -> list[list[Value]]:
    return [[p.options[i] for i in p.options.telling()] for p in knob.parameters]


def _check_knobs(vary: Section, base: Document, knobs: list[Knob]) -> None:
    """Refuse a value that is wrong in itself. One that clashes with others is only stepped over."""
    knobs = [knob for knob in knobs if knob.can_be_wrong]
    sizes = [knob for knob in knobs if knob.steps == ("board", "squares")]
    # The other knobs take a value too, since the file may need them; the board its largest.
    highest = [[ends[-1] for ends in _ends(knob)] for knob in knobs]
    for knob in sizes + knobs:
        for column in zip(*_ends(knob), strict=False):
            values = [
                column if other is knob else high
                for other, high in zip(knobs, highest, strict=True)
            ]
            try:
                with suppress(Clash):
                    read_candidate(turned(base, knobs, values), "")
            except InputError as error:
                if knob in sizes and error.key.startswith(("portal", "square", "edge")):
                    continue
                named = [k for k in knobs if error.key.endswith(str(k.targets[0][-1]))]
                culprit = knob if knob in named or not named else named[0]
                vary.fail(culprit.path, f"in the game, {error.key}: {error.problem}", error.fix)


def _legal_sample(space: GameSpace, top: Section) -> Game:
    random = Random(0)
    fault = None
    for draws in range(_DRAWS_WITH_VALUES if space.scope.ranges else _DRAWS):
        try:
            candidate = space.draw(random, from_own=not draws)
        except InputError as error:
            fault = error
            if space.scope.ranges:
                continue
            break
        for _ in range(_STEPS):
            try:
                with suppress(TooLarge):
                    space.chain(candidate)
                return read_game(space.document(candidate), space.scope.file)
            except InputError as error:
                fault = error
                candidate = space.neighbour(candidate, random)
    assert fault
    if fault.file == top.file and fault.key.startswith("place") and space.scope.kinds:
        raise fault
    where = f"{fault.key}: " if fault.key != "place" else ""
    problem = f"no legal game was found. In one that was tried, {where}{fault.problem}"
    top.fail("place" if space.scope.kinds else "vary", problem, fault.fix)
