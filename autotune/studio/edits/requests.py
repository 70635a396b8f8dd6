"""The edits that the page can send. Each makes a new draft from an old one."""

from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.edits import effects, named_values, rows
from autotune.studio.edits.counts import from_own_game
from autotune.studio.edits.editor import Editor
from autotune.studio.edits.entries import with_entry, with_goal_renamed
from autotune.studio.edits.following import following
from autotune.studio.edits.setup import with_setup
from autotune.studio.edits.values import with_pin, with_value
from autotune.studio.pieces import Piece, pieces_in
from autotune.studio.pins import set_pins


class Edited(NamedTuple):
    draft: Draft
    piece: Piece | None = None  # that was changed or added


def _unpinned(draft: Draft) -> Draft:
    if draft.game.board:
        editor = Editor(draft)
        for piece in pieces_in(editor.game):
            editor.pin(piece, False)
        draft = editor.done()
    set_pins(goal := from_own_game(draft), [])
    return draft.with_goal(goal)


def _of_a_piece(draft: Draft, edit: Document) -> Edited:
    editor = Editor(draft)
    match edit:
        case {"do": "add", "species": str(species)}:
            editor.add(species, str(edit.get("effect") or ""))
        case {"do": "change", "name": str(name), "to": to, "values": dict(own)}:
            piece = editor.find(name, to)
            if editor.moved(piece, own) == editor.game:
                return Edited(draft, piece)
            editor.change(piece, own)
        case {"do": "remove", "name": str(name), "to": to}:
            editor.remove(editor.find(name, to))
        case {"do": "pin", "name": str(name), "to": to, "on": bool(on)}:
            editor.pin(editor.find(name, to), on)
        case _:
            raise InputError("", "", "this edit is unknown.", "Load the page again.")
    return Edited(editor.done(), editor.piece)


def edited(draft: Draft, edit: Document) -> Edited:
    match edit:
        case {"do": "text", "which": which, "text": str(text)} if which == GAME:
            return Edited(following(draft, draft._replace(game_text=text)))
        case {"do": "text", "which": which, "text": str(text)} if which == GOAL:
            return Edited(draft._replace(goal_text=text))
        case {"do": "value", "path": str(path), "value": value}:
            return Edited(with_value(draft, path, value, edit.get("part")))
        case {"do": "setup", "path": str(path), "value": value}:
            return Edited(with_setup(draft, path, value))
        case {"do": "rename goal", "name": str(name), "to": str(other)}:
            return Edited(with_goal_renamed(draft, name, other))
        case {"do": "entry", "table": str(table), "name": str(name), "value": value}:
            return Edited(with_entry(draft, table, name, value))
        case {"do": "pin value", "path": str(path), "on": bool(on)}:
            return Edited(with_pin(draft, path, on))
        case {"do": "unpin all"}:
            return Edited(_unpinned(draft))
        case {"do": "new effect"}:
            return Edited(effects.with_a_new_one(draft))
        case {"do": "rename effect", "name": str(name), "to": str(other)}:
            return Edited(effects.renamed(draft, name, other))
        case {"do": "effect", "name": str(name), "key": "words" | "do" as key, "text": str(text)}:
            return Edited(effects.with_text(draft, name, key, text))
        case {"do": "remove effect", "name": str(name)}:
            return Edited(effects.without(draft, name))
        case {"do": "card", "deck": str(deck), "card": int() | None as card, "effect": str(name)}:
            return Edited(effects.on_a_card(draft, deck, card, name))
        case {"do": "new name", "table": str(table), "name": str(name)}:
            return Edited(named_values.with_a_new_one(draft, table, name))
        case {"do": "named value", "table": str(table), "name": str(name), "value": value}:
            return Edited(named_values.with_value(draft, name, table, value))
        case {"do": "remove name", "name": str(name)}:
            return Edited(named_values.without(draft, name))
        case {"do": "cells", "table": str(table), "cells": list(cells)}:
            return Edited(rows.with_cells(draft, table, cells))
        case {"do": "remove row", "table": str(table), "row": int(row)}:
            return Edited(rows.without_row(draft, table, row))
    return _of_a_piece(draft, edit)
