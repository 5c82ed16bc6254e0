"""`corpus.briefings`: the drafts of briefings, with the changes that the editor has made."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from clustering import ROOT
from nanameyomi.analysis.selection import Selection
from nanameyomi.errors import UserError
from nanameyomi.exports.briefing import Briefing
from nanameyomi.exports.drafting import draft_briefing, draft_key
from nanameyomi.once import ActionId
from nanameyomi.storage import briefing_edits, database
from nanameyomi.storage.briefing_edits import DraftPart

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus


class CorpusBriefings:
    """Drafts briefings and keeps changes to them. Each search, period and branch has its own."""

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def draft(
        self, selection: Selection, node: int = ROOT, language: str = "en", **settings: object
    ) -> Briefing:
        """Make the briefing of a node's selected articles, as the page and the files show it.

        Any `length`, `paths` or `unread` that is given, and not None, overrides the kept one.
        """
        edits = briefing_edits.load(self._corpus.marks.folder, draft_key(selection, node))
        edits |= {DraftPart(name): value for name, value in settings.items() if value is not None}
        return draft_briefing(selection, node, edits, language)

    def change(
        self,
        key: str,
        part: str,
        value: object,
        rows: Sequence[int] = (),
        *,
        seen: str | None = None,
        action_id: ActionId | None = None,
    ) -> None:
        """Change one part of a draft.

        Args:
            key: The `key` of the briefing.
            part: One of the names that `exports.drafting` lists.
            value: Its new value, or None to take a change back.
            rows: The article that the part belongs to, if any, and then all that it may quote.
            seen: The text that is replaced. What somebody else has written meanwhile stays.
            action_id: As for marks.
        """
        entry = self._corpus.refresh()
        with database.connect(entry.folder) as stored:
            for row in rows:
                if not 0 <= row < entry.build.n_rows or stored.presence.is_gone(row):
                    raise UserError("no_such_row", row=row)
        changed = DraftPart(part, rows[0]) if rows and part != "title" else DraftPart(part)
        briefing_edits.store(self._corpus.marks.folder, key, changed, value, rows, seen, action_id)

    def reset(self, key: str, *, action_id: ActionId | None = None) -> None:
        """Take back every change to a draft."""
        briefing_edits.clear(self._corpus.marks.folder, key, action_id)
