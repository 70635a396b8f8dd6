"""The ending of a file's name must not promise another format than the one that we write."""

from pathlib import Path
from typing import NamedTuple

from autotune.core.errors import InputError


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]  # the usual ones
    also: tuple[str, ...] = (".txt",)  # others that are true of it


PAGE = Format("a web page", (".html",), (".htm", ".txt"))
PICTURE = Format("a picture", (".svg", ".png", ".pdf"), (".xml", ".html", ".htm", ".txt"))
EXPORTS = {
    "sheet": Format("a sheet", (".csv", ".xlsx")),
    "xlsx": Format("a workbook", (".xlsx",), (".zip",)),
    "cards": Format("PNG pictures", (".png",), ()),
    "playtest": Format("a sheet", (".xlsx", ".csv")),
    "csv": Format("CSV", (".csv",)),
    "json": Format("JSON", (".json",)),
    "prism": Format("a PRISM model", (".pm",), (".prism", ".nm", ".txt")),
    "dot": Format("a Graphviz file", (".dot",), (".gv", ".txt")),
}
# These tell a program how to open a file. Any other ending, or none, promises nothing.
_TELLING = {
    *(".txt", ".html", ".htm", ".xml", ".json", ".pm", ".prism", ".nm", ".dot", ".gv"),
    *(".svg", ".svgz", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".eps"),
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx"),
    *(".csv", ".tsv", ".xls", ".xlsx", ".xlsm", ".ods", ".numbers", ".zip", ".gz"),
}


def check_ending(out: Path | None, flag: str, written: Format) -> None:
    if out is None:
        return
    ending = out.suffix.lower()
    if ending not in _TELLING or ending in (*written.endings, *written.also):
        return
    names = [str(out.with_suffix(usual)) for usual in written.endings]
    fix = f"Write {' or '.join(names)}."
    if written is PAGE and ending == ".pdf":
        fix += " A browser can print that page as a PDF."
    raise InputError(out, flag, f"this writes {written.name}, which can't be a {ending} file.", fix)
