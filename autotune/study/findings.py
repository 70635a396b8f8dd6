"""What a study shows beyond its figures, in sentences."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from autotune.core.words import counted, listed
from autotune.metrics.goals import Goal, goals_of, pushed
from autotune.study import selection
from autotune.study.folder import Study
from autotune.study.trial import Trial

_SAME_SCORE = 1e-12


def findings(study: Study) -> list[str]:
    best = selection.best(study.trials, study.objective)
    return [*(_evidence(best) if best else []), *_claims(study, best), *_doubts(study)]


def _evidence(best: Trial) -> list[str]:
    if best.confirmation:
        return [f"These figures come from {best.games:,} games on fresh seeds."]
    if best.games:
        return [f"These figures come from {best.games:,} games, and are not confirmed."]
    return [f"{name} {why}" for name, why in best.unknown.items()]


def _doubts(study: Study) -> list[str]:
    lines = []
    if undecided := study.info.get("undecided"):
        lines.append(
            f"{counted(undecided, 'board')} could not be judged, so nothing is proven. "
            f"Of the first, {study.info['undecided_because']}"
        )
    if failed := [trial for trial in study.trials if trial.failure]:
        lines.append(
            f"The model failed in {counted(len(failed), 'trial')}; failures/ has the tracebacks. "
            f"The first ends: {failed[0].failure.splitlines()[-1]}"
        )
    return lines


def _claims(study: Study, best: Trial | None) -> list[str]:
    """The only place that says "none exists", "the fewest" or "none is better"."""
    if best is None:
        return [] if study.trials else ["No legal board was scored in the time."]
    # A proof that doesn't say what it covers is from a release that also counted unknown figures.
    proof = study.info if "covers" in study.info else {}
    tried, changes = proof.get("searched_in_full"), proof.get("changes_tried_in_full", -1)
    covers, gaps = f"\nThat covers: {proof.get('covers')}.", proof.get("has_gaps")
    if best.met and "repair" in study.goal:
        if not best.words:
            return ["The game meets the goals as it is."]
        size = counted(len(best.words), "change")
        if changes >= len(best.words) - 1:
            return [
                f"{size}: the fewest. Every smaller edit was tried." + covers * bool(best.words[1:])
            ]
        return [f"{size}. Fewer might do: not every smaller edit was tried."]
    if best.met:
        if not tried or abs(best.score - proof["best_score"]) > _SAME_SCORE:
            return []
        boards = "board in these steps" if gaps else "possible board"
        proven = (
            f", so none{' of them' if gaps else ''} is better" if pushed(study.objective) else ""
        )
        return [f"Every {boards} was scored ({tried:,}){proven}.{covers}"]
    lines = ["No board was found that meets every goal. One may still exist."]
    none_met = proof.get("best_score", 0) > 0
    if tried and none_met and gaps:
        lines.append(f"It would lie between the steps: all {tried:,} in them were scored.{covers}")
    elif tried and none_met:
        scored = f"every possible one was scored ({tried:,})"
        lines = [f"No board exists that meets every goal: {scored}.{covers}"]
    elif best.games:
        lines.append("A goal is met only if all of its interval fits. More time narrows that.")
    elif best.intervals:
        lines.append("A goal is met only if all of its interval fits. That was not shown.")
    elif changes > 0 and none_met:
        within = counted(changes, "change")
        lines.append(f"None exists within {within}: all of those were tried.{covers}")
    return lines + _loosenings(study)


def advised(study: Study) -> list[Trial]:
    """Where no trial is met, the ones that the advice names.

    For each goal, that is the nearest that misses no other; or else the one that misses the fewest.
    """
    trials = [trial for trial in study.trials if not trial.failure]
    if any(trial.met for trial in trials):
        return []
    near = selection.near_misses(trials, lambda trial: trial.verdict(study.objective))
    if near:
        return [near[goal.name] for goal in goals_of(study.objective) if goal.name in near]
    missing = [trial for trial in trials if _missed(study, trial)]
    return sorted(missing, key=lambda trial: (len(_missed(study, trial)), trial.score))[:1]


def _missed(study: Study, trial: Trial) -> list[Goal]:
    results = trial.verdict(study.objective).goals
    return [g for g, r in zip(goals_of(study.objective), results, strict=True) if not r.holds]


def _loosening(goal: Goal, trial: Trial) -> str:
    if (value := trial.metrics[goal.name]) is None:
        return f"drop {goal.name}, which has no value there"
    value = max(trial.intervals.get(goal.name) or [value], key=lambda end: abs(goal.gap(end)))
    above = goal.gap(value) > 0
    # Rounded outward, so that the bound as printed lets that board through.
    rounding = Context(prec=6, rounding=ROUND_CEILING if above else ROUND_FLOOR)
    bound = f"{rounding.create_decimal(repr(value)).normalize():f}"
    return f"let {goal.name} go {'up' if above else 'down'} to {bound} (wanted: {goal.wanted})"


def advice(study: Study, trial: Trial) -> str:
    steps = listed([_loosening(goal, trial) for goal in _missed(study, trial)], most=100)
    sure = "may meet" if trial.games else "meets"  # it would have to be confirmed
    return (
        f"{steps[0].upper()}{steps[1:]}, and the board of trial {trial.number} {sure} every goal."
    )


def _loosenings(study: Study) -> list[str]:
    trials = advised(study)
    lines = [advice(study, trial) for trial in trials]
    if trials[1:]:
        names = listed(_missed(study, trial)[0].name for trial in trials)
        return [f"{names} conflict. Loosening any one of them is enough:", *lines]
    return lines
