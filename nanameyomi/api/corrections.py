"""The boundaries that users have set by hand, which the Segment page shares with Python."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from nanameyomi.api.display import frame_of
from nanameyomi.api.segmentation_arguments import to_offsets
from nanameyomi.errors import UserError, explained
from nanameyomi.ingest.texts import labelled_row
from nanameyomi.segments import corrections
from segmentation.labelled import LabelledText, short_id

if TYPE_CHECKING:
    from pandas import DataFrame


def list_corrections() -> "DataFrame":
    """List the corrected texts: `id`, `title`, `text` and `boundaries`.

    Example:
        >>> SegmentationModel.train(list_corrections())
    """
    return frame_of(correction_records(), ("id", "title", "text", "boundaries"))


@explained()
def correction_records() -> list[dict[str, Any]]:
    """Give the rows of `list_corrections` as plain dicts, without pandas."""
    rows = map(labelled_row, corrections.all_texts())
    return [row | {"boundaries": [*row["boundaries"]]} for row in rows]


@explained()
def save_correction(text: str, boundaries: Iterable[int], *, id: str = "", title: str = "") -> None:
    """Store a text's true boundaries, in place of any that it had.

    Args:
        text: The text. A copy that differs only in white space counts as the same one.
        boundaries: The offsets at which the paragraphs after the first begin.
        id: It and `title` name the text in lists. A text keeps those that it was first given.

    Example:
        >>> save_correction(essay, [paragraph.start for paragraph in segment(essay)[1:]])
    """
    if not text.strip():
        raise UserError("no_texts_given")
    source = LabelledText(id or short_id(text), title, text)
    corrections.overwrite(source, to_offsets(boundaries, text))


@explained()
def discard_correction(text: str) -> None:
    """Forget a text's correction, if it has one."""
    corrections.discard(text)
