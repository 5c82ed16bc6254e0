"""The keyword arguments that many methods share, checked and put into the library's types."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from nanameyomi.errors import UserError
from nanameyomi.ingest import EVERY_LAYOUT, ROLES, USES, ReadOptions, Receipt
from nanameyomi.ingest.dates import ORDERS, parse_date
from nanameyomi.ingest.records import as_json
from nanameyomi.storage.marks import clean_tag

if TYPE_CHECKING:
    from nanameyomi.analysis.selection import Scope

PathLike = str | os.PathLike[str]
Ids = str | int | Iterable[str | int]
Item = TypeVar("Item")


class Filters(TypedDict, total=False):
    """Which articles a method looks at. An article must meet all that are given."""

    query: str  # its full hits, in the grammar of docs/search.md
    partial: bool  # whether articles with only some of the query's words count too
    since: date | str | None  # both days are included, and undated articles are not
    until: date | str | None
    where: Mapping[str, str | Iterable[str]]  # for each column, a value or any of several
    only: Literal["unread", "starred", "picked", "followed", "new", "misfits"] | None
    tag: str
    # Builds a tree for the selected articles of this node, as Skim's "tree of their own" does, and
    # `node` then counts in that tree. Each further number does the same within the previous tree.
    own_tree_of: int | Iterable[int]


class TreeOptions(TypedDict, total=False):
    """How a tree is built. What is left out keeps the corpus's own value, or the default."""

    criterion: Literal["topic", "variance"]
    leaf_size: int  # the number of articles at which branching stops
    max_branches: int | None  # of a node, the rest included


class BuildOptions(TreeOptions, total=False):
    """How a stored tree is built. Only such a build can count the articles' terms again."""

    lead_only: bool  # whether to count only the headline and the lead; search covers all the text


class ColumnOptions(TypedDict, total=False):
    """How tables and files are read. What is left out is remembered, or else guessed."""

    text_column: str
    title_column: str  # this and the next two may be "" for none
    date_column: str
    id_column: str
    source_column: str  # this and the next are stored as "source" and "translation"
    translation_column: str
    header: bool  # whether a table's first row names its columns
    split_at: str  # what each article in a document has once; "" keeps the file whole
    encoding: str
    sheet: str
    date_order: Literal["ymd", "mdy", "dmy"]


class ImportOptions(BuildOptions, ColumnOptions, total=False):
    """Both kinds of option, since an import reads files and may build a tree."""

    by_paragraph: bool  # whether each semantic paragraph becomes an article; it is remembered


class BranchOptions(TreeOptions, Filters, total=False):
    """Both kinds of option, since a tree can be built for some of the articles."""


def check_known(given: Mapping[str, Any], known: type) -> None:
    """Python does not check a `TypedDict`'s keys, and a misspelt filter would select everything."""
    names = [*known.__annotations__]
    for name in given.keys() - {*names}:
        raise TypeError(f"There is no option {name!r}. The options are {', '.join(names)}.")


def to_scope(filters: Mapping[str, Any]) -> "Scope":
    # This loads SciPy, which segmenting has no use for.
    from nanameyomi.analysis.selection import BY_BATCH, BY_MARKS, Scope

    only = filters.get("only") or ""
    if only not in ("", *BY_MARKS, *BY_BATCH):
        raise UserError("bad_choice", name="only", choices=", ".join(BY_MARKS + BY_BATCH))
    where = filters.get("where", {})
    return Scope(
        query=filters.get("query", ""),
        partial=bool(filters.get("partial")),
        refit_nodes=tuple(map(_to_node, to_strings(filters.get("own_tree_of", ())))),
        since=_to_day(filters.get("since")),
        until=_to_day(filters.get("until")),
        where=tuple((column, value) for column in where for value in to_strings(where[column])),
        only=only,
        tag=clean_tag(filters.get("tag", "")),
    )


def to_read_options(options: Mapping[str, Any]) -> ReadOptions:
    if options.get("date_order") not in (None, *ORDERS):
        raise UserError("bad_choice", name="date_order", choices=", ".join(ORDERS))
    named = {role: options.get(f"{role}_column") for role in (*ROLES, *USES)}
    return ReadOptions(
        options.get("encoding"),
        {EVERY_LAYOUT: {role: column for role, column in named.items() if column is not None}},
        options.get("sheet"),
        options.get("date_order"),
        split_at=options.get("split_at"),
        has_header=options.get("header"),
        by_paragraph=options.get("by_paragraph"),
    )


def to_tree_changes(options: Mapping[str, Any]) -> dict[str, Any]:
    changes = {name: options[name] for name in BuildOptions.__annotations__ if name in options}
    return {name: as_json(value) for name, value in changes.items()}


def to_named_paths(paths: PathLike | Iterable[PathLike]) -> list[tuple[str, Path]]:
    """Each path goes by its last part in receipts, and a document's id is that name."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [
        (path.name or str(path), path) for path in (Path(given).expanduser() for given in listed)
    ]


def with_remarks(
    items: Iterable[Item], receipt: Receipt, on_note: Callable[[str], None]
) -> Iterator[Item]:
    """Yield what a reader finds. Then tell what it skipped, or fail if that was everything."""
    is_empty = True
    for item in items:
        is_empty = False
        yield item
    if is_empty:
        raise receipt.why_empty()
    for note in receipt.remarks():
        on_note(note.text())


def to_strings(values: Any) -> list[str]:
    """Ids and values are stored as text, though a DataFrame may have had them as numbers."""
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    return [str(value) for value in ([values] if is_one else values)]


def _to_node(given: str) -> int:
    if not given.isdecimal():
        raise UserError("no_such_branch", node=given)
    return int(given)


def _to_day(given: date | str | None) -> str:
    if isinstance(given, date):
        return (given.date() if isinstance(given, datetime) else given).isoformat()
    if given and not (day := parse_date(given)):
        raise UserError("bad_day", value=given)
    return day if given and day else ""
