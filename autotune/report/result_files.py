"""A trial as files that a designer can go on with: its game, and that game's sheets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import tomlkit

from autotune.core.files import Document, free_name, in_lines, parse_toml, to_toml, write_whole
from autotune.core.words import figure, listed, printable
from autotune.formats.load import read_game
from autotune.formats.table_sheets.linking import as_written, linked, names_beside, without_links
from autotune.formats.table_sheets.writing import formula_cells, sheets_of
from autotune.study.folder import GAME, Study
from autotune.study.trial import Trial

# How the name of a result's sheet begins: best.cards.csv, or trial_0003.edited.1.cards.csv.
_OF_A_RESULT = re.compile(r"\A(?:(?:best|trial_\d{4,})\.(?:edited\.(?:\d+\.)?)?)+(?=.+\.)")


def _sheet_names(path: Path, document: Document) -> dict[str, str]:
    """A result that is tuned again has best.cards.csv once more, and not best.best.cards.csv."""
    whole = names_beside(path.name, document)
    start = f"{path.stem}."
    short = {
        file: start + _OF_A_RESULT.sub("", name.removeprefix(start)) for file, name in whole.items()
    }
    are_apart = len({name.casefold() for name in short.values()}) == len(short)
    return short if are_apart else whole


def sheet_paths(study: Study, path: Path) -> dict[str, Path]:
    """Of a result's own sheets, by the files that they are versions of."""
    names = _sheet_names(path, study.game) if study.sheets else {}
    return {file: path.with_name(name) for file, name in names.items()}


def _text(study: Study, trial: Trial, path: Path) -> str:
    lines = [f"Trial {trial.number}. It {'meets' if trial.met else 'does not meet'} the goal."]
    for goal in trial.verdict(study.objective).goals:
        interval = " (95%: {} to {})".format(*map(figure, goal.interval)) if goal.interval else ""
        lines.append(f"{goal.name} = {figure(goal.value)}{interval}; wanted {goal.wanted}")
    header = "".join(f"# {' '.join(printable(line).splitlines())}\n" for line in lines)
    document = trial.document(study.game)
    if study.sheets:
        document = as_written(document, _sheet_names(path, document))
    return f"{header}\n{to_toml(_a_row_a_line(in_lines(without_links(document))))}"


def _a_row_a_line(document: Document) -> Document:
    tables = dict(document.get("tables", {}))
    for name, rows in tables.items():
        if isinstance(rows, list):
            tables[name] = tomlkit.array().multiline(True)
            for row in rows:
                line = tomlkit.inline_table()
                line.update(row)
                tables[name].append(line)
    return document | {"tables": tables} if tables else document


def _sheets(study: Study, trial: Trial, path: Path) -> dict[Path, bytes]:
    paths = sheet_paths(study, path)
    sheets = sheets_of(trial.document(study.game), study.sheets) if paths else {}
    return {paths[file]: data for file, data in sheets.items()}


def write_result(study: Study, trial: Trial, path: Path) -> None:
    """The game comes last, so that it never names a sheet that isn't there."""
    for sheet, data in _sheets(study, trial, path).items():
        if not sheet.exists() or sheet.read_bytes() != data:  # Excel may be holding it open
            write_whole(sheet, data)
    write_whole(path, _text(study, trial, path))


def remove_result(study: Study, path: Path) -> None:
    for file in (path, *sheet_paths(study, path).values()):
        file.unlink(missing_ok=True)


def text_in(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def holds_one_of(path: Path, texts: Sequence[str]) -> bool:
    """Whatever its ends of lines."""
    return text_in(path).splitlines() in [text.lstrip("\ufeff").splitlines() for text in texts]


def trial_in(study: Study, path: Path) -> Trial | None:
    """The one that a result's file was written for."""
    text = text_in(path) if path.exists() else ""
    found = re.search(r"^# Trial (\d{1,9})\. ", text, re.MULTILINE)
    return study.trials[int(found[1])] if found and int(found[1]) < len(study.trials) else None


def follow_words(study: Study, text: str) -> None:
    """The `text` of a study's game may have new words. Each result that is unedited gets them."""
    reworded = replace(study, game=parse_toml(text, GAME))
    if study.is_played or reworded.game == study.game:
        return
    for path in (*study.folder.glob("*.toml"), *study.folder.glob("*/trial_*.toml")):
        trial = trial_in(study, path)
        if trial and holds_one_of(path, [_text(study, trial, path)]):
            write_whole(path, _text(reworded, trial, path))
    study.reword(text)
    study.notes.append(
        "Only the game's words have changed, so the study goes on with the new ones."
    )


def keep_if_edited(study: Study, path: Path, ours: Sequence[Trial]) -> None:
    """A game and its sheets move aside together. `ours` may have been written there."""
    sheets = {file: one for file, one in sheet_paths(study, path).items() if one.exists()}
    edited = [
        sheet
        for sheet in sheets.values()
        if all(sheet.read_bytes() != _sheets(study, trial, path)[sheet] for trial in ours)
    ]
    if path.exists() and not holds_one_of(path, [_text(study, trial, path) for trial in ours]):
        edited.append(path)
    if not edited:
        return
    kept = free_name(path.with_stem(f"{path.stem}.edited"))
    moved = {path: kept}
    for file, sheet in sheets.items():
        moved[sheet] = sheet.rename(free_name(sheet_paths(study, kept)[file]))
    if path.exists():
        path.rename(kept)
        for sheet in sheets.values():
            names = (sheet.name.encode(), moved[sheet].name.encode())
            write_whole(kept, kept.read_bytes().replace(*names))
    for one in edited:
        study.notes.append(f"{one} had been edited. That version is now {moved[one].name}.")


def notes_on_formulas(study: Study, trial: Trial, path: Path) -> Iterator[str]:
    """The search knows only what a formula came to."""
    document = trial.document(study.game)
    paths = sheet_paths(study, path)
    for table, sheet in linked(document).items() if paths else ():
        cells = formula_cells(document, table, study.sheets[sheet.file])
        where = sheet._replace(file=paths[sheet.file].name)
        if cells.replaced:
            yield f"In {where}, a number has replaced the formula of {listed(cells.replaced)}."
        read = read_game(document, "").fields_in_play if cells.held else ()
        if held := [f"`{field}`" for field in cells.held if field in read]:
            yield (
                f"In {where}, the search held the formulas of {listed(held)} at their old "
                "results. If they use a changed cell, open the file, save it, and analyze "
                f"{path.name} again."
            )
