"""The thesauri that users have loaded. A name ends in a digest, so it means one content."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from nanameyomi.errors import UserError
from nanameyomi.ingest.files import read_file
from nanameyomi.segments.failures import explained
from nanameyomi.storage import segmentation_database
from segmentation import Model, Thesaurus, read_thesaurus
from segmentation.thesaurus import BUILT_IN

_read = explained()(read_thesaurus)


def names() -> list[str]:
    with segmentation_database.connect() as stored:
        return [name for (name,) in stored.execute("SELECT name FROM thesauri ORDER BY rowid")]


def load(file_name: str, path: Path) -> Thesaurus:
    """Keeps a copy, so that the models trained with it find it again."""
    document = read_file(file_name, path)
    digest = hashlib.sha256(document.encode()).hexdigest()[:8]
    name = f"{file_name.removesuffix('.gz')} {digest}"
    thesaurus = replace(_read(file_name, document), name=name)
    with segmentation_database.connect() as stored:
        stored.execute("INSERT OR IGNORE INTO thesauri VALUES (?, ?)", (name, document))
    return thesaurus


def from_option(path: Path | None) -> Thesaurus:
    return load(path.name, path) if path else BUILT_IN


def get(name: str) -> Thesaurus:
    """By the digest alone, as the file may have had another name on another computer."""
    if not name:
        return BUILT_IN
    own_name = next((own for own in names() if own[-8:] == name[-8:]), None)
    if own_name is None:
        raise UserError("thesaurus_missing", name=name)
    return _stored(own_name)


def for_model(model: Model, chosen: Thesaurus) -> Thesaurus:
    """A model that was trained with a thesaurus keeps using that one."""
    return get(model.thesaurus) if model.thesaurus else chosen


@lru_cache(4)
def _stored(name: str) -> Thesaurus:
    with segmentation_database.connect() as stored:
        (document,) = stored.execute(
            "SELECT document FROM thesauri WHERE name = ?", (name,)
        ).fetchone()
    return _read(name, document)
