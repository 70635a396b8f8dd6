"""How each form that a game can be written in is drawn, put into words and exported.

Nothing else above the engine knows the classes of game. A new one needs a row here.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from autotune.core.files import Document
from autotune.formats.rule_words import filled_rules
from autotune.games.board_game import BoardGame
from autotune.games.game import Game
from autotune.games.graph import Flower, GraphGame
from autotune.games.rules_game import RulesGame
from autotune.report import for_engines
from autotune.report.pictures import board, effects, flower, graph
from autotune.report.pictures.canvas import Canvas, Point
from autotune.report.rulebook.board import of_a_board
from autotune.report.rulebook.chart import of_a_chart, of_a_flower
from autotune.report.rulebook.markup import chapters_of
from autotune.report.rulebook.turn import lists_of_rows, of_a_turn
from autotune.report.rulebook.words import Chapter

Written = TypeVar("Written", bound=Game)
Shades = Mapping[int, float]  # by place


@dataclass(frozen=True)
class Form(Generic[Written]):
    """A game with no pawns has only its words."""

    words: Callable[[Written], list[Chapter]]
    draw: Callable[[Canvas, Written, Shades], None] = lambda canvas, game, shades: None
    middles: Callable[[Written], dict[int, Point]] = lambda game: {}
    data: Callable[[Written], Document] = lambda game: {}
    # What follows the designer's own words, if those take the place of ours.
    appendix: Callable[[Written], list[Chapter]] | None = None


def _draw_board(canvas: Canvas, game: BoardGame, shades: Shades) -> None:
    board.draw_board(canvas, game.board, shades)
    canvas.legend = effects.legend(game, game.board)


_FORMS: dict[type[Game], Form[Any]] = {
    BoardGame: Form[BoardGame](
        words=lambda game: of_a_board(game, game.board),
        draw=_draw_board,
        middles=lambda game: board.middles_of(game.board),
        data=lambda game: for_engines.of_a_board(game, game.board),
    ),
    GraphGame: Form[GraphGame](
        of_a_chart, graph.draw_graph, graph.middles_of, for_engines.of_a_chart
    ),
    Flower: Form[Flower](
        of_a_flower, flower.draw_flower, flower.middles_of, for_engines.of_a_chart
    ),
    RulesGame: Form[RulesGame](of_a_turn, appendix=lists_of_rows),
}


def form_of(game: Game) -> Form[Game]:
    return _FORMS[type(game)]


def rulebook(game: Game) -> list[Chapter]:
    """A search moves a board's pieces, which no words can follow. So there they only add."""
    form = form_of(game)
    if not game.words:
        return form.words(game)
    own = chapters_of(filled_rules(game), game.name)
    if form.appendix:
        return own + form.appendix(game)
    return _merged(own, form.words(game))


def _merged(own: list[Chapter], ours: list[Chapter]) -> list[Chapter]:
    """Under one of our titles, the designer's words open that chapter. The others come first."""
    known = {title.casefold(): title for title, _ in ours}
    titled = [Chapter(known.get(one.title.casefold(), one.title), one.lines) for one in own]
    order = [*(title for title, _ in titled if title not in known.values()), *known.values()]
    return [
        Chapter(
            title, [line for one in (*titled, *ours) if one.title == title for line in one.lines]
        )
        for title in dict.fromkeys(order)
    ]
