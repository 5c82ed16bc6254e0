"""Hands each file to the reader for its suffix, and reports those that cannot be read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pkgutil import resolve_name

from nanameyomi.errors import UserError
from nanameyomi.ingest.exported import restore_texts
from nanameyomi.ingest.files import Files, find_sources
from nanameyomi.ingest.limits import OverLimit
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.read_ahead import is_document, read_in_order
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source, suffix_of
from nanameyomi.ingest.splitting import split_document
from nanameyomi.ingest.tables import InputTable, NumberedRow

# Readers are named and not imported, since their libraries together take a second to load.
_READERS = {
    "separated:read_separated": (".csv", ".tsv"),
    "records:read_json": (".json", ".jsonl", ".ndjson"),
    "records:read_parquet": (".parquet",),
    "workbooks:read_workbook": (".xlsx", ".xlsm", ".xls"),
    "plain:read_text": (".txt", ".text", ""),
    "plain:read_markdown": (".md", ".markdown"),
    "word:read_word": (".docx", ".docm"),
    "rich_text:read_rich_text": (".rtf",),
    "pdf:read_pdf": (".pdf",),
    "web:read_html": (".html", ".htm", ".xhtml"),
    "xml_files:read_xml": (".rss", ".atom", ".rdf", ".xml", ".newsml", ".nitf"),
    "mail:read_mail": (".eml", ".mbox"),
    "subtitles:read_subtitles": (".srt", ".vtt"),
}
# These give a file as one text, which may hold many articles.
_TEXT_READERS = ("plain", "word", "rich_text", "pdf")
READER_OF = {suffix: reader for reader, suffixes in _READERS.items() for suffix in suffixes}
_DOCUMENTS_SAMPLED = 20  # of each kind; enough to show how they are read, and quick


def read_tables(files: Files, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Yield the tables that have rows. Every other file goes in the receipt."""
    sources = find_sources(files, READER_OF.__contains__, receipt)
    for table in read_in_order(sources, partial(_tables_with_rows, options), receipt):
        receipt.n_parsed += len(table.rows)
        table.later = _counted(table.later, receipt)
        yield table


def sample_tables(files: Files, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Yield the tables for a preview. Past the first few, documents are left for the import."""
    n_documents: Counter[str] = Counter()
    n_unread = 0
    for source in find_sources(files, READER_OF.__contains__, receipt):
        if n_documents[suffix := suffix_of(source.name)] == _DOCUMENTS_SAMPLED:
            n_unread += 1
        elif tables := _tables_with_rows(options, source, receipt):
            n_documents[suffix] += is_document(source)
            yield from tables
    if n_unread:
        receipt.note("documents_not_previewed", n=n_unread)


def _tables_with_rows(options: ReadOptions, source: Source, receipt: Receipt) -> list[InputTable]:
    n_skipped = len(receipt.skipped_rows)
    try:
        tables = _read(source, options, receipt)
    except OverLimit:
        raise
    except UserError as error:
        receipt.skipped_files.append(error.message)
        return []
    for table in tables or [InputTable(source.name)]:
        if not table.rows and len(receipt.skipped_rows) == n_skipped:
            receipt.skip_file("no_rows", file=table.file)
    return [table for table in tables if table.rows]


def _counted(entries: Iterable[NumberedRow], receipt: Receipt) -> Iterator[NumberedRow]:
    for entry in entries:
        receipt.n_parsed += 1
        yield entry


def _read(source: Source, options: ReadOptions, receipt: Receipt) -> list[InputTable]:
    if not source.data:
        raise UserError("empty_file", file=source.name)
    name = READER_OF[suffix_of(source.name)]
    reader = resolve_name(f"{__package__}.{name}")
    try:
        tables = [*reader(source, options, receipt)]
        if name.partition(":")[0] in _TEXT_READERS:
            tables = [split_document(table, options, receipt) for table in tables]
        for table in tables:
            if table.unit == "row":
                restore_texts(table)
        return tables
    except (UserError, MemoryError):
        raise
    except Exception as error:  # each library has its own, and more for a file that is cut short
        raise UserError("damaged_file", file=source.name, reason=str(error)[:200]) from error
