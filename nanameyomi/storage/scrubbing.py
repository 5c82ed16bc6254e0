"""Clears a corpus's folder of what erased articles have left in it.

The erasure itself is one transaction. This follows it, and is taken up again after a kill.
"""

import os
from pathlib import Path

from nanameyomi.storage import briefing_edits, database, folders, index, marks, sqlite_files

_ZEROS = bytes(2**20)


def finish(folder: Path) -> None:
    """Scrub the folder if an erasure is unfinished. The caller holds the corpus's lock."""
    with database.connect(folder) as stored:
        build = stored.build()
        if stored.get("n_erasures_scrubbed") == build.n_erasures:
            return
        erased = stored.presence.erased_rows()
    briefing_edits.erase(folder, erased)
    marks.erase(folder, erased)
    index.discard_unused(folder, build.folders)
    wipe_indexes(folder, but=build.folders.names())
    sqlite_files.compact(folder / database.FILE_NAME)
    with database.connect(folder) as stored:
        stored.set("n_erasures_scrubbed", build.n_erasures)


def wipe_indexes(folder: Path, but: list[str]) -> None:
    """Overwrite the words in index folders that cannot be deleted yet, as a reader has them mapped.

    Every system allows that, as long as the file keeps its length.
    """
    for path in folders.index_folders(folder):
        for name in index.FILES_WITH_WORDS if path.name not in but else ():
            if (path / name).exists():
                _overwrite(path / name)


def _overwrite(path: Path) -> None:
    size = path.stat().st_size
    with path.open("r+b") as file:
        for start in range(0, size, len(_ZEROS)):
            file.write(_ZEROS[: size - start])
        file.flush()
        os.fsync(file.fileno())
