"""Erases articles from the whole data folder, as a legal takedown demands."""

from collections.abc import Collection
from dataclasses import dataclass, field

from nanameyomi.build import erasure
from nanameyomi.build.erasure import Erasure
from nanameyomi.build.jobs.job import dismiss_all_ended
from nanameyomi.errors import UserError
from nanameyomi.messages import Message
from nanameyomi.segments import corrections
from nanameyomi.storage import catalog, database, folders, scrubbing
from nanameyomi.storage.catalog import StoredCorpus, UnreadableCorpus
from nanameyomi.storage.writing import writing


@dataclass
class Takedown:
    """Says how an erasure went."""

    n_rows: int  # in the corpus that was named: the articles, their versions and their copies
    also_from: list[str] = field(default_factory=list)  # the names of other corpora
    failures: list[Message] = field(default_factory=list)  # where the text may remain

    def messages(self) -> list[Message]:
        others = [Message("erased_elsewhere", {"name": name}) for name in self.also_from]
        return [Message("erased", {"n_articles": self.n_rows}), *others, *self.failures]


def erase(corpus: str | StoredCorpus, rows: Collection[int]) -> Takedown:
    """Erase these rows' articles here, in any other corpus that has them, and from corrections.

    The named corpus comes last, so that after a kill the same command still finds the article.
    """
    with writing(catalog.get(corpus)) as entry:
        with database.connect(entry.folder) as stored:
            planned = erasure.plan(stored, rows)
            texts = [stored.articles[row].text for row in planned.rows]
            if len(planned.rows | stored.presence.absent_rows()) == entry.build.n_rows:
                raise UserError("none_left", name=entry.name)
        takedown = Takedown(len(planned.rows))
        corrections.erase(texts)
        dismiss_all_ended()
        for other in (*catalog.list_corpora(), *catalog.list_corpora(in_bin=True)):
            try:
                if other.id != entry.id and _erase_copies(other, planned):
                    takedown.also_from.append(other.name)
            except UserError as problem:
                details = {"name": other.name, "cause": problem.message}
                takedown.failures.append(Message("not_erased_from", details))
        for folder in folders.discarded_folders():
            scrubbing.wipe_indexes(folder, but=[])
        erasure.apply(entry, planned)
    return takedown


def finish(corpus: StoredCorpus) -> None:
    """Complete an erasure that was killed after it had taken the article's id away."""
    with writing(corpus):
        pass


def _erase_copies(corpus: StoredCorpus, planned: Erasure) -> bool:
    """Erase the planned wordings from another corpus, and return whether it had any."""
    if isinstance(corpus, UnreadableCorpus):
        raise corpus.problem
    with database.connect(corpus.folder) as stored:
        has_copies = bool(erasure.matching(stored, planned.wordings).rows)
        is_scrubbed = stored.get("n_erasures_scrubbed") == stored.build().n_erasures
    if has_copies or not is_scrubbed:
        with writing(corpus) as entry:
            erasure.erase_wordings(entry, planned.wordings)
    return has_copies
