import io

import numpy as np
import pytest
from PIL import Image

from basins.own_data.pictures import read_picture
from basins.own_data.table import DataFileError
from engine.scaling import two_tone

INK = np.zeros((64, 64), dtype=bool)
INK[:16, :48] = True
GREY = np.where(INK, 0, 255).astype(np.uint8)


def saved(image, form="PNG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def from_a_phone():
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    return saved(Image.fromarray(np.rot90(GREY)), "JPEG", exif=exif)


def on_clear_ground(shade):
    return saved(Image.fromarray(np.dstack([np.full_like(GREY, shade)] * 3 + [255 - GREY])))


@pytest.mark.parametrize(
    "content",
    [
        saved(Image.fromarray(GREY)),
        saved(Image.fromarray(GREY).convert("P"), transparency=255),
        saved(Image.fromarray(GREY).convert("CMYK"), "JPEG"),
        saved(Image.fromarray(GREY.astype(np.uint16) * 200 + 9000)),
        from_a_phone(),
        on_clear_ground(0),
    ],
    ids=["grey", "palette", "CMYK", "16 bits", "rotated", "transparent"],
)
def test_a_picture_is_read_as_it_looks(content):
    np.testing.assert_array_equal(
        two_tone(read_picture(content, "p").darkness(8, 8)) > 0, INK[::8, ::8]
    )


def test_a_white_drawing_on_a_clear_ground_does_not_vanish():
    np.testing.assert_array_equal(
        read_picture(on_clear_ground(255), "p").darkness(8, 8) < 0.5, INK[::8, ::8]
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"words", "not a PNG"),
        (from_a_phone()[:200], "damaged"),
        (saved(Image.new("1", (9000, 9000))), "megapixels"),
    ],
    ids=["text", "cut short", "huge"],
)
def test_bad_pictures_are_refused(content, cause):
    with pytest.raises(DataFileError, match=cause):
        read_picture(content, "p")
