"""A library that some machines can't have. Only the feature that needs it is lost there."""

from types import ModuleType

from autotune.core.errors import InputError


def typst() -> ModuleType:
    try:
        import typst
    except ImportError:
        problem = "PDF and PNG files are made by the typst library, which is missing here."
        fix = (
            "`autotune draw GAME --out board.svg` needs none, and a browser can print that.\n"
            "There is no typst for Windows on ARM. There, install the Python for x64 (64-bit), "
            "and autotune in it. Elsewhere, run: pip install typst"
        )
        raise InputError("", "", problem, fix) from None
    return typst
