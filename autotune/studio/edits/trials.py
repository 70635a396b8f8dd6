"""A search's result, as a change to the present draft. That may have moved on since the search.

Only the values that it varied change, and the pieces of the kinds that it placed. Pins stay.
"""

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.formats.load import read_game
from autotune.games.game import Game
from autotune.search.spaces.start import piece_by_piece, varied_pieces
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.edits.counts import from_own_game
from autotune.studio.edits.following import moves_between
from autotune.studio.edits.trial_pieces import merged
from autotune.studio.edits.trial_values import Names, VariedValues, with_values
from autotune.studio.pieces import Piece, full_species_in, full_species_of, pieces_of
from autotune.studio.pins import MENDED_BY_A_REPAIR, drop_dead_pins, pins, ranges, rename, renamed
from autotune.study.trial import Trial

_MOUTHS = {"portal": "from", "square": "at"}


def _varied_pieces(goal: Document) -> list[str]:
    return varied_pieces(Section(goal, GOAL).table("vary"))


def _are_the_same(pieces: list[Piece], others: list[Piece]) -> bool:
    return len(pieces) == len(others) and all(one in others for one in pieces)


class TrialChange:
    def __init__(self, searched: Draft, trial: Trial) -> None:
        self.game = game = read_game(trial.document(searched.game.document), GAME)
        self._goal = goal = from_own_game(searched)
        self._pinned = [one for one in pieces_of(searched.game) if one.name in pins(goal)]
        self._vary = ranges(goal)
        if "repair" in goal and game.purse and game.purse.start is not None:
            self._vary = {MENDED_BY_A_REPAIR: game.purse.start}
        names = {}
        for name in _varied_pieces(goal):
            table, _, at = name.partition(".")
            names[name] = f"{table}.{trial.params.get(f'{name}.{_MOUTHS[table]}', at)}"
        self._varied = VariedValues(game, self._vary, names)
        self._pieces = self._placed(game, list(names.values()))

    def _names_in(self, goal: Document) -> Names:
        """Of the varied pieces, which another result or a hand may have moved."""
        then = _varied_pieces(self._goal)
        now = _varied_pieces(goal)
        return dict(zip(then, now, strict=True)) if len(then) == len(now) else {}

    def _placed(self, game: Game, varied: list[str]) -> list[Piece]:
        """Those of a game's pieces that are of the kinds that the search placed."""
        pieces = [one for one in pieces_of(game) if one.name not in varied]
        if "repair" in self._goal or not (board := game.board):
            return pieces
        placed = full_species_in(self._goal)
        return [one for one in pieces if full_species_of(one, board) in placed]

    def _with_values(self, draft: Draft, goal: Document) -> Draft:
        names = self._names_in(goal)
        mine = VariedValues(draft.game, self._vary, names)
        # What the search could not change is not for its result to say.
        held = pins(goal) + [renamed(pin, names) or pin for pin in pins(self._goal)]
        if mine.values == self._varied.values:
            return draft
        changed = draft.with_game(with_values(mine, self._varied, held))
        moves = moves_between(draft.game, changed.game)
        rename(goal, {old: new for old, new in moves.items() if new})
        return changed

    def _with_pieces(self, draft: Draft, goal: Document) -> Draft:
        board = draft.game.board
        their_board = self.game.board
        present = self._placed(draft.game, _varied_pieces(goal))
        if not present and not self._pieces:
            return draft
        if not board or not their_board or board.squares != their_board.squares:
            raise InputError(GAME, "", "it was found for a board of another size.", "")
        # A pinned piece that has since been moved or taken away doesn't come back.
        offered = [one for one in self._pieces if one in present or one not in self._pinned]
        pieces = merged(present, offered, pins(goal), board)
        if _are_the_same(pieces, present):
            return draft
        document = piece_by_piece(draft.game)
        for table in _MOUTHS:
            rest = [one for one in document.get(table, []) if Piece(table, one) not in present]
            document[table] = rest + [one.entry for one in pieces if one.table == table]
        return draft.with_game(document)

    def applied_to(self, draft: Draft) -> Draft:
        goal = from_own_game(draft)
        try:
            changed = self._with_pieces(self._with_values(draft, goal), goal).checked()
        except InputError as error:
            problem = f"this doesn't fit the game as it is now: {error.problem}"
            raise InputError("", "", problem, "Search again.") from None
        if changed == draft:
            return draft
        drop_dead_pins(goal, changed.game)
        return changed.with_goal(goal)

    def is_in(self, draft: Draft) -> bool:
        """Whether the draft has all of its pieces and values."""
        present = self._placed(draft.game, _varied_pieces(draft.goal))
        if not _are_the_same(present, self._pieces):
            return False
        mine = VariedValues(draft.game, self._vary, self._names_in(draft.goal))
        return mine.values == self._varied.values
