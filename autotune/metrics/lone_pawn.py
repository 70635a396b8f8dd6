"""Who plays for which figures, where strong play sits at a board's table."""

from autotune.answers.answers import Answers
from autotune.process.play import RANDOM


def note_on_the_lone_pawn(answers: Answers) -> str:
    """Empty unless the table and the lone pawn have different players."""
    strong = answers.strong
    if not strong or strong is answers.lone_strong:
        return ""
    style = strong.play.styles[0]
    if answers.lone_strong:
        plays = "has a strong player of its own"
    elif 0 in strong.seats:
        plays = "plays its best"
    else:
        plays = "chooses at random" if style == RANDOM else f"follows the style {style}"
    because = f", because {strong.why}" if strong.why else ""
    return (
        f"The table is played by strong play{because}. That gives the rounds, minutes, leads and "
        f"each seat's chance to win. The other figures are of one pawn alone, which {plays}."
    )
