"""What a playtest sheet says of a game, for a program to read."""

from autotune.core.files import Document
from autotune.playtests import wording
from autotune.playtests.figures import SheetFigure
from autotune.playtests.players import Account, PlayerRanking
from autotune.playtests.review import Review
from autotune.playtests.verdict import SheetVerdict
from autotune.report.playtests.findings import in_short, notes_of


def _figure(figure: SheetFigure) -> Document:
    figure = wording.as_shown(figure)
    return {
        "name": wording.title(figure.topic),
        "column": figure.topic.column,
        "sheet": figure.seen,
        "game": figure.expected,
        "luck": [figure.low, figure.high],
        "differs": figure.differs,
    }


def _fitted(account: Account) -> Document:
    values = account.fitted
    return {path: {"value": one.value, "interval": one.interval} for path, one in values.items()}


def _verdict(verdict: SheetVerdict) -> Document:
    """JSON has no minus infinity, so a sheet that can't be has no log-likelihood."""
    likelihood = verdict.likelihood
    return {
        "agrees": verdict.agrees,
        "log_likelihood": None if likelihood.impossible else likelihood.log_likelihood,
        "sampled": not likelihood.is_exact,
        "figures": [_figure(figure) for figure in verdict.figures],
        "impossible_rows": [one.row for one in verdict.against_the_rules],
        "rows_not_of_these_players": [one.row for one in verdict.against_the_players],
        "unlikely_rows": [one.row for one in verdict.unmatched],
        "could_hide": [
            {
                "name": wording.title(doubt.figure.topic),
                "difference": doubt.figure.could_hide,
                "more_games": doubt.more_games,
                "would_narrow_it_to": doubt.noticed,
            }
            for doubt in verdict.doubts
        ],
    }


def _player(ranking: PlayerRanking, account: Account) -> Document:
    return {
        "name": account.title,
        "score": account.score,
        "agrees": account.verdict.explains_the_rest,
        "ruled_out": not ranking.stands(account),
        "sampled": not account.verdict.likelihood.is_exact,
        "values": {path: one.value for path, one in account.fitted.items()},
    }


def review_as_json(review: Review) -> Document:
    pace = review.pace
    ranking = review.ranking
    return _verdict(review.verdict) | {
        "verdict": " ".join(in_short(review)),
        "games": review.verdict.games,
        "rows_left_out": [one.row for one in review.left_out],
        "fitted": _fitted(review.own),
        "after_fit": _verdict(review.own.verdict) if review.own.fit else None,
        "players": [_player(ranking, one) for one in ranking.accounts] if ranking else [],
        "seconds_per_move": {"value": pace.seconds, "interval": pace.interval} if pace else None,
        "notes": [
            *notes_of(review),
            *(review.own.fit.notes if review.own.fit else ()),
            *(ranking.notes if ranking else ()),
        ],
    }
