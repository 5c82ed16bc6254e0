"""The thesauri that users have loaded. Each name ends in a digest of the file's content."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from nanameyomi.errors import UserError
from nanameyomi.ingest.files import read_file
from nanameyomi.segments.errors import as_user_errors
from nanameyomi.storage import segmentation_database
from segmentation import Model, Thesaurus, read_thesaurus
from segmentation.thesaurus import BUILT_IN

_DIGEST_LENGTH = 8  # hexadecimal digits; it is part of the names that model files hold

_read = as_user_errors()(read_thesaurus)


def names() -> list[str]:
    return segmentation_database.document_names("thesauri")


def load(file_name: str, path: Path) -> Thesaurus:
    """Read a thesaurus and keep a copy, so that the models trained with it find it again."""
    document = read_file(file_name, path)
    digest = hashlib.sha256(document.encode()).hexdigest()[:_DIGEST_LENGTH]
    name = f"{file_name.removesuffix('.gz')} {digest}"
    thesaurus = replace(_read(file_name, document), name=name)
    segmentation_database.add_document("thesauri", name, document)
    return thesaurus


def get(name: str) -> Thesaurus:
    """Find a thesaurus by the digest in its name. The empty name is the built-in one.

    The rest of the name is ignored, as the file may have had another name on another computer.
    """
    if not name:
        return BUILT_IN
    digest = name[-_DIGEST_LENGTH:]
    stored_name = next((known for known in names() if known[-_DIGEST_LENGTH:] == digest), None)
    if stored_name is None:
        raise UserError("thesaurus_missing", name=name)
    return _stored(stored_name)


def for_model(model: Model, chosen: Thesaurus) -> Thesaurus:
    """Give the thesaurus that the model was trained with, or else the chosen one."""
    return get(model.thesaurus) if model.thesaurus else chosen


@lru_cache(4)
def _stored(name: str) -> Thesaurus:
    return _read(name, segmentation_database.read_document("thesauri", name) or "")
