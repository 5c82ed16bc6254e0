"""Finds, saves and deletes segmentation models by name, and reads and writes their files."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from numbers import Real
from pathlib import Path

from nanameyomi.errors import UserError
from nanameyomi.ingest.files import read_file
from nanameyomi.paths import replacing
from nanameyomi.segments.errors import as_user_errors
from nanameyomi.storage import segmentation_database
from nanameyomi.storage.names import clean_name, unused_name
from segmentation import Model, default_model, read_model, write_model
from segmentation.cues.catalogue import family
from segmentation.model_file import FORMAT, MAX_WEIGHT
from segmentation.presets import HAND_MODEL

DEFAULT = "default"
BUILT_IN = (DEFAULT, "hand")
_HEADER_BYTES = 1000  # a model's file names its format within this many

_read = as_user_errors()(lru_cache(16)(read_model))


def names() -> list[str]:
    """List the built-in models, and then the saved ones from the oldest on."""
    return [*BUILT_IN, *segmentation_database.document_names("models")]


def get(name: str) -> Model:
    if name in BUILT_IN:
        return default_model() if name == DEFAULT else HAND_MODEL
    document = segmentation_database.read_document("models", unicodedata.normalize("NFC", name))
    if document is None:
        raise UserError("no_such_model", name=name)
    return _read(name, document)


def read(name: str, path: Path) -> Model:
    """Read a model's file. `name` is what an error calls the file."""
    return _read(name, read_file(name, path))


def save(name: str, model: Model) -> str:
    """Store a model, never over another one, and return its name as it is stored."""
    name = clean_name(name)
    if name in BUILT_IN or not segmentation_database.add_document(
        "models", name, write_model(model)
    ):
        raise UserError("model_name_taken", name=name)
    return name


def with_weights(model: Model, weights: Mapping[str, float | Iterable[float]]) -> Model:
    """Change some weights, refusing any that the model's file could not hold."""
    rows = {}
    for cue, given in weights.items():
        if family(cue) is None:
            raise UserError("no_such_cue", cue=cue)
        row = [*given] if isinstance(given, Iterable) else [given] * len(model.columns)
        are_numbers = all(
            isinstance(weight, Real) and abs(float(weight)) < MAX_WEIGHT for weight in row
        )
        if len(row) != len(model.columns) or not are_numbers:
            columns = ", ".join(model.columns)
            raise UserError("bad_weight", cue=cue, columns=columns, limit=MAX_WEIGHT)
        rows[cue] = tuple(map(float, row))
    return model.with_weights(rows)


def n_training_texts(model: Model) -> int:
    """Count a model's training texts, without the default's if it was adapted from that."""
    inherited = default_model().trained_on if model.method == "adapted" else frozenset()
    return len(model.trained_on - inherited)


def free_name(wanted: str) -> str:
    """Give this name, or add a number to it if a model has it already."""
    return unused_name(wanted, names())


def delete(name: str) -> None:
    if name in BUILT_IN:
        raise UserError("built_in_model", name=name)
    if not segmentation_database.delete_document("models", clean_name(name)):
        raise UserError("no_such_model", name=name)


def check_destination(path: Path) -> None:
    """Refuse a path that holds anything but a model, such as the labelled texts."""
    if not path.parent.is_dir() or path.is_dir():
        raise UserError("bad_destination", file=str(path))
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if FORMAT.encode() not in file.read(_HEADER_BYTES):
                raise UserError("not_overwritten", file=str(path))


def write(path: Path, model: Model) -> None:
    """Write a model's file, whole or not at all."""
    check_destination(path)
    with replacing(path) as file:
        file.write(write_model(model).encode())
