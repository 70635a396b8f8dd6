"""What a re-tune has changed, in words, since a number may be out of sight."""

from autotune.core.words import counted, listed
from autotune.formats.changes import table_changes
from autotune.games.game import Game
from autotune.studio.edits.sliders import numbers_of, shares_of
from autotune.studio.pieces import pieces_of
from autotune.studio.words import label_of

_MOST_NAMED = 8  # changes to the tables, which a passing message has room for


def _shared_out(game: Game) -> dict[str, list[object]]:
    shares = shares_of(game).items()
    return {path: [one.given for one in share.knob.parameters] for path, share in shares}


def differences(before: Game, after: Game) -> str:
    old = pieces_of(before)
    new = pieces_of(after)
    pieces = max(sum(one not in old for one in new), sum(one not in new for one in old))
    changes = [counted(pieces, "piece")] if pieces else []
    numbers = numbers_of(before)
    for path, value in numbers_of(after).items():
        if numbers.get(path) != value:
            was = f" from {numbers[path]}" if path in numbers else ""
            changes.append(f"“{label_of(path)}”{was} to {value}")
    shares = _shared_out(before)
    changes += [f"“{label_of(p)}”" for p, own in _shared_out(after).items() if shares.get(p) != own]
    cells = table_changes(before.document, after.document)
    if len(cells) > _MOST_NAMED:
        changes.append(f"{len(cells)} rows, which Tables lists")
        cells = []
    others = [f"It changed {listed(changes)}"] if changes else []
    return "".join(f"{sentence}. " for sentence in ["Re-tuned", *cells, *others]).rstrip()
