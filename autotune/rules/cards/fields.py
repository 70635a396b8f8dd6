"""A row is its label. Its fields lie in a list for each column, where a search can change them."""

import ast
from collections.abc import Mapping, Sequence

from autotune.core.errors import suggest
from autotune.core.words import listed
from autotune.rules.formulas import Formulas
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import NO_SUCH_ROW, WHOLE
from autotune.rules.labels import label_in
from autotune.rules.rows import RowTable


class Fields:
    def __init__(self, turn: Formulas, tables: Mapping[str, RowTable]) -> None:
        self.turn = turn
        self.out = turn.out
        self.tables = tables
        self._rows = {name: self._list_rows(table) for name, table in tables.items()}
        self._columns: dict[str, int] = {}  # by field: of all the tables that have it, end to end
        self._indices: dict[tuple[tuple[str, int], ...], int] = {}

    def _list_rows(self, table: RowTable) -> int:
        labels = [self.turn.label(row.name) for row in table.rows]
        return self.out.constant(self.out.entries(labels))

    def rows(self, table: str) -> int:
        """The cell of the list of them."""
        return self._rows[table]

    def check_name(self, node: ast.expr, table: RowTable) -> None:
        """Of a row, if it is written out."""
        name = label_in(node)
        if name is not None and name not in table.index:
            self.out.fail(f'`{table.name}` has no row "{name}".', suggest(name, table.index))

    def index_in(self, table: RowTable, node: ast.expr, may_lack: bool = False) -> int:
        """The cell with the index of a row. If the table `may_lack` it, that is NO_SUCH_ROW."""
        self.check_name(node, table)
        if (name := label_in(node)) is not None:
            return self.out.number(table.index[name])
        return self.look_up(self.turn.value(node), table.index, may_lack)

    def look_up(self, row: int, index: Mapping[str, int], may_lack: bool = False) -> int:
        key = tuple(index.items())
        if key not in self._indices:
            by_label = [(index.get(label, NO_SUCH_ROW), WHOLE) for label in self.turn.labels.all]
            self._indices[key] = self.out.constant(self.out.entries(by_label))
        return self.out.compute(codes.ROW, row, self._indices[key], may_lack)

    def cell(self, table: RowTable, row: int, field: str) -> int:
        first, _ = self.out.cells[self._column(table, field)]
        return first + self._first_entry(table, field) + row

    def read(self, owner: ast.expr, field: str) -> int:
        """As in `card.cost`."""
        tables = self._tables_of(owner, field)
        if (name := _written_row(owner)) is not None:
            self.turn.value(owner)  # which checks its name
            return self.cell(tables[name], tables[name].index[name], field)
        for table in dict.fromkeys(tables.values()):
            column = self._column(table, field)
        index = {
            name: self._first_entry(table, field) + table.index[name]
            for name, table in tables.items()
        }
        return self.out.compute(codes.ITEM, column, self.look_up(self.turn.value(owner), index))

    def _tables_of(self, owner: ast.expr, field: str) -> dict[str, RowTable]:
        """By each row that the owner may be, and that has the field."""
        labels = self.turn.labels
        named = [self.tables[name] for name in labels.tables_of(owner)]
        tables = named or list(self.tables.values())
        found: dict[str, RowTable] = {}
        for name in labels.of(owner):
            owners = [one for one in named if name in one.index] or [
                one for one in self.tables.values() if name in one.index
            ]
            owners = [one for one in owners if field in one.fields]
            if owners[1:]:
                names = listed([f"`{one.name}`" for one in owners])
                problem = f'"{name}" is a row of {names}, which each have a `{field}`.'
                self.out.fail(problem, "Give those rows different names.")
            if owners:
                found[name] = owners[0]
        if not found:
            self._refuse(owner, field, tables)
        return found

    def _refuse(self, owner: ast.expr, field: str, tables: Sequence[RowTable]) -> None:
        self.turn.value(owner)  # its own fault comes first
        fields = [one for table in tables for one in table.fields]
        if field in fields:
            self.check_name(owner, next(table for table in tables if field in table.fields))
        if field == "do":
            self.out.fail("a row's `do` is no field.", "Write play(card).")
        names = listed(f"`{table.name}`" for table in tables)
        fix = suggest(field, fields) if fields else "Add it to the table."
        self.out.fail(f"there is no column `{field}` in {names}.", fix)

    def _having(self, field: str) -> list[RowTable]:
        return [table for table in self.tables.values() if field in table.fields]

    def _first_entry(self, table: RowTable, field: str) -> int:
        having = self._having(field)
        return sum(len(earlier.rows) for earlier in having[: having.index(table)])

    def _column(self, table: RowTable, field: str) -> int:
        """Only a column that the rules read is looked at, and has slots."""
        out = self.out
        if field in table.faults:
            raise table.faults[field]
        if field not in self._columns:
            length = sum(len(one.rows) for one in self._having(field))
            self._columns[field] = out.cell(out.entries([(0, codes.UNSET)] * length))
        first = out.cells[self._columns[field]][0] + self._first_entry(table, field)
        if out.cells[first][1] == codes.UNSET:
            for index, row in enumerate(table.rows):
                slot = ("tables", table.name, index, field)
                self.turn.define(slot, row.fields[field], first + index)
        return self._columns[field]


def _written_row(node: ast.expr) -> str | None:
    """Its name, in "Gold" or cards["Gold"]."""
    is_of_a_table = isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name)
    return label_in(node.slice if isinstance(node, ast.Subscript) and is_of_a_table else node)
