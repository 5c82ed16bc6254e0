"""The arguments that the segmentation functions share, checked and put into the library's types."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from nanameyomi.api.arguments import Item, PathLike, to_named_paths, to_read_options, with_remarks
from nanameyomi.errors import UserError
from nanameyomi.ingest import Receipt
from nanameyomi.ingest.frames import to_table
from nanameyomi.segments import thesauri
from segmentation import Thesaurus
from segmentation.methods import TRAINING_METHODS

if TYPE_CHECKING:
    from nanameyomi.ingest.frames import Data

Paths = PathLike | Iterable[PathLike]

_MIN_FINENESS, _MAX_FINENESS = 0.01, 100


class TextOptions(TypedDict, total=False):
    """How the texts of tables and files are read."""

    text_column: str | None  # guessed if it is left out
    encoding: str | None
    on_note: Callable[[str], None]  # is told what was skipped, which is otherwise a warning


def read_with(
    read: Callable[..., Iterator[Item]], data: "Data | None", paths: Paths, options: TextOptions
) -> Iterator[Item]:
    """Read the data and the files with `read_texts` or `read_labelled`."""
    files, tables = to_named_paths(paths), [] if data is None else [to_table(data)]
    tables = [table for table in tables if table.columns]
    if not files and not tables:
        raise UserError("no_texts_given")
    receipt = Receipt()
    items = read(files, to_read_options(options), receipt, tables=tables)
    return with_remarks(items, receipt, note_listener(options))


def note_listener(options: TextOptions) -> Callable[[str], None]:
    return options.get("on_note", warnings.warn)


def to_thesaurus(given: PathLike | None) -> Thesaurus:
    """Find a loaded thesaurus by its name, or else load the file at this path."""
    if not given:
        return thesauri.get("")
    if isinstance(given, str) and given in thesauri.names():
        return thesauri.get(given)
    path = Path(given).expanduser()
    return thesauri.load(path.name, path)


def to_offsets(boundaries: Iterable[int], text: str) -> tuple[int, ...]:
    offsets = [*boundaries]
    if not all(
        isinstance(offset, Integral) and 0 <= int(offset) <= len(text) for offset in offsets
    ):
        raise UserError("bad_offsets", length=len(text))
    return tuple(sorted({*map(int, offsets)}))


def check_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise UserError("bad_range", name=name, least=least, most=most)


def check_fineness(fineness: float) -> None:
    check_range("fineness", fineness, _MIN_FINENESS, _MAX_FINENESS)


def check_training(methods: Sequence[str], alpha: float) -> None:
    if not {*methods} <= {*TRAINING_METHODS}:
        raise UserError("bad_choice", name="method", choices=", ".join(TRAINING_METHODS))
    check_range("alpha", alpha, 0, 1)
