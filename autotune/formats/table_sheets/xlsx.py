"""Writing cells into a workbook.

openpyxl would drop its charts, its pictures and every formula's result. So only the XML of the one
worksheet is edited, and the other files in the zip are copied.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from copy import copy
from xml.dom.minidom import Document as Xml
from xml.dom.minidom import Element, parseString

from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import coordinate_to_tuple

from autotune.core.words import printable
from autotune.formats.cells import column_letters
from autotune.formats.table_sheets.new_cells import NewCell, as_decimal
from autotune.formats.workbook import Worksheet

# A list of the cells that have formulas. Excel makes it anew, but refuses one that is out of date.
_CHAIN = "calcChain.xml"
_MENTION_OF_THE_CHAIN = re.compile(rb"<[^<>]*calcChain\.xml[^<>]*/>")
_CALCULATION = re.compile(rb"<((?:\w+:)?calcPr)\b([^<>]*)>")
_NOT_ON_LOAD = re.compile(rb'\sfullCalcOnLoad="(0|false)"')


def with_cells_in_workbook(data: bytes, sheet: Worksheet, cells: Sequence[NewCell]) -> bytes:
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(written, "w") as new:
        for part in old.infolist():
            contents = old.read(part)
            if part.filename == sheet.part:
                contents = _with_cells(contents, cells)
            elif part.filename.endswith("workbook.xml"):
                contents = _calculated_on_opening(contents)
            elif part.filename.endswith(("[Content_Types].xml", "workbook.xml.rels")):
                contents = _MENTION_OF_THE_CHAIN.sub(b"", contents)
            if not part.filename.endswith(_CHAIN):
                new.writestr(copy(part), contents)
    return written.getvalue()


def _calculated_on_opening(workbook: bytes) -> bytes:
    """Since the formulas' results are of the old values.

    Programs that work out no formulas write "1". Our "true" tells that the results are real.
    """

    def marked(tag: re.Match[bytes]) -> bytes:
        rest = _NOT_ON_LOAD.sub(b"", tag[2])
        mark = b"" if b"fullCalcOnLoad" in rest else b' fullCalcOnLoad="true"'
        return b"<%s%s%s>" % (tag[1], mark, rest)

    return _CALCULATION.sub(marked, workbook)


def _with_cells(worksheet: bytes, cells: Sequence[NewCell]) -> bytes:
    page = _Page(parseString(worksheet))
    for cell in cells:
        page.write(cell)
    return page.xml.toxml("UTF-8")


def _children(parent: Element, name: str) -> Iterator[Element]:
    return (c for c in parent.childNodes if isinstance(c, Element) and c.localName == name)


class _Page:
    def __init__(self, xml: Xml) -> None:
        self.xml = xml
        self._data = xml.getElementsByTagNameNS("*", "sheetData")[0]
        self._rows: dict[int, Element] = {}
        self._cells: dict[int, dict[int, Element]] = {}  # by row and column
        number = 0
        for row in _children(self._data, "row"):
            # With no address, a row or a cell follows the one before.
            number = int(row.getAttribute("r") or number + 1)
            row.setAttribute("r", str(number))
            self._rows[number] = row
            self._cells[number] = {}
            column = -1
            for cell in _children(row, "c"):
                address = cell.getAttribute("r")
                column = coordinate_to_tuple(address)[1] - 1 if address else column + 1
                cell.setAttribute("r", f"{column_letters(column)}{number}")
                self._cells[number][column] = cell

    def write(self, new: NewCell) -> None:
        cell = self._cell(new)
        for formula in _children(cell, "f"):
            self._unshare(formula)
        for child in list(cell.childNodes):
            cell.removeChild(child)
        for name in ("t", "cm", "vm"):  # what kind of value it had
            if cell.hasAttribute(name):
                cell.removeAttribute(name)
        if isinstance(new.value, bool):
            cell.setAttribute("t", "b")
            cell.appendChild(self._element("v", str(int(new.value))))
        elif (number := as_decimal(new.value)) is not None:
            cell.appendChild(self._element("v", f"{number:f}"))
        elif new.value != "":
            cell.setAttribute("t", "inlineStr")  # so that it is never a formula, or a date
            text = self._element("t", printable(str(new.value)))
            text.setAttribute("xml:space", "preserve")
            cell.appendChild(self._element("is")).appendChild(text)

    def _element(self, name: str, text: str = "") -> Element:
        tag = f"{self._data.prefix}:{name}" if self._data.prefix else name
        element = self.xml.createElementNS(self._data.namespaceURI, tag)
        if text:
            element.appendChild(self.xml.createTextNode(text))
        return element

    def _cell(self, new: NewCell) -> Element:
        if new.row not in self._rows:
            self._insert("row", self._data, self._rows, new.row).setAttribute("r", str(new.row))
        cells = self._cells.setdefault(new.row, {})
        if new.column not in cells:
            model = self._cells[new.like].get(new.column)
            cell = self._insert("c", self._rows[new.row], cells, new.column)
            cell.setAttribute("r", f"{column_letters(new.column)}{new.row}")
            if model and model.hasAttribute("s"):
                cell.setAttribute("s", model.getAttribute("s"))  # its style
            self._forget_size(self._rows[new.row])
        return cells[new.column]

    def _insert(self, name: str, parent: Element, known: dict[int, Element], at: int) -> Element:
        following = min((other for other in known if other > at), default=None)
        known[at] = self._element(name)
        parent.insertBefore(known[at], None if following is None else known[following])
        return known[at]

    def _forget_size(self, row: Element) -> None:
        """Both are only hints."""
        if row.hasAttribute("spans"):
            row.removeAttribute("spans")
        top = self.xml.documentElement
        assert top
        for size in list(_children(top, "dimension")):
            top.removeChild(size)

    def _unshare(self, formula: Element) -> None:
        """A formula that was filled down is written only in its first cell, which is to lose it."""
        if formula.getAttribute("t") != "shared" or not formula.firstChild:
            return
        group = formula.getAttribute("si")
        first = Translator(f"={formula.firstChild.nodeValue}", _address_of(formula))
        for other in self._data.getElementsByTagNameNS("*", "f"):
            if other is not formula and other.getAttribute("si") == group:
                text = first.translate_formula(_address_of(other)).removeprefix("=")
                other.removeAttribute("t")
                other.removeAttribute("si")
                other.appendChild(self.xml.createTextNode(text))


def _address_of(formula: Element) -> str:
    assert isinstance(formula.parentNode, Element)
    return formula.parentNode.getAttribute("r")
