import json
import zipfile

from nanameyomi.analysis.selection import Scope, select
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.storage import catalog, marks


def reopen(name="news"):
    return Snapshot.open(catalog.get(name))


def selected(corpus, **scope):
    entry = corpus.entry
    return select(corpus, Scope(**scope), marks.load(entry.folder, entry.build.n_rows))


def files_with(words, folder):
    """The files and zip members under a folder that hold these words, in any stored encoding."""
    wanted = [words.encode(codec) for codec in ("utf-8", "utf-16-le", "utf-32-le")]
    wanted.append(json.dumps(words).strip('"').encode())
    # Lease files are empty, and on POSIX to close one is to drop this process's locks on it.
    files = [path for path in folder.rglob("*") if path.is_file() and path.stat().st_size]
    contents = {path: path.read_bytes() for path in files}
    for path in [path for path in contents if path.suffix == ".nanameyomi"]:
        with zipfile.ZipFile(path) as archive:
            contents |= {path / name: archive.read(name) for name in archive.namelist()}
    return [path for path, content in contents.items() if any(form in content for form in wanted)]
