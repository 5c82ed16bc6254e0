"""Records what became of each row and file of an import."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from nanameyomi.errors import UserError
from nanameyomi.messages import Message

MAX_NOTES_OF_A_KIND = 20


def _all_read() -> float:
    return 1


@dataclass(repr=False)
class Receipt:
    """The account of an import: what was added, what was already there and what was skipped."""

    n_added: int = 0
    n_known: int = 0  # already stored
    skipped_rows: list[Message] = field(default_factory=list)  # every one, with place and reason
    skipped_files: list[Message] = field(default_factory=list)  # skipped sheets are here too
    notes: list[Message] = field(default_factory=list)  # remarks on rows that were taken in
    outcome: list[Message] = field(default_factory=list)  # what the import did to the tree
    n_parsed: int = 0  # rows that the readers have parsed, which may be ahead of those stored
    share_read: Callable[[], float] = _all_read  # how much of the files' bytes has been read
    _n_notes: Counter[str] = field(default_factory=Counter)

    def __repr__(self) -> str:
        return "\n".join(message.text() for message in self.messages())

    @property
    def n_skipped(self) -> int:
        return len(self.skipped_rows)

    def expected_rows(self) -> float:
        """Estimate the number of rows in all the files from those that have been read."""
        return max(self.n_parsed, 1) / max(self.share_read(), 1e-6)

    def note(self, key: str, **details: Any) -> None:
        self._n_notes[key] += 1
        if self._n_notes[key] <= MAX_NOTES_OF_A_KIND:
            self.notes.append(Message(key, details))

    def skip(self, key: str, **details: Any) -> None:
        self.skipped_rows.append(Message(key, details))

    def skip_file(self, key: str, **details: Any) -> None:
        self.skipped_files.append(Message(key, details))

    def take_remarks(self, other: "Receipt") -> None:
        """Add what another process has noted and skipped, as if it had been told here."""
        self.skipped_rows += other.skipped_rows
        self.skipped_files += other.skipped_files
        for note in other.notes:
            self.note(note.key, **note.details)
        self._n_notes += other._n_notes - Counter(note.key for note in other.notes)

    def why_empty(self) -> UserError:
        """Give the error for an import that read nothing: the first thing skipped is the cause."""
        cause, *_ = self.skipped_rows or self.skipped_files or [Message("no_articles")]
        return UserError(cause.key, **cause.details)

    def remarks(self) -> list[Message]:
        """List the messages about single rows and files, without the totals and the outcome."""
        n_unlisted = self._n_notes.total() - len(self.notes)
        more = [Message("more_notes", {"n_notes": n_unlisted})] * bool(n_unlisted)
        n_files = len(self.skipped_files)
        files = [Message("files_skipped", {"n_files": n_files})] * bool(n_files)
        return [*files, *self.skipped_files, *self.notes, *more, *self.skipped_rows]

    def messages(self) -> list[Message]:
        counts = {"n_added": self.n_added, "n_known": self.n_known, "n_skipped": self.n_skipped}
        totals = Message("receipt", {"n_rows": sum(counts.values()), **counts})
        return [totals, *self.outcome, *self.remarks()]
