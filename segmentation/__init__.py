"""Analysed sentences to scored points, and the training and evaluation of their weights.

A *point* is the gap between two sentences: point `i` lies between sentences `i` and `i + 1`.
A *cue* has a value at every point, and a point's score is the sum of values times weights.
A *boundary* is a point at which a semantic paragraph ends.

Only what scoring needs is imported here. `training` and `experiments` load SciPy.
"""

from segmentation.analysis import AnalysedText
from segmentation.errors import SegmentationError
from segmentation.model import Model
from segmentation.model_file import default_model, read_model, write_model
from segmentation.paragraphs import ParagraphSpan, describe_paragraphs
from segmentation.thesaurus import Thesaurus, read_thesaurus

__all__ = [
    "AnalysedText",
    "Model",
    "ParagraphSpan",
    "SegmentationError",
    "Thesaurus",
    "default_model",
    "describe_paragraphs",
    "read_model",
    "read_thesaurus",
    "write_model",
]
