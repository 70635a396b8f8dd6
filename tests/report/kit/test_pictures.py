"""The pictures that a table names."""

from pathlib import Path

import pytest
from PIL import ExifTags, Image

from tests.helpers import write
from tests.report.kit.printed import HERBS, Kit, colour_at, herbs, painted, printed
from tests.studio.asking import HOME, asker, client, searched

pytestmark = pytest.mark.outside
GOAL = """game = "herbs.toml"
goals."total.healing" = { min = 3 }
vary."herbs.power" = [1, 3]
run.boards = 1
"""


def with_pictures(*names, heading="Picture", folder="."):
    rows = "".join(f"Herb {at},1,2,{name}\n" for at, name in enumerate(names))
    return herbs(f"name,count,power,{heading}\n{rows}", folder=folder)


def colours(kit):
    return sorted(map(colour_at, kit.pictures))


def in_the_studio(file):
    return Kit(client().get("/secret/kit.pdf", base_url=HOME, query_string={"file": file}).data)


def test_a_picture_is_found_as_its_designer_would_name_it(cli):
    painted("game/art/Sage.PNG", "red")
    painted("game/rue.jpg", "blue")
    painted("game/yew.webp", "lime")
    square = '<rect width="9" height="9" fill="yellow"/>'
    write(
        "game/bay.svg", f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{square}</svg>'
    )
    path = with_pictures(r"art\sage.png", "rue", " yew.webp ", "bay.svg", "", folder="game")
    kit, said = printed(cli, path)
    assert colours(kit) == ["blue", "lime", "red", "yellow"]
    assert said == "Wrote kit.pdf"


def test_any_column_may_name_them_and_they_may_lie_beside_the_sheet(cli):
    painted("data/sage.png", "red")
    with_pictures("sage.png", heading="Artwork", folder="data")
    kit, _ = printed(cli, write("g.toml", HERBS.replace("herbs.csv", "data/herbs.csv")))
    assert colours(kit) == ["red"]


def test_a_phones_photo_is_made_small_and_stands_upright(cli):
    photo = Image.new("RGB", (3000, 2000), "blue")
    photo.paste("red", (0, 0, 1500, 2000))
    notes = Image.Exif()
    notes[ExifTags.Base.Orientation] = 6  # its left is the top
    photo.save("sage.jpg", exif=notes)
    [picture] = printed(cli, with_pictures("sage.jpg"))[0].pictures
    assert picture.size == (533, 800)
    assert [colour_at(picture, down=down) for down in (0.2, 0.8)] == ["red", "blue"]


def test_clear_parts_are_white_and_a_scan_keeps_its_greys(cli):
    Image.new("RGBA", (9, 9), (0, 0, 0, 0)).save("clear.png")
    Image.new("I;16", (9, 9), 5000).save("scan.png")
    Image.new("CMYK", (9, 9), (255, 0, 0, 0)).save("press.jpg")
    kit, _ = printed(cli, with_pictures("clear.png", "scan.png", "press.jpg"))
    assert colours(kit) == ["black", "cyan", "white"]


def test_a_picture_that_fails_is_named_and_its_card_is_still_printed(cli):
    painted("foxglove.png", "red")
    Path("half.png").write_bytes(Path("foxglove.png").read_bytes()[:60])
    write("bad.svg", "<svg")
    write("phone.heic", "no picture")
    reasons = {
        "foxglov.png": "can't be found in this folder. Did you mean foxglove.png?",
        "half.png": "is damaged",
        "bad.svg": "can't be read as an SVG",
        "https://example.invalid/a.png": "is on the web",
    }
    kit, said = printed(cli, with_pictures(*reasons, "phone.heic"))
    assert (kit.copies, kit.pictures) == ({"Herb": 5}, [])
    notes = said.split("The picture of")
    for name, reason in (reasons | {"phone.heic": "Save it as a PNG or a JPEG"}).items():
        assert any(name in note and reason in note for note in notes), name


def test_a_tuned_game_has_the_tuned_numbers_and_the_same_pictures(cli):
    painted("game/sage.png", "red")
    with_pictures("sage.png", folder="game")
    assert cli("run", write("game/goal.toml", GOAL), "--out", "study").status == 0
    kit, _ = printed(cli, "study/best.toml")
    assert (list(kit.cards), colours(kit)) == (["Herb 0 3 Power"], ["red"])


def test_a_game_tuned_in_the_studio_keeps_its_pictures(cli):
    painted("game/sage.png", "red")
    with_pictures("sage.png", folder="game")
    searched(asker(write("game/goal.toml", GOAL)))
    assert colours(printed(cli, "studies/goal/best.toml")[0]) == ["red"]


def test_the_studio_prints_only_pictures_within_its_folder(monkeypatch):
    painted("private.png", "blue")
    painted("home/sage.png", "red")
    with_pictures("sage.png", "../private.png", folder="home")
    monkeypatch.chdir("home")
    kit = in_the_studio("herbs.toml")
    assert colours(kit) == ["red"]
    assert "outside the folder" in " ".join(kit.pages[0].extract_text().split())
