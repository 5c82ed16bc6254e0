import numpy as np
import pytest
from colorspacious import cspace_convert
from scipy.spatial.distance import pdist

from nanameyomi.figures.colours import GREY, PALETTE

# In CAM02-UCS, where about 1 is just noticeable and black is 100 from white.
LEAST_DISTANCE = 10


@pytest.mark.parametrize("severity", [0, 100])
@pytest.mark.parametrize("kind", ["protanomaly", "deuteranomaly", "tritanomaly"])
def test_colour_blind_readers_can_tell_any_two_branches_apart(kind, severity):
    colours = np.array([[*bytes.fromhex(colour[1:])] for colour in (*PALETTE, GREY)]) / 255
    eye = {"name": "sRGB1+CVD", "cvd_type": kind, "severity": severity}
    seen = np.clip(cspace_convert(colours, eye, "sRGB1"), 0, 1)
    assert pdist(cspace_convert(seen, "sRGB1", "CAM02-UCS")).min() >= LEAST_DISTANCE
