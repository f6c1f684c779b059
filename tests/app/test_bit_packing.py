"""Two-valued pictures travel as bits. The decoder under test is the stage's own, run by Node."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import orjson
import pytest

from basins.frames import Frames
from basins.stage.encoding import encode

DECODER = Path(__file__).parents[2] / "basins" / "stage" / "web" / "decode.js"
SCRIPT = """
const { atFrame, decode } = await import("data:text/javascript," + encodeURIComponent(process.argv[1]));
const sent = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
console.log(JSON.stringify(atFrame(decode(sent), 2), plain));
"""


def picture(shape, values):
    return np.random.default_rng(0).choice(np.array(values, dtype=np.uint8), shape)


def test_two_values_take_an_eighth_of_the_room():
    two, three = (len(encode(picture((256, 256), values))) for values in ([0, 255], [0, 9, 255]))
    assert two < three / 7.9


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node to run the stage's decoder")
@pytest.mark.parametrize("values", [[0, 255], [3, 200], [7], [0, 9, 255]])
@pytest.mark.parametrize("shape", [(1025,), (5, 211), (5, 1, 33, 31)])
def test_the_stage_gets_back_what_was_sent(shape, values):
    sent = picture(shape, values)
    command = ["node", "--input-type=module", "-e", SCRIPT, DECODER.read_text()]
    payload = encode({"whole": sent, "frame": Frames(sent), "mask": sent > 5})
    received = orjson.loads(subprocess.check_output(command, input=payload))
    assert received == {
        "whole": sent.tolist(),
        "frame": sent[2].tolist(),
        "mask": (sent > 5).tolist(),
    }
