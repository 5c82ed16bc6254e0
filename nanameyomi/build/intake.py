"""Sorts arriving rows into new articles, corrections, and what the corpus already has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from nanameyomi.ingest import Article, Receipt, identity
from nanameyomi.ingest.identity import ErasedWordings, WordingHash
from nanameyomi.ingest.overlaps import TableRecord, find_repeats
from nanameyomi.storage.database import Database

# Years of daily files may each have a row 1. Only the latest are likely to be corrected.
_MAX_ROWS_OF_AN_ID = 20
_MAX_IDS_LISTED = 10


class _Row(NamedTuple):
    article: Article
    wording: WordingHash
    has_real_id: bool  # not one that was made from its content, and not its number in the table
    is_short_answer: bool
    is_in_overlap: bool = False  # whether an earlier table had it, among the same rows


class Intake:
    """Applies the rule of `identity` to the tables of one import, in the open transaction."""

    def __init__(
        self,
        stored: Database,
        erased: ErasedWordings,
        receipt: Receipt,
        on_row: Callable[[], None],
    ) -> None:
        self._stored, self._erased, self._receipt, self._on_row = stored, erased, receipt, on_row
        self.first_row = self.next_row = self._first_of_table = len(stored.articles)
        self._removed, self._gone = stored.presence.removed_rows(), stored.presence.gone_rows()
        self._first_rows = stored.presence.first_rows()
        self._fingerprints = stored.batches.fingerprints()
        self._n_with_made_id: Counter[str] = Counter()
        self._noted_ids: defaultdict[str, list[str]] = defaultdict(list)

    def take(self, tables: Iterable[Iterable[Article]]) -> Iterator[Article]:
        """Store what is new or corrected, and yield it. The receipt accounts for every row."""
        for table in tables:
            self._first_of_table = self.next_row
            for row in self._with_overlaps(table):
                if article := self._take(row):
                    self._receipt.n_added += 1
                    yield article
                else:
                    self._receipt.n_known += 1
                self._on_row()
        if self._receipt.n_added + self._receipt.n_known == 0:
            raise self._receipt.why_empty()
        for key in ("corrected", "shared_ids", "other_columns", "still_removed", "still_erased"):
            if ids := self._noted_ids[key]:
                listed = (f'"{id_}"' for id_ in islice(dict.fromkeys(ids), _MAX_IDS_LISTED))
                self._receipt.note(key, n_articles=len(ids), ids=", ".join(listed))

    def _with_overlaps(self, table: Iterable[Article]) -> Iterator[_Row]:
        """A short answer is judged by the rows after it too, so those are read ahead."""
        record, has_answers = TableRecord(), False
        rows = _describe(table, record)
        for row in rows:
            has_answers |= row.is_short_answer
            if not (row.is_short_answer and self._fingerprints):
                yield row
                continue
            rest = [row, *rows]
            repeats = find_repeats(record, self._fingerprints)[-len(rest) :]
            repeats |= self._is_table_of_format_1(rest)
            for later, is_repeat in zip(rest, repeats.tolist(), strict=True):
                yield later._replace(is_in_overlap=is_repeat)
        if has_answers and (fingerprint := record.fingerprint()) not in self._fingerprints:
            self._fingerprints.append(fingerprint)
            self._stored.batches.add_fingerprint(self.first_row, fingerprint)

    def _is_table_of_format_1(self, rows: list[_Row]) -> bool:
        """Format 1 did not record where a file began, so such a file is known by all its rows."""
        n_old = self._stored.get("n_rows_of_unknown_tables")
        find = self._stored.articles.with_id_and_wording
        return all(
            any(
                number < n_old and (stored == row.article or number in self._gone)
                for number, stored in find(row.article.id, row.wording)
            )
            for row in rows
        )

    def _take(self, row: _Row) -> Article | None:
        """Store a row and return its article, unless the corpus has it or has erased it."""
        article = row.article
        if identity.is_erased(row.wording, self._erased):
            self._noted_ids["still_erased"].append(article.id)
            return None
        namesakes = [*islice(self._with_id(article.id), _MAX_ROWS_OF_AN_ID)]
        if self._is_known(row, has_namesakes=bool(namesakes)):
            return None
        corrected = self._find_corrected(row, namesakes)
        if corrected is None and namesakes:
            if article.has_made_id():
                article = replace(article, id=self._free_id(article.id.partition("-")[0]))
            else:
                self._noted_ids["shared_ids"].append(article.id)
        self._stored.articles.add(self.next_row, article, row.wording)
        if corrected is not None:
            self._add_version(corrected, article.id)
        self.next_row += 1
        return article

    def _with_id(self, id_: str) -> Iterator[tuple[int, Article]]:
        return (found for found in self._stored.articles.with_id(id_) if found[0] not in self._gone)

    def _is_known(self, row: _Row, *, has_namesakes: bool) -> bool:
        if row.is_short_answer and not row.has_real_id:
            return row.is_in_overlap
        articles, equals = self._stored.articles, []
        if has_namesakes or self._gone:
            equals.append(articles.with_id_and_wording(row.article.id, row.wording))
        # Files that come together and give two rows real ids have said that they are two.
        stop = self.first_row if row.has_real_id else self._first_of_table
        if stop and not row.is_short_answer:
            equals.append(articles.with_wording(row.wording, before_row=stop))
        return self._is_among(row, chain(*equals))

    def _is_among(self, row: _Row, equals: Iterable[tuple[int, Article]]) -> bool:
        """Tell whether the row is one of these stored ones, which have its wording."""
        article, repeated = row.article, None
        for number, stored in equals:
            if number >= self._first_of_table:
                if stored == article:  # within one table, rows that differ at all are all kept
                    return True
            elif number in self._removed or number in self._gone:
                key = "still_removed" if number in self._removed else "still_erased"
                repeated = repeated or key
            elif identity.is_repeat(article, stored):
                if stored.fields == article.fields:
                    return True
                is_someone_elses = (
                    row.is_short_answer
                    and not row.is_in_overlap
                    and identity.have_conflicting_columns(article, stored)
                )
                repeated = repeated if is_someone_elses else "other_columns"
        if repeated:
            self._noted_ids[repeated].append(article.id)
        return repeated is not None

    def _find_corrected(self, row: _Row, namesakes: list[tuple[int, Article]]) -> int | None:
        """Find the first row of the article that this one is a new version of."""
        if not namesakes or row.article.has_made_id():
            return None
        firsts = [self._first_rows.get(number, number) for number, _ in namesakes]
        is_trusted = row.has_real_id and len({*firsts}) == 1
        for first, (number, stored) in zip(firsts, namesakes, strict=True):
            if number < self._first_of_table:
                is_version = identity.is_correction(row.article, stored, is_id_trusted=is_trusted)
            else:
                is_version = is_trusted and identity.is_correction_in_one_file(row.article, stored)
            if is_version:
                return first
        return None

    def _add_version(self, first_row: int, id_: str) -> None:
        self._first_rows[self.next_row] = first_row
        self._stored.presence.add_version(self.next_row, first_row)
        self._noted_ids["corrected"].append(id_)
        if first_row in self._removed:
            self._removed.add(self.next_row)
            self._stored.presence.set_removed([self.next_row], True)
            self._noted_ids["still_removed"].append(id_)

    def _free_id(self, stem: str) -> str:
        """Equal answers get ids of their own, so that one of them can be removed."""
        while True:
            self._n_with_made_id[stem] += 1
            if not any(self._with_id(id_ := f"{stem}-{self._n_with_made_id[stem] + 1}")):
                return id_


def _describe(table: Iterable[Article], record: TableRecord) -> Iterator[_Row]:
    """Work out what the rule needs to know of each row, and add the row to the record."""
    counts_from = {0, 1}  # what the ids so far could be counting up from
    for place, article in enumerate(table):
        number = int(article.id) if article.id.isdecimal() and len(article.id) < 10 else -1
        counts_from &= {number - place}
        has_real_id = not (counts_from or article.has_made_id())
        wording = WordingHash.of(article)
        record.add(article, wording)
        yield _Row(article, wording, has_real_id, identity.is_short_answer(article))
