"""Opens a corpus for a command."""

from nanameyomi.cli.output import tell
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.mending import open_mended
from nanameyomi.messages import Message


def open_corpus(name: str) -> Corpus:
    return open_mended(name, lambda: tell(Message("mending", {"name": name}).text()))
