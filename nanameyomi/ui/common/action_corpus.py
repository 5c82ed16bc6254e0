"""Finds the corpus that a browser's action is for."""

from nanameyomi import Corpus, Library
from nanameyomi.errors import UserError


def corpus_of_action(corpus_id: str, library: Library) -> Corpus:
    """Find the corpus that an action names, or refuse the action."""
    corpus = next((found for found in library.corpora() if found.id == corpus_id), None)
    if corpus is None:
        raise UserError("action_corpus_gone")
    return corpus
