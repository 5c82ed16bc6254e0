"""Imports and rebuilds as background jobs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from nanameyomi.corpus import library
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.library import Entry
from nanameyomi.ingest import Reading
from nanameyomi.jobs.job import Job, Outcome, Request, list_jobs, start
from nanameyomi.progress import OnProgress
from nanameyomi.read_only import check_writable


@dataclass(frozen=True)
class Build(Request):
    name: str  # of the corpus, when the job was started
    corpus_id: str  # empty if the name alone says which corpus is meant
    changes: dict[str, Any]
    # Each file's `name`, with its `path` or the number of its `input`. None asks for a rebuild.
    files: list[dict[str, Any]] | None = None
    reading: dict[str, Any] = field(default_factory=dict)

    def find_corpus(self) -> Entry | None:
        if not self.corpus_id:
            return library.find(self.name)
        entries = library.list_corpora().entries
        return next((entry for entry in entries if entry.id == self.corpus_id), None)

    def run(self, input_path: Callable[[int], Path], on_progress: OnProgress) -> Outcome:
        # Imported late, so that listing jobs does not load the tagger and the tree builder.
        from nanameyomi.corpus.build import import_files, rebuild

        corpus = library.get_by_id(self.corpus_id, self.name) if self.corpus_id else self.name
        if self.files is None:
            rebuild(corpus, self.changes, on_progress)
            return Outcome()
        files = [
            (file["name"], Path(file["path"]) if "path" in file else input_path(file["input"]))
            for file in self.files
        ]
        receipt = import_files(corpus, files, Reading(**self.reading), self.changes, on_progress)
        return Outcome(receipt.messages())


def start_import(
    corpus: str | Entry,
    files: Iterable[tuple[str, bytes | Path]],
    reading: Reading,
    changes: dict[str, Any],
) -> Job[Build]:
    """Import named files: paths are read where they are, and bytes are saved for the job.

    An `Entry` means that very corpus, even if it is renamed or another one takes its name.
    """
    described: list[dict[str, Any]] = []
    uploads: list[bytes] = []
    for name, content in files:
        if isinstance(content, Path):
            described.append({"name": name, "path": str(content)})
        else:
            described.append({"name": name, "input": len(uploads)})
            uploads.append(content)
    request = replace(_request(corpus, changes), files=described, reading=asdict(reading))
    return _start(request, uploads)


def start_rebuild(corpus: str | Entry, changes: dict[str, Any]) -> Job[Build]:
    return _start(_request(corpus, changes))


def list_builds() -> list[Job[Build]]:
    return list_jobs(Build)


def names_being_built() -> set[str]:
    return {job.request.name for job in list_builds() if job.status().state == "running"}


def dismiss_ended(name: str) -> None:
    """Drop the reports on a corpus that has since changed or gone."""
    for job in list_builds():
        if job.request.name == name and job.status().state != "running":
            job.dismiss()


def _request(corpus: str | Entry, changes: dict[str, Any]) -> Build:
    if isinstance(corpus, Entry):
        return Build(corpus.name, corpus.id, changes)
    return Build(library.clean_name(corpus), "", changes)


def _start(request: Build, uploads: Sequence[bytes] = ()) -> Job[Build]:
    check_writable()
    with explained():
        dismiss_ended(request.name)
        return start(request, uploads)
