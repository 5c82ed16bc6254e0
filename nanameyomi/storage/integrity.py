"""Finds damage in the two files that nothing can make again: the articles and the marks."""

import json
from contextlib import suppress
from pathlib import Path

from nanameyomi.storage import checksums, database, marks, sqlite_files

# The size and time that the articles' file had when it was last known to be sound.
_STAMP_FILE = "sound.json"


def verify(folder: Path, *, thorough: bool = False) -> None:
    """Raise `DamagedFileError` if the articles or the marks are damaged.

    Reading a large corpus through takes a while. So unless `thorough`, that is done only if
    something other than this program has touched its file, or if damage was found before.
    """
    marks.verify(folder)
    if thorough or not _is_untouched(folder):
        (folder / _STAMP_FILE).unlink(missing_ok=True)
        sqlite_files.check_structure(folder / database.FILE_NAME)
        with database.connect(folder) as stored:
            stored.articles.verify(stored.build().n_rows)
        record_as_sound(folder)


def record_as_sound(folder: Path) -> None:
    """Note that a verified file was changed only by this program. The caller holds the lock."""
    file = folder / database.FILE_NAME
    # Without the record, the next change only takes longer.
    with suppress(OSError), sqlite_files.transaction(file) as connection:
        connection.execute("PRAGMA wal_checkpoint")
        (folder / _STAMP_FILE).write_text(json.dumps(checksums.stamp(file)), encoding="ascii")


def _is_untouched(folder: Path) -> bool:
    with suppress(OSError, ValueError):
        recorded = json.loads((folder / _STAMP_FILE).read_bytes())
        return bool(recorded == checksums.stamp(folder / database.FILE_NAME))
    return False
