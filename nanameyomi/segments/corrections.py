"""The boundaries that users have set by hand. They are training data, and readers see them too.

A text is known by its fingerprint, so a copy with other white space finds the same correction.
"""

from collections.abc import Iterable, Mapping

from nanameyomi.once import ActionId
from nanameyomi.storage import segmentation_database
from nanameyomi.storage.segmentation_database import StoredCorrection
from segmentation.analysis import fingerprint
from segmentation.labelled import UNNAMED, LabelledText, move_offsets


def all_texts() -> list[LabelledText]:
    """List every corrected text, with its boundaries as its one answer."""
    return [_to_labelled(stored) for stored in segmentation_database.all_corrections()]


def find(text: str) -> LabelledText | None:
    stored = segmentation_database.find_correction(fingerprint(text))
    return _to_labelled(stored) if stored else None


def amend(
    text: LabelledText,
    seen: Iterable[int],
    changes: Mapping[int, bool],
    action_id: ActionId | None = None,
) -> None:
    """Set or clear the boundaries at these offsets, and keep those that others have set.

    A text's first correction starts from the boundaries that the user had `seen`.
    """

    def amended(stored: StoredCorrection | None) -> StoredCorrection:
        before = move_offsets(stored.boundaries, stored.text, text.text) if stored else seen
        offsets = {*map(int, before), *changes}
        return _to_stored(text, (offset for offset in offsets if changes.get(offset, True)))

    segmentation_database.update_correction(text.fingerprint, amended, action_id)


def overwrite(text: LabelledText, offsets: Iterable[int]) -> None:
    """Make these the text's only boundaries, whatever was stored before."""
    stored = _to_stored(text, offsets)
    segmentation_database.update_correction(text.fingerprint, lambda _: stored, None)


def discard(text: str, action_id: ActionId | None = None) -> None:
    segmentation_database.delete_corrections([fingerprint(text)], action_id)


def erase(texts: Iterable[str]) -> None:
    """Discard these texts' corrections, and leave no trace of any discarded one in the file."""
    segmentation_database.delete_corrections(map(fingerprint, texts))
    segmentation_database.vacuum()


def _to_stored(text: LabelledText, offsets: Iterable[int]) -> StoredCorrection:
    return StoredCorrection(text.id, text.title, text.text, tuple(sorted({*map(int, offsets)})))


def _to_labelled(stored: StoredCorrection) -> LabelledText:
    return LabelledText(stored.id, stored.title, stored.text, {UNNAMED: stored.boundaries})
