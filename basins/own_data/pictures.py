"""Reading a PNG or JPEG as it looks on screen."""

import io
import warnings
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from basins.own_data.table import DataFileError, check_size
from engine.arrays import Array

MOST_PIXELS = 64_000_000
KEPT_SIDE = 512  # no lesson draws more cells than this


@dataclass(frozen=True, eq=False)
class Picture:
    name: str
    grey: Image.Image

    def darkness(self, rows: int, columns: int) -> Array:
        """From 0 (white) to 1 (black), whole and undistorted, padded in the shade of its edges."""
        pixels = np.asarray(self.grey)
        edge = int(np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])))
        scale = min(columns / self.grey.width, rows / self.grey.height)
        width, height = (max(1, round(side * scale)) for side in self.grey.size)
        canvas = Image.new("L", (columns, rows), edge)
        canvas.paste(
            self.grey.resize((width, height), Image.Resampling.BOX),
            ((columns - width) // 2, (rows - height) // 2),
        )
        return 1 - np.asarray(canvas) / 255


def read_picture(content: bytes, name: str) -> Picture:
    check_size(content)
    too_large = DataFileError(
        f"The picture is over the limit of {MOST_PIXELS // 10**6} megapixels."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG"))
        if image.width * image.height > MOST_PIXELS:
            raise too_large
        image.draft("L", (KEPT_SIDE, KEPT_SIDE))
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):  # 16 bits, which converting would clip
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = (image.convert("RGBA") if image.has_transparency_data else image).convert("LA")
        image.thumbnail((KEPT_SIDE, KEPT_SIDE))
    except Image.DecompressionBombError:
        raise too_large from None
    except DataFileError:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        raise DataFileError("This is not a PNG or JPEG picture, or it is damaged.") from error
    shade, opacity = np.moveaxis(np.asarray(image, dtype=np.float64), -1, 0) / 255
    # A white drawing on a clear ground would vanish on white paper.
    paper = 0.0 if (shade * opacity).sum() > 0.9 * opacity.sum() else 1.0
    return Picture(
        name,
        Image.fromarray(np.round(255 * (shade * opacity + paper * (1 - opacity))).astype(np.uint8)),
    )
