"""Opens a corpus for a command."""

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build.repair import open_repaired
from nanameyomi.cli.output import tell
from nanameyomi.messages import Message


def open_corpus(name: str) -> Snapshot:
    return open_repaired(name, lambda: tell(Message("mending", {"name": name}).text()))
