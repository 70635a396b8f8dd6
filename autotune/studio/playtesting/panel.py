"""What the page shows of playtests: the games that are kept, and the sheet on the plot."""

from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document
from autotune.formats.table_sheets.reading import SheetName
from autotune.games.game import Game
from autotune.studio.faults import fault
from autotune.studio.playtesting.kept import KeptGame
from autotune.studio.playtesting.opened import OpenedSheet
from autotune.studio.playtesting.plotting import plotted
from autotune.studio.playtesting.writing import sheet_of_games


def sheet_on_the_plot(
    game: Game, opened: OpenedSheet | None, played: list[KeptGame]
) -> Document | None:
    """The one that is open; or else the games that were played by hand."""
    if opened:
        shown = {"file": opened.name.file, "tab": opened.name.tab, "tabs": opened.tabs}
        return shown | _marks(opened, game)
    if not played:
        return None
    own = OpenedSheet(SheetName("played.csv"), sheet_of_games(game, played).encode())
    return {"file": "", "tab": "", "tabs": []} | _marks(own, game) | {"notes": []}


def _marks(opened: OpenedSheet, game: Game) -> Document:
    """A sheet stays open while it can't be read, as after an ending is renamed."""
    try:
        sheet = opened.read_for(game)
        return {"marks": plotted(sheet, game), "notes": sheet.notes}
    except InputError as error:
        return {"fault": fault(error), "notes": []}
    except NoValue as why:
        return {"fault": {"problem": f"The game's length {why}", "fix": ""}, "notes": []}
