"""Models by name, and models as files."""

import sqlite3
import unicodedata
from functools import lru_cache
from pathlib import Path

from nanameyomi.errors import UserError
from nanameyomi.ingest.files import read_file
from nanameyomi.paths import replacing
from nanameyomi.segments.failures import explained
from nanameyomi.storage import segmentation_database
from nanameyomi.storage.catalog import clean_name, unused_name
from segmentation import Model, default_model, read_model, write_model
from segmentation.model_file import FORMAT
from segmentation.presets import HAND_MODEL

DEFAULT = "default"
BUILT_IN = (DEFAULT, "hand")

_read = explained()(lru_cache(16)(read_model))


def names() -> list[str]:
    """The built-in models, then the saved ones from the oldest on."""
    with segmentation_database.connect() as stored:
        return [
            *BUILT_IN,
            *(name for (name,) in stored.execute("SELECT name FROM models ORDER BY rowid")),
        ]


def get(name: str) -> Model:
    if name in BUILT_IN:
        return default_model() if name == DEFAULT else HAND_MODEL
    with segmentation_database.connect() as stored:
        row = stored.execute(
            "SELECT document FROM models WHERE name = ?", (unicodedata.normalize("NFC", name),)
        ).fetchone()
    if row is None:
        raise UserError("no_such_model", name=name)
    return _read(name, row[0])


def get_or_read(name_or_path: str) -> Model:
    """A file of that name comes before a saved model, and after the built-in ones."""
    path = Path(name_or_path)
    is_file = name_or_path not in BUILT_IN and path.is_file()
    return read(path.name, path) if is_file else get(name_or_path)


def read(name: str, path: Path) -> Model:
    return _read(name, read_file(name, path))


def save(name: str, model: Model) -> str:
    """Never over another model. Returns the name as it is stored."""
    name = clean_name(name)
    try:
        with segmentation_database.connect() as stored:
            if name not in BUILT_IN:
                stored.execute("INSERT INTO models VALUES (?, ?)", (name, write_model(model)))
                return name
    except sqlite3.IntegrityError:
        pass
    raise UserError("model_name_taken", name=name)


def n_own_texts(model: Model) -> int:
    """Those that it was trained on, without the default's if it was adapted from that."""
    inherited = default_model().trained_on if model.method == "adapted" else frozenset()
    return len(model.trained_on - inherited)


def free_name(wanted: str) -> str:
    return unused_name(wanted, names())


def delete(name: str) -> None:
    if name in BUILT_IN:
        raise UserError("built_in_model", name=name)
    with segmentation_database.connect() as stored:
        if not stored.execute("DELETE FROM models WHERE name = ?", (clean_name(name),)).rowcount:
            raise UserError("no_such_model", name=name)


def check_destination(path: Path) -> None:
    """A slip of the hand must not put a model over the labelled texts."""
    if not path.parent.is_dir() or path.is_dir():
        raise UserError("bad_destination", file=str(path))
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if FORMAT.encode() not in file.read(1000):
                raise UserError("not_overwritten", file=str(path))


def write(path: Path, model: Model) -> None:
    """Whole or not at all."""
    check_destination(path)
    with replacing(path) as file:
        file.write(write_model(model).encode())
