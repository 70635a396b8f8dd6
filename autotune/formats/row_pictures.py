"""The column of a table that names each row's picture. Only printing opens those files."""

from autotune.rules.rows import RowTable

PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".svg")
# We can't read these, but a cell that names one still means a picture.
_OTHER_ENDINGS = (".heic", ".heif", ".avif", ".psd", ".ai", ".eps", ".xcf", ".kra")
_HEADINGS = ("picture", "image")  # whose cells may leave the ending out, as Windows does


def has_a_picture_ending(name: str) -> bool:
    return name.lower().endswith((*PICTURE_ENDINGS, *_OTHER_ENDINGS))


def picture_field(table: RowTable) -> str | None:
    """The column that is headed so. Or else the one that names the most pictures, if any does."""
    cells = {field: [row.fields[field] for row in table.rows] for field in table.fields}
    texts = {field: [c for c in cells[field] if c and isinstance(c, str)] for field in cells}
    if headed := [field for field in _HEADINGS if texts.get(field)]:
        return headed[0]
    named = {field: sum(map(has_a_picture_ending, texts[field])) for field in texts}
    return max(filter(named.get, named), key=named.__getitem__, default=None)
