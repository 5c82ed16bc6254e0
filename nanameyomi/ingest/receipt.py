"""What became of each row of an import."""

from dataclasses import dataclass, field
from typing import Any

from nanameyomi.messages import Message, Problem

MAX_NOTES = 200


@dataclass
class Receipt:
    n_added: int = 0
    n_known: int = 0  # the same in every field as an article that is already stored
    n_skipped: int = 0
    notes: list[Message] = field(default_factory=list)
    n_unlisted_notes: int = 0
    outcome: list[Message] = field(default_factory=list)  # for the tree that took the articles in

    def note(self, key: str, **details: Any) -> None:
        if len(self.notes) < MAX_NOTES:
            self.notes.append(Message(key, details))
        else:
            self.n_unlisted_notes += 1

    def skip(self, key: str, **details: Any) -> None:
        self.n_skipped += 1
        self.note(key, **details)

    def why_empty(self, first_note: int = 0) -> Problem:
        """When nothing could be read, the first note is the cause."""
        for note in self.notes[first_note:]:
            return Problem(note.key, **note.details)
        return Problem("no_articles")

    def messages(self) -> list[Message]:
        """The totals, the outcome, and then the notes."""
        counts = {"n_added": self.n_added, "n_known": self.n_known, "n_skipped": self.n_skipped}
        totals = Message("receipt", {"n_rows": sum(counts.values()), **counts})
        more = [Message("more_notes", {"n_notes": self.n_unlisted_notes})]
        return [totals, *self.outcome, *self.notes, *(more if self.n_unlisted_notes else [])]
