"""Gathers an editor's picks under their keywords, with an account of what went unread."""

from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from clustering import ROOT
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.segments.outline import key_sentences
from nanameyomi.storage.marks import Pick

_N_KEY_SENTENCES = 3
_N_UNOPENED = 4


@dataclass(frozen=True)
class BriefingItem:
    """One picked article, as the briefing shows it."""

    row: int
    id: str
    headline: str
    date: str
    source: str
    url: str  # http or https, or empty
    path: list[str]  # its sub keywords
    key_sentences: list[str]
    n_rewrites: int
    pick: Pick


@dataclass(frozen=True)
class BriefingSection:
    """The picked articles under one main keyword."""

    keyword: str
    items: list[BriefingItem]


@dataclass(frozen=True)
class Coverage:
    """How much of a branch has been read."""

    node: int
    keyword: str
    n_articles: int
    n_unread: int
    unopened: list[tuple[str, int]]  # its largest branches of which nothing was read, with sizes


@dataclass(frozen=True)
class Briefing:
    corpus: str
    day: date
    sections: list[BriefingSection]
    total: Coverage
    coverage: list[Coverage]  # of the main branches, the most unread first


def gather(selection: Selection, language: str) -> Briefing:
    """Make the briefing of the selected picks.

    Filtering by a tag or a star narrows the picks only. The account of what was read still covers
    all the articles that the rest of the scope selects.
    """
    snapshot, marks = selection.snapshot, selection.marks
    tree = snapshot.tree.narrowed(selection.is_covered)
    n_read = tree.count(marks.is_read)

    def cover(node: int) -> Coverage:
        unopened = [
            branch for branch in tree.branches(node) if tree.size(branch) and not n_read[branch]
        ]
        largest = sorted(unopened, key=tree.size, reverse=True)[:_N_UNOPENED]
        named = [(snapshot.name(branch, language), tree.size(branch)) for branch in largest]
        size = tree.size(node)
        return Coverage(node, snapshot.name(node, language), size, size - int(n_read[node]), named)

    picks = selection.tree.narrowed(marks.picked())
    leaf_of = dict(zip(picks.order.tolist(), picks.leaves().tolist(), strict=True))

    def item(row: int) -> BriefingItem:
        return _item(
            snapshot, row, snapshot.path_names(leaf_of[row], language)[1:], marks.pick(row)
        )

    sections = [
        BriefingSection(snapshot.name(main, language), [*map(item, picks.rows(main).tolist())])
        for main in picks.branches(ROOT) or [ROOT]
        if picks.size(main)
    ]
    coverage = [cover(main) for main in tree.branches(ROOT) if tree.size(main)]
    coverage.sort(key=lambda main: -main.n_unread)
    return Briefing(snapshot.entry.name, date.today(), sections, cover(ROOT), coverage)


def _item(snapshot: Snapshot, row: int, path: list[str], pick: Pick) -> BriefingItem:
    (article,) = snapshot.articles([row])
    sentences = key_sentences(
        article.text, snapshot.contents.vocabulary_edits.mentions, _N_KEY_SENTENCES
    )
    return BriefingItem(
        row=row,
        id=article.id,
        headline=article.headline(),
        date=article.date or "",
        source=article.field("source") or urlsplit(article.web_address()).netloc,
        url=article.web_address(),
        path=path,
        key_sentences=[sentence for sentence in sentences if sentence != article.headline()],
        n_rewrites=int(snapshot.contents.n_versions[row]) - 1,
        pick=pick,
    )
