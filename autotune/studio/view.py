"""What the page shows of a draft at once. Nothing here solves the game."""

import re
from contextlib import suppress
from functools import lru_cache

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.games.game import Game
from autotune.report.pictures.board import CELL, SIGNS
from autotune.report.pictures.draw import can_draw, draw, middles_of
from autotune.search.spaces.place import SPECIES
from autotune.studio import pieces, values
from autotune.studio.desk import Desk
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.folder import inside
from autotune.studio.texts import line_of

_THEMED = {"up_portals": "ladder", "down_portals": "snake"}


def fault(error: InputError, draft: Draft | None = None) -> Document:
    texts = {GAME: draft.game_text, GOAL: draft.goal_text} if draft else {}
    problem = re.sub(r"^line \d+ of the text: ", "", error.problem)
    where = "".join(
        f"{part}: " for part in (error.file * (error.file not in (GAME, GOAL)), error.key) if part
    )
    line = line_of(texts[error.file], error) if error.file in texts else None
    problem = where + problem if where else problem[:1].upper() + problem[1:]
    return {"text": error.file, "line": line, "problem": problem, "fix": error.fix}


@lru_cache(maxsize=4)
def picture_of(game: Game) -> str:
    return draw(game, rules=False) if can_draw(game) else ""


def _of_the_game(draft: Draft, saved: Game | None) -> Document:
    game, board = draft.game, draft.game.board
    is_drawn = can_draw(game)
    nouns = _THEMED if board and board.theme == "ladders" else {}
    return {
        "title": game.name,
        "picture": picture_of(game),
        "places": {at: [m.real, m.imag] for at, m in middles_of(game).items()} if is_drawn else {},
        "cell": {"size": CELL, "signs": SIGNS.imag},
        "pieces": pieces.described(draft) if is_drawn else [],
        "palette": [
            {
                "name": name,
                "noun": nouns.get(name, SPECIES[name].noun),
                "amount": SPECIES[name].amount,
            }
            | {"is_portal": bool(SPECIES[name].direction), "needs": SPECIES[name].default is None}
            for name in (pieces.palette(board) if board else ())
        ],
        "decks": list(board.decks) if board else [],
        "sliders": values.sliders(game, saved),
    }


def view(desk: Desk) -> Document:
    with desk.lock:
        draft, saved = desk.draft, None
        shown: Document = {
            "file": desk.goal_file.as_posix(),
            "game_file": desk.game_file and desk.game_file.as_posix(),
            "revision": desk.revision,
            "unsaved": desk.is_unsaved,
            "can": desk.can,
            "texts": {GAME: draft.game_text, GOAL: draft.goal_text},
            "title": draft.name,
            "game": None,
            "goal": None,
            "faults": [],
        }
        with suppress(InputError):
            saved = desk.saved.game
    try:
        with about(GAME):
            shown["game"] = _of_the_game(draft, saved) if desk.game_file else None
    except InputError as error:
        shown["faults"].append(fault(error, draft))
    try:
        goal = draft.goal
        top = Section(goal, GOAL)
        if (own := desk.game_file) and inside(
            desk.goal_file.parent / top.text("game").replace("\\", "/")
        ) != own:
            top.fail(
                "game",
                f"the studio has {own} open.",
                "Undo this, or save and start the studio again.",
            )
        shown["goal"] = {table: values.flat(goal, table) for table in ("goals", "vary")}
        shown["goal"] |= {"place": top.table("place").data, "pins": pieces.pins(goal)}
        shown["goal"] |= {"repairs": "repair" in goal}
    except InputError as error:
        shown["faults"].append(fault(error, draft))
    return shown
