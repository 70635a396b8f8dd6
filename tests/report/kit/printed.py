"""A small card game, and reading the cards off its kit."""

import io
from collections import Counter, defaultdict
from pathlib import Path

from PIL import Image
from pypdf import PdfReader

from tests.helpers import write

HERBS = """name = "The herbalist"
tables.herbs = "herbs.csv"
piles.meadow = { of = "herbs", start = "count" }
rules.turn = '''
tally("healing", draw(meadow).power)
end()
'''
"""
MM = 25.4 / 72  # of a point
POKER_CARD = (63, 88)  # mm


def herbs(sheet, text=HERBS, folder="."):
    Path(folder).mkdir(exist_ok=True)
    write(f"{folder}/herbs.csv", sheet)
    return write(f"{folder}/herbs.toml", text)


def painted(name, colour, size=(60, 60), **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, colour).save(name, **options)


def words_of(page):
    return " ".join(page.extract_text().split())


def places_on(page):
    """The words in each place of a grid of 3 by 3 cards in the page's middle, by row and column."""
    width, height = (float(side) * MM for side in page.mediabox[2:])
    places = defaultdict(list)

    def note(text, matrix, own, font, size):
        x = (matrix[4] + own[4] * matrix[0]) * MM
        y = height - (matrix[5] + own[5] * matrix[3]) * MM
        row = (y - height / 2) / POKER_CARD[1] + 1.5
        column = (x - width / 2) / POKER_CARD[0] + 1.5
        if text.strip() and 0 < row < 3 and 0 < column < 3:
            places[int(row), int(column)] += text.split()

    page.extract_text(visitor_text=note)
    return {place: " ".join(words) for place, words in places.items()}


class Kit:
    def __init__(self, pdf):
        self.pages = PdfReader(io.BytesIO(pdf)).pages
        self.fronts = [at for at, page in enumerate(self.pages) if "Cards, sheet" in words_of(page)]

    @property
    def cards(self):
        """The copies of each, by all its words."""
        return Counter(card for at in self.fronts for card in places_on(self.pages[at]).values())

    @property
    def copies(self):
        """By each card's first word."""
        return Counter(card.split()[0] for card in self.cards.elements())

    @property
    def pictures(self):
        return [one.image.convert("RGB") for at in self.fronts for one in self.pages[at].images]


def printed(cli, path, *flags):
    """The kit, and what the terminal says."""
    ran = cli("print", path, "--out", "kit.pdf", *flags)
    assert ran.status == 0, ran.err
    return Kit(Path("kit.pdf").read_bytes()), " ".join(ran.err.split())


def colour_at(picture, across=0.5, down=0.5):
    """The nearest of the eight purest colours."""
    pixel = picture.getpixel((int(picture.width * across), int(picture.height * down)))
    names = ("black", "blue", "lime", "cyan", "red", "magenta", "yellow", "white")
    return names[sum(bit for bit, level in zip((4, 2, 1), pixel, strict=True) if level > 127)]
