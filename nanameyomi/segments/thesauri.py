"""The thesauri that users have loaded. Each name ends in a digest of the file's content."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from nanameyomi.errors import UserError
from nanameyomi.ingest.files import read_file
from nanameyomi.segments import models
from nanameyomi.segments.errors import as_user_errors
from nanameyomi.storage import segmentation_database
from segmentation import Model, Thesaurus, read_thesaurus
from segmentation.thesaurus import BUILT_IN, check_is_thesaurus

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
    with as_user_errors():
        check_is_thesaurus(file_name, document, thesaurus)
    segmentation_database.add_document("thesauri", name, document)
    return thesaurus


def get(name: str, *, lemmas_only: bool = False) -> Thesaurus:
    """Find a thesaurus by the digest in its name. The empty name is the built-in one.

    The rest of the name is ignored, as the file may have had another name on another computer.
    """
    if not name:
        return BUILT_IN
    stored_name = next((known for known in names() if _are_same(known, name)), None)
    if stored_name is None:
        raise UserError("thesaurus_missing", name=name)
    return _stored(stored_name, lemmas_only)


def for_model(model: Model, chosen: Thesaurus) -> Thesaurus:
    """Give the thesaurus that the model was trained with, or else the chosen one."""
    if not model.thesaurus:
        return chosen
    return get(model.thesaurus, lemmas_only=model.matches_lemmas_only)


def delete(name: str) -> None:
    """Delete a thesaurus, unless a saved model could not be used without it."""
    if name not in (stored := names()):
        raise UserError("no_such_thesaurus", name=name)
    is_last_copy = sum(_are_same(name, other) for other in stored) == 1
    users = [model for model in models.names() if _are_same(models.get(model).thesaurus, name)]
    if users and is_last_copy:
        raise UserError("thesaurus_in_use", name=name, models=", ".join(users))
    segmentation_database.delete_document("thesauri", name)


def _are_same(name: str, other: str) -> bool:
    return name[-_DIGEST_LENGTH:] == other[-_DIGEST_LENGTH:]


@lru_cache(4)
def _stored(name: str, lemmas_only: bool) -> Thesaurus:
    thesaurus = _read(name, segmentation_database.read_document("thesauri", name) or "")
    return replace(thesaurus, is_free_spelling=False) if lemmas_only else thesaurus
