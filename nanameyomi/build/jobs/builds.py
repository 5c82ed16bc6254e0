"""Imports and rebuilds as background jobs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from nanameyomi.build.jobs.job import Job, JobOutcome, JobRequest, list_jobs, start
from nanameyomi.errors import explained
from nanameyomi.ingest import ReadOptions
from nanameyomi.progress import OnProgress
from nanameyomi.read_only import check_writable
from nanameyomi.storage import catalog
from nanameyomi.storage.catalog import CatalogEntry


@dataclass(frozen=True)
class BuildRequest(JobRequest):
    """Asks for an import or a rebuild."""

    name: str  # of the corpus, when the job was started
    corpus_id: str  # empty if the name alone says which corpus is meant
    changes: dict[str, Any]
    # Each file's `name`, with its `path` or the number of its `input`. None asks for a rebuild.
    files: list[dict[str, Any]] | None = None
    reading: dict[str, Any] = field(default_factory=dict)

    def find_corpus(self) -> CatalogEntry | None:
        if not self.corpus_id:
            return catalog.find(self.name)
        entries = catalog.list_corpora().entries
        return next((entry for entry in entries if entry.id == self.corpus_id), None)

    def run(self, input_path: Callable[[int], Path], on_progress: OnProgress) -> JobOutcome:
        # Imported late, so that listing jobs does not load the tagger and the tree builder.
        from nanameyomi.build.importing import import_files, rebuild

        corpus = catalog.get_by_id(self.corpus_id, self.name) if self.corpus_id else self.name
        if self.files is None:
            rebuild(corpus, self.changes, on_progress)
            return JobOutcome()
        files = [
            (file["name"], Path(file["path"]) if "path" in file else input_path(file["input"]))
            for file in self.files
        ]
        receipt = import_files(
            corpus, files, ReadOptions(**self.reading), self.changes, on_progress
        )
        return JobOutcome(receipt.messages())


def start_import(
    corpus: str | CatalogEntry,
    files: Iterable[tuple[str, bytes | Path]],
    reading: ReadOptions,
    changes: dict[str, Any],
) -> Job[BuildRequest]:
    """Import named files: paths are read where they are, and bytes are saved for the job.

    An `CatalogEntry` means that very corpus, even if it is renamed or another one takes its name.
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


def start_rebuild(corpus: str | CatalogEntry, changes: dict[str, Any]) -> Job[BuildRequest]:
    return _start(_request(corpus, changes))


def list_builds() -> list[Job[BuildRequest]]:
    return list_jobs(BuildRequest)


def names_being_built() -> set[str]:
    return {job.request.name for job in list_builds() if job.status().state == "running"}


def dismiss_ended(name: str) -> None:
    """Drop the reports on a corpus that has since changed or gone."""
    for job in list_builds():
        if job.request.name == name and job.status().state != "running":
            job.dismiss()


def _request(corpus: str | CatalogEntry, changes: dict[str, Any]) -> BuildRequest:
    if isinstance(corpus, CatalogEntry):
        return BuildRequest(corpus.name, corpus.id, changes)
    return BuildRequest(catalog.clean_name(corpus), "", changes)


def _start(request: BuildRequest, uploads: Sequence[bytes] = ()) -> Job[BuildRequest]:
    check_writable()
    with explained():
        dismiss_ended(request.name)
        return start(request, uploads)
