"""The fix for a name that is no metric. It never leads to one that counts something else."""

from collections.abc import Sequence

from autotune.core.errors import nearest

_ONE_SLIP = 0.75  # the likeness of two words that differ by one letter in four


def fix_for(name: str, metrics: Sequence[str]) -> str:
    """Only a misspelt word is put right. `moves` and `turns`, or `min` and `max`, are not alike."""
    words = {word for metric in metrics for word in metric.casefold().split("_")}
    typed = name.casefold().replace("-", " ").replace("_", " ").split()
    meant = [nearest(word, sorted(words), _ONE_SLIP) or word for word in typed]
    for metric in metrics:
        own = metric.casefold().split("_")
        if sorted(own) == sorted(meant) or "".join(own) == "".join(typed):
            return f"Did you mean `{metric}`?"
    related = [metric for metric in metrics if set(metric.casefold().split("_")) & set(meant[:1])]
    if related:
        return (
            f"Those with `{meant[0]}` are: {', '.join(related)}. The manual says what each counts."
        )
    return f"Use one of: {', '.join(metrics)}."
