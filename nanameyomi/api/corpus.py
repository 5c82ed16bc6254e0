"""`nanameyomi.Corpus`: the one way to read or change a stored corpus."""

import io
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from clustering import ROOT
from nanameyomi.analysis.concordance import CONTEXT_LENGTH, MAX_LINES
from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.periods import N_RISING
from nanameyomi.analysis.selection import Scope, Selection, select
from nanameyomi.analysis.shaping.reasons import find_reasons
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.api import arguments, article_tables, branch_tables, takedown
from nanameyomi.api.arguments import (
    BranchOptions,
    BuildOptions,
    ColumnOptions,
    Filters,
    Ids,
    ImportOptions,
    PathLike,
    to_strings,
)
from nanameyomi.api.briefings import CorpusBriefings
from nanameyomi.api.comparing import N_DISTINCTIVE, ComparisonOptions, CorpusComparison
from nanameyomi.api.display import frame_by_row, frame_of, summary_html
from nanameyomi.api.library import Library
from nanameyomi.api.marks import CorpusMarks
from nanameyomi.api.plots import CorpusPlots
from nanameyomi.api.records import CorpusRecords
from nanameyomi.api.snapshots import open_shared
from nanameyomi.api.story_edits import CorpusStoryEdits
from nanameyomi.api.tree import CorpusTree
from nanameyomi.api.vocabulary import CorpusVocabulary
from nanameyomi.build import importing, removal
from nanameyomi.build.repair import open_repaired
from nanameyomi.errors import UserError, explained
from nanameyomi.ingest import Article, ReadOptions, Receipt
from nanameyomi.ingest.frames import read_each, to_table
from nanameyomi.paths import replacing
from nanameyomi.progress_display import Progress, showing
from nanameyomi.storage import backups, catalog, database, lookup, writing
from nanameyomi.storage.batch_table import ImportBatch
from nanameyomi.storage.catalog import CatalogEntry, DamagedIndexError
from nanameyomi.storage.marks import Marks

if TYPE_CHECKING:
    from pandas import DataFrame

    from nanameyomi.ingest.frames import Data

_HIT_COLUMNS = ("id", "score", "title")
_STORY_COLUMNS = (
    "title", "ids", "first", "last", "n_articles", "n_sources", "words", "importance",
    "is_followed", "new_ids",
)  # fmt: skip
_PLACE_COLUMNS = ("branch", "path", "node")


class Corpus:
    """Articles and their tree of keywords, stored in the data folder.

    Get one from `create` or `open`. The app and the commands see the same corpora, and every call
    reads the corpus as it is then, whoever changed it last. What a user can put right is raised
    as a `UserError`. docs/python.md lists the filters and options that several methods share.

    Attributes:
        marks: Reads, stars, tags and notes.
        vocabulary: Bans and merges keywords, and names branches.
        briefings: Drafts briefings, and keeps the editor's changes to them.
        plot: Draws the map, the diagram and the timeline.
        tree: Merges, splits and makes branches, and moves articles.
        story_edits: Joins stories, and takes articles out of them.
        comparison: The Compare page's tables and figures.
        records: The same tables as plain dicts, without pandas.
        receipt: What became of each row, if this object made the corpus.
        entry: The name, id and build that the corpus had when it was last read.

    Example:
        >>> corpus = Corpus.create("news", frame)
        >>> corpus.branches(depth=1)[["name", "n_articles"]]
    """

    def __init__(self, entry: CatalogEntry, library: Library) -> None:
        self.entry, self.library = entry, library
        self.receipt: Receipt | None = None
        self.marks = CorpusMarks(self)
        self.vocabulary = CorpusVocabulary(self)
        self.briefings = CorpusBriefings(self)
        self.plot = CorpusPlots(self)
        self.tree = CorpusTree(self)
        self.story_edits = CorpusStoryEdits(self)
        self.comparison = CorpusComparison(self)
        self.records = CorpusRecords(self)

    @classmethod
    def create(
        cls,
        name: str,
        data: "Data | None" = None,
        *,
        paths: PathLike | Iterable[PathLike] = (),
        exist_ok: bool = False,
        progress: Progress = True,
        **options: Unpack[ImportOptions],
    ) -> Self:
        """Import articles as a new corpus, and build its tree.

        Args:
            name: What the app and the commands will call it.
            data: A DataFrame, or a list of strings or of dicts. Columns are known by their names.
            paths: Files, folders or archives of any kind in docs/files.md, or one backup.
            exist_ok: Whether to add the articles to a corpus of this name, if there is one.
            progress: True draws a bar, False is silent, and a function is told each stage.
            **options: Such as `text_column="本文"` or `leaf_size=10`.

        Example:
            >>> Corpus.create("answers", ["駅から遠い", "朝食がおいしい"])
        """
        receipt = _import(name, data, paths, options, progress, exist_ok=exist_ok)
        corpus = cls.open(name, progress=progress)
        corpus.receipt = receipt
        return corpus

    @classmethod
    def open(cls, name: str, *, progress: Progress = True) -> Self:
        """Open a stored corpus, wherever it was made. `progress` is as for `create`."""
        return cls(catalog.get(name), Library(progress))

    @property
    def id(self) -> str:
        """What links know the corpus by. It outlasts renames and rebuilds."""
        return self.entry.id

    @property
    def name(self) -> str:
        return self.entry.name

    def __len__(self) -> int:
        return self.refresh().build.n_articles

    def __bool__(self) -> bool:
        """A corpus is never empty, so `if corpus:` need not read its length from the disk."""
        return True

    def __repr__(self) -> str:
        build = self.refresh().build
        sizes = f"{build.n_articles:,} articles, {self.tree.n_main_branches():,} main branches"
        return f"<Corpus {self.name!r}: {sizes}>"

    def _repr_html_(self) -> str:
        return summary_html(self.snapshot())

    # Reading

    def to_frame(self, **filters: Unpack[Filters]) -> "DataFrame":
        """List the articles in import order, by their rows.

        The columns are id, title, text, date, the files' other columns, branch (the main one),
        path, node (the leaf), read, starred, tags and note.

        Example:
            >>> corpus.to_frame(since="2026-09-01").groupby("branch").size()
        """
        arguments.check_known(filters, Filters)
        found = self.records.placed_articles(arguments.to_scope(filters))
        ours = [*_PLACE_COLUMNS, "read", "starred", "tags", "note"]
        frame = frame_by_row(found, ["id", "title", "text", "date", *ours])
        return frame[[*frame.columns.drop(ours), *ours]]

    def branches(self, depth: int | None = None, **options: Unpack[BranchOptions]) -> "DataFrame":
        """List the tree's nodes in reading order, with the fields of `tree --json`.

        Args:
            depth: How many levels to list. The root is level 0, and 1 has the main keywords.
            **options: A filter, or a tree option unlike the corpus's own, gives a tree that is
                built for this call alone.

        Example:
            >>> corpus.branches(depth=1, query="台風")
        """
        arguments.check_known(options, BranchOptions)
        snapshot, _ = self.records.tree(options)
        return frame_of(self.records.branches(snapshot, depth), []).astype({"parent": "Int64"})

    def groups(self, n: int, **options: Unpack[BranchOptions]) -> "DataFrame":
        """Sort the articles into at most `n` groups, as flat clustering would. Nothing is stored.

        The columns are id, group (from 0), keyword and name. `options` are as for `branches`.
        """
        arguments.check_known(options, BranchOptions)
        return frame_of(self.records.groups({**options, "max_branches": n}), [])

    def search(self, query: str, /, top: int = 10, **filters: Unpack[Filters]) -> "DataFrame":
        """Find the best hits for a query, with id, score, title, snippet and is_full.

        Args:
            query: Words, "a phrase", +required, -excluded, OR and brackets.
            top: The most hits to give. Those with only some of the words come last.

        Example:
            >>> corpus.search("(台風 OR 地震) -沖縄", top=5, since="2026-09-01")
        """
        arguments.check_known(filters, Filters)
        hits = self.records.search({**filters, "query": query}, top)
        return frame_by_row(hits, [*_HIT_COLUMNS, "snippet", "is_full"])

    def similar(self, text: str, top: int = 10, *, by_tree: bool = False) -> "DataFrame":
        """Find the articles nearest to a text, with id, score, title and shared_keywords.

        Args:
            text: A draft or any other text.
            top: The most articles to give.
            by_tree: Whether to compare only the branch that the text is sent to, as Tanaka does.
        """
        (hits,) = self.records.similar([Article("", "", text, None, {})], top, by_tree=by_tree)
        return frame_by_row(hits, [*_HIT_COLUMNS, "shared_keywords"])

    def classify(self, data: "Data | str", **options: Unpack[ColumnOptions]) -> "DataFrame":
        """Find the branch, path and leaf node to which the rules send new texts. Nothing is stored.

        The result has a line for each text, and the index of a DataFrame or Series that is given.

        Example:
            >>> corpus.classify(["台風が上陸し、各地で停電した。"])["branch"]
        """
        arguments.check_known(options, ColumnOptions)
        reading = replace(arguments.to_read_options(options), usual=self.remembered_options())
        articles = read_each([data] if isinstance(data, str) else data, reading)
        frame = frame_of(self.records.classify(articles), _PLACE_COLUMNS)
        return frame.set_axis(getattr(data, "axes", [frame.index])[0])

    def explain(
        self, id: str | int = "", *, row: int | None = None, text: str | None = None
    ) -> "DataFrame":
        """Say why an article is in its branch: for each step down, the terms that scored.

        The columns are depth, node, name, term, count, points and edit. A line that an editor's
        change accounts for has no points, and its edit says how.

        Args:
            id: The article's id.
            row: Its row instead, where ids are not unique.
            text: A new text instead, whose route is explained as on the Similar page.
        """
        if text is None:
            snapshot, row = article_tables.find_article(self, id, row)
            reasons = find_reasons(snapshot, snapshot.terms.counts[[row]], row)
        else:
            query = SimilarityQuery(snapshot := self.snapshot(), "", text)
            reasons = find_reasons(snapshot, query.counts)
        return frame_of(
            self.records.explain(snapshot, reasons),
            ["depth", "node", "name", "term", "count", "points", "edit"],
        )

    def stories(self, top: int | None = None, **filters: Unpack[Filters]) -> "DataFrame":
        """List the stories, the most important first. Each selected article is in exactly one.

        The columns are title, ids (oldest first), first, last, n_articles, n_sources, words,
        importance, is_followed and new_ids. With a `query`, the best hits come first.

        Example:
            >>> corpus.stories(top=5, since="2026-09-01")[["title", "first", "n_articles"]]
        """
        arguments.check_known(filters, Filters)
        return frame_of(self.records.stories(filters, top), _STORY_COLUMNS)

    def timeline(self, id: str | int = "", *, row: int | None = None) -> "DataFrame":
        """List the reports of an article's story, oldest first, with the sentence that each adds.

        The columns are id, date, title and sentence.
        """
        _, row = article_tables.find_article(self, id, row)
        return frame_by_row(self.records.timeline(row), ["id", "date", "title", "sentence"])

    def compare(
        self, by: str, top: int = N_DISTINCTIVE, **options: Unpack[ComparisonOptions]
    ) -> "DataFrame":
        """Say what sets each value of a column apart, with the fields of `compare --json`.

        The columns are value, n_articles, branches (a count for each main branch's name) and words
        (each with term, n_articles, n_others and score, the most distinctive first).

        Args:
            by: A column's name, or another dimension of `comparison`, such as "year".
            top: The most words to give for a value.

        Example:
            >>> corpus.compare(by="source", query="台風")
        """
        found = self.comparison.records(by, top, options)
        return frame_of(found, ["value", "n_articles", "branches", "words"])

    def rewrites(self) -> "DataFrame":
        """List the reports that have several versions, with their `ids` and a `title`."""
        return frame_of(self.records.rewrites(), ["ids", "title"])

    def export(
        self,
        path: PathLike,
        *,
        language: Literal["en", "ja"] = "en",
        overwrite: bool = False,
        node: int = ROOT,
        length: int | None = None,
        paths: bool | None = None,
        unread: bool | None = None,
        app_address: str | None = None,
        **filters: Unpack[Filters],
    ) -> None:
        """Write the briefing, the articles, the tree or a backup, whole or not at all.

        Args:
            path: Its suffix chooses: .docx, .html or .md, .csv or .xlsx, .json, or .nanameyomi.
            language: That of the headings.
            overwrite: Whether to replace a file that is there.
            node: The branch whose articles are written. By default it is the root.
            length: How many stories a briefing has besides the picks. This and the next two
                default to the draft on the Briefing page, which starts as one A4 page.
            paths: Whether a briefing names each item's branch.
            unread: Whether a briefing ends with a table of what has not been read.
            app_address: Where a briefing's readers reach the app, in which it links to articles
                that have no `url`. By default it is `http://localhost:8501`.

        Example:
            >>> corpus.export("today.html", only="new", language="ja")
        """
        from nanameyomi.exports import files  # which loads Jinja and Excel's writer

        arguments.check_known(filters, Filters)
        path, scope = Path(path).expanduser(), arguments.to_scope(filters)
        if path.exists() and not overwrite:
            raise UserError("file_exists", file=str(path))
        if not path.parent.is_dir():
            raise UserError("no_such_folder", folder=str(path.parent))
        if backups.is_backup(path.name) and (scope != Scope() or node != ROOT):
            raise UserError("backup_takes_no_filter")
        selection = branch_tables.select_for(self, node, filters)
        if not selection.tree.size(node):
            raise UserError("nothing_selected")
        with showing(self.library.progress) as report, explained():
            report("export", 0)
            if backups.is_backup(path.name):
                return backups.save(self.entry, path)
            if (suffix := path.suffix.lower()) in files.BRIEFING_SUFFIXES:
                settings = {"length": length, "paths": paths, "unread": unread}
                briefing = self.briefings.draft(selection, node, language, **settings)
                chunks: Iterable[bytes] = [files.export_briefing(suffix, briefing, app_address)]
            else:
                chunks = files.export_chunks(suffix, selection.within(node), language)
            with replacing(path) as file:
                file.writelines(chunks)

    def to_backup(self) -> io.BytesIO:
        """Make a verified backup in memory. `export` writes one to a file."""
        backups.write(self.snapshot().entry, file := io.BytesIO())
        backups.verify(self.name, file)
        return file

    # One branch. A `node` is a number from `branches()`, and the root is 0.

    def headlines(
        self,
        node: int = ROOT,
        top: int | None = None,
        *,
        newest_first: bool = False,
        **filters: Unpack[Filters],
    ) -> "DataFrame":
        """List a branch's articles as Skim does, with id, title, lead, date and n_versions.

        The most typical come first, or the best hits for a query. Rewrites are folded into one.

        Args:
            node: The branch. At the root, the main branches take turns.
            top: The most articles to give. By default there is no limit.
            newest_first: Whether to order them by date instead.

        Example:
            >>> corpus.headlines(1, top=5, only="unread")
        """
        selection = branch_tables.select_for(self, node, filters, newest_first=newest_first)
        found = branch_tables.headlines(selection, node, top)
        return frame_by_row(found, ["id", "title", "lead", "date", "n_versions"])

    def find_branches(self, words: str, **filters: Unpack[Filters]) -> "DataFrame":
        """Find the branches whose names or keywords hold all the words, the higher ones first.

        The columns are node, name, path and n_articles.

        Example:
            >>> corpus.find_branches("台風")["node"]
        """
        found = branch_tables.find_branches(branch_tables.select_for(self, ROOT, filters), words)
        return frame_of(found, ["node", "name", "path", "n_articles"])

    def rising(
        self, node: int = ROOT, top: int = N_RISING, **filters: Unpack[Filters]
    ) -> "DataFrame":
        """Find the keywords that are in more of a branch's articles now than before.

        "Now" begins at `since`. Without that it is the batch of `only="new"`, or else the branch's
        last days. The columns are term, n_now, n_before, share_now, share_before and since. Over
        50,000 earlier articles are sampled, and n_before then counts in the sample.

        Args:
            node: The branch.
            top: The most keywords to give. The most surprising comes first.

        Example:
            >>> corpus.rising(since="2026-09-01")
        """
        found = branch_tables.rising(branch_tables.select_for(self, node, filters), node, top)
        return frame_of(found, ["term", "n_now", "n_before", "share_now", "share_before", "since"])

    def make_up(self, column: str, node: int = ROOT, **filters: Unpack[Filters]) -> "DataFrame":
        """Count a branch's articles by a column, with value, n_articles and share.

        Args:
            column: One of the files' columns. Articles in which it is blank are left out.
            node: The branch.

        Example:
            >>> corpus.make_up("source", query="台風")
        """
        found = branch_tables.make_up(branch_tables.select_for(self, node, filters), node, column)
        return frame_of(found, ["value", "n_articles", "share"])

    def in_context(
        self,
        query: str,
        /,
        node: int = ROOT,
        top: int = MAX_LINES,
        *,
        width: int = CONTEXT_LENGTH,
        **filters: Unpack[Filters],
    ) -> "DataFrame":
        """List a query's words where they occur, with row, id, before, word and after.

        Args:
            query: As for `search`.
            node: The branch to look in.
            top: The most lines to give. The best hits come first, and each gives ten at most.
            width: How many characters to give on each side.

        Example:
            >>> corpus.in_context("台風").sort_values("after")
        """
        selection = branch_tables.select_for(self, node, {**filters, "query": query})
        found = branch_tables.in_context(selection, node, top, width)
        return frame_of(found, ["row", "id", "before", "word", "after"])

    # One article, which is given by its id or, where ids are not unique, by its row

    def neighbours(
        self, id: str | int = "", top: int = 10, *, row: int | None = None, by_tree: bool = False
    ) -> "DataFrame":
        """Find the articles nearest to a stored one, as `similar` does for a text.

        Example:
            >>> corpus.neighbours("weather-11", top=3)
        """
        hits = article_tables.neighbours(*article_tables.find_article(self, id, row), top, by_tree)
        return frame_by_row(hits, [*_HIT_COLUMNS, "shared_keywords"])

    def versions(self, id: str | int = "", *, row: int | None = None) -> "DataFrame":
        """List an article's rewrites and its texts before corrections, the latest import first.

        The columns are id, title, text, date, is_older (than the article) and is_replaced (by a
        correction).

        Example:
            >>> corpus.versions("weather-11").query("is_replaced")["text"]
        """
        found = article_tables.versions(*article_tables.find_article(self, id, row))
        return frame_by_row(found, ["id", "title", "text", "date", "is_older", "is_replaced"])

    def differences(self, id: str | int = "", *, row: int | None = None) -> "DataFrame":
        """Compare an article with each of its `versions`, from the older of the two to the newer.

        Each line is a piece of text. The columns are the other version's row and id, field (title
        or text), kind (same, removed or added) and text.

        Example:
            >>> corpus.differences("weather-11").query("kind != 'same'")
        """
        found = article_tables.differences(*article_tables.find_article(self, id, row))
        return frame_of(found, ["row", "id", "field", "kind", "text"])

    def side_by_side(self, id: str | int = "", *, row: int | None = None) -> "DataFrame":
        """Set each line of an article's text beside its translation, if it has one.

        Example:
            >>> corpus.side_by_side("weather-11")[["text", "translation"]]
        """
        found = article_tables.side_by_side(*article_tables.find_article(self, id, row))
        return frame_of(found, ["text", "translation"])

    def translation_examples(self, text: str, top: int = 3) -> "DataFrame":
        """Find, for each sentence of a draft, the most similar ones that have been translated.

        The columns are sentence, match (in the draft's language), counterpart (in the other),
        score, and the row and id of the article that they come from.

        Args:
            text: A draft in either language.
            top: The most examples to give for a sentence.

        Example:
            >>> corpus.translation_examples("台風の影響で連絡船が欠航した。")
        """
        found = article_tables.translation_examples(self.snapshot(), text, top)
        return frame_of(found, ["sentence", "match", "counterpart", "score", "row", "id"])

    # Changing

    def add(
        self,
        data: "Data | None" = None,
        *,
        paths: PathLike | Iterable[PathLike] = (),
        **options: Unpack[ImportOptions],
    ) -> Receipt:
        """Route more articles into the tree, and return the receipt. The arguments are `create`'s.

        What is already there is not added again, and a corrected article becomes a new version.

        Example:
            >>> corpus.add(paths="today.csv").n_added
            412
        """
        return _import(self.entry, data, paths, options, self.library.progress, exist_ok=True)

    def rebuild(self, **options: Unpack[BuildOptions]) -> None:
        """Build the tree again, for all the articles that are now there. Marks and links stay."""
        arguments.check_known(options, BuildOptions)
        with showing(self.library.progress) as report:
            importing.rebuild(self.entry, arguments.to_tree_changes(options), report)

    def batches(self) -> list[ImportBatch]:
        """List the imports that added anything, oldest first, with `added`, `rows` and `files`."""
        with database.connect(self.refresh().folder) as stored:
            return stored.batches.all()

    def undo_batch(self, shown: ImportBatch | None = None) -> ImportBatch:
        """Take back the latest batch and return it. If that is not the one `shown`, raise."""
        return removal.undo_batch(self.entry, shown)

    def remove(self, ids: Ids = (), *, rows: Collection[int] = ()) -> int:
        """Take articles out until they are restored, and return their number.

        Args:
            ids: One id or several. It is an error if unrelated articles share one.
            rows: Articles by the index of `to_frame`, which is always unique.
        """
        return removal.remove(self.entry, lookup.rows_of(self.refresh(), to_strings(ids), rows))

    def removed(self) -> "DataFrame":
        """List the articles that can be restored, with id, date and title."""
        return frame_by_row(self.records.removed(), ["id", "date", "title"])

    def restore(self, ids: Ids | None = None, *, rows: Collection[int] | None = None) -> int:
        """Bring back removed articles, all of them by default, and return their number."""
        if ids is None and rows is None:
            return removal.restore(self.entry)
        wanted = to_strings(() if ids is None else ids), () if rows is None else rows
        return removal.restore(self.entry, lookup.rows_to_restore(self.refresh(), *wanted))

    def erase(self, ids: Ids = (), *, rows: Collection[int] = ()) -> takedown.Takedown:
        """Erase articles for good, from every corpus in the data folder. See docs/identity.md.

        The result's `failures` name any corpus in which the text may remain.
        """
        takedown.finish(self.refresh())
        return takedown.erase(self.entry, lookup.rows_to_erase(self.entry, to_strings(ids), rows))

    def rename(self, name: str) -> None:
        """Give the corpus another name. Its links go on working."""
        writing.rename(self.entry, name)
        self.refresh()

    def delete(self) -> None:
        """Put the corpus in the bin, from which `Library.undelete` brings it back."""
        self.library.delete(self.entry)

    def check(self) -> None:
        """Read the articles and marks through, and raise an error that names any damage."""
        writing.check(self.entry)

    # What the methods above, and the pages, are made of

    def refresh(self) -> CatalogEntry:
        """Read `entry` again. Raises if the corpus has been deleted."""
        self.entry = catalog.get(self.entry)
        return self.entry

    def snapshot(self) -> Snapshot:
        """Give the current build, which never changes. All callers in a process share it."""
        try:
            return open_shared(self.refresh())
        except DamagedIndexError:
            if not self.library.repair:
                raise
        with showing(self.library.progress) as report:
            open_repaired(self.entry, on_damage=lambda: report("repair", 0))
        return open_shared(self.refresh())

    def select(
        self, scope: Scope | None = None, kept: Iterable[int] = (), marks: Marks | None = None
    ) -> Selection:
        """Narrow the current build to a scope.

        Args:
            scope: The search, filters and order. By default all is selected.
            kept: Rows that stay selected whatever their marks, such as the one being read.
            marks: Those to go by, if not the stored ones.
        """
        snapshot = self.snapshot()
        marks = (marks or self.marks.load()).resized(snapshot.entry.build.n_rows)
        return select(snapshot, scope or Scope(), marks, kept)

    def remembered_options(self) -> ReadOptions:
        """Give the columns, encoding, sheet and date order with which files were read before."""
        with database.connect(self.refresh().folder) as stored:
            return stored.batches.remembered_options()


def _import(
    target: str | CatalogEntry,
    data: "Data | None",
    paths: PathLike | Iterable[PathLike],
    options: Any,
    progress: Progress,
    *,
    exist_ok: bool,
) -> Receipt:
    arguments.check_known(options, ImportOptions)
    reading, changes = arguments.to_read_options(options), arguments.to_tree_changes(options)
    files, tables = arguments.to_named_paths(paths), [] if data is None else [to_table(data)]
    with showing(progress) as report:
        return importing.import_files(
            target, files, reading, changes, report, tables=tables, exist_ok=exist_ok
        )
