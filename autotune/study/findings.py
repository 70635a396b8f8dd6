"""What a study shows beyond its figures, in sentences."""

from autotune.core.words import counted
from autotune.metrics.goals import goals_of, pushed
from autotune.metrics.sampled import UNSEEN_JACKPOTS
from autotune.study import selection
from autotune.study.advice import Advice
from autotune.study.folder import Study
from autotune.study.trial import Trial
from autotune.study.wording import Wording

_SAME_SCORE = 1e-12


def findings(study: Study, wording: Wording | None = None) -> list[str]:
    """`wording` names the goals and their figures. By default, as the command line does."""
    wording = wording or Wording()
    best = selection.best(study.trials, study.objective)
    evidence = _evidence(study, best, wording) if best else []
    advice = Advice(study, wording).sentences() if best and not best.met else []
    return [*evidence, *_claims(study, best), *advice, *_refusals(study, best), *_doubts(study)]


def _evidence(study: Study, best: Trial, wording: Wording) -> list[str]:
    names = {goal.name: wording.name(goal) for goal in goals_of(study.objective)}
    unknown = [f"{names.get(name, name)} {why}" for name, why in best.unknown.items()]
    if best.strength:
        fresh = " on fresh seeds" if best.confirmation else ""
        source = (
            f"These figures are sampled, from {best.games:,} games{fresh}. They were played by "
            f"strong play that learned this very {study.noun} afresh."
        )
        return [*best.strength, source, *unknown]
    if best.confirmation and best.games:
        caution = [UNSEEN_JACKPOTS] if "model" in study.goal else []
        return [f"These figures come from {best.games:,} games on fresh seeds.", *unknown, *caution]
    if best.games:
        return [f"These figures come from {best.games:,} games, and are not confirmed.", *unknown]
    return unknown


def _refusals(study: Study, best: Trial | None) -> list[str]:
    noun = study.noun
    has_scored = study.trials or study.info.get("stopped_learning")
    if not has_scored and (why := study.info.get("refused_because")):
        return [f"Every {noun} that was tried was refused. In the first, {why}"]
    if best and not best.met and (count := study.info.get("refused_as_too_large")):
        return [
            f"The search left out {counted(count, noun)} as too large for best play, "
            "and one of those may meet the goals."
        ]
    return []


def _doubts(study: Study) -> list[str]:
    lines = []
    if undecided := study.info.get("undecided"):
        lines.append(
            f"{counted(undecided, study.noun)} could not be judged, so nothing is proven. "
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
    noun = study.noun
    if best is None and study.info.get("stopped_learning"):
        return [
            f"No {noun} has figures yet: the search stopped before strong play had learned one "
            "afresh. Give it more `seconds`, or write a lower `effort` in the game's [play]."
        ]
    if best is None:
        is_explained = study.trials or "refused_because" in study.info
        return [] if is_explained else [f"No legal {noun} was scored in the time."]
    # A proof that doesn't say what it covers is from a release that also counted unknown figures.
    proof = study.info if "covers" in study.info else {}
    tried = proof.get("searched_in_full")
    changes = proof.get("changes_tried_in_full", -1)
    covers = f"\nThat covers: {proof.get('covers')}."
    gaps = proof.get("has_gaps")
    if best.met and "repair" in study.goal:
        if not best.words:
            return ["The game meets the goals as it is."]
        size = counted(len(best.words), "change")
        if changes >= len(best.words) - 1:
            fewest = f"{size}: the fewest. Every smaller edit was tried."
            return [fewest + covers if best.words[1:] else fewest]
        return [f"{size}. Fewer might do: not every smaller edit was tried."]
    if best.met:
        if not tried or abs(best.score - proof["best_score"]) > _SAME_SCORE:
            return []
        which = f"{noun} in these steps" if gaps else f"possible {noun}"
        proven = (
            f", so none{' of them' if gaps else ''} is better" if pushed(study.objective) else ""
        )
        return [f"Every {which} was scored ({tried:,}){proven}.{covers}"]
    lines = [f"No {noun} was found that meets every goal. One may still exist."]
    none_met = proof.get("best_score", 0) > 0
    if tried and none_met and gaps:
        lines.append(f"It would lie between the steps: all {tried:,} in them were scored.{covers}")
    elif tried and none_met:
        scored = f"every possible one was scored ({tried:,})"
        lines = [f"No {noun} exists that meets every goal: {scored}.{covers}"]
    elif best.strength:
        lines.append("A goal is met only if all of its interval fits.")
    elif best.games:
        lines.append("A goal is met only if all of its interval fits. More time narrows that.")
    elif best.intervals:
        lines.append("A goal is met only if all of its interval fits. That was not shown.")
    elif changes > 0 and none_met:
        within = counted(changes, "change")
        lines.append(f"None exists within {within}: all of those were tried.{covers}")
    return lines


def advised(study: Study) -> list[Trial]:
    """Where no trial is met, the ones that the advice names."""
    if any(trial.met for trial in study.trials):
        return []
    return Advice(study, Wording()).trials()
