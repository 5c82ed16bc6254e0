"""Jobs under way, and how ended builds went. They are read from disk, so a reload keeps them."""

import time

import streamlit as st

from nanameyomi.api.types import CatalogEntry, DamagedIndexError
from nanameyomi.build.jobs.builds import BuildRequest, list_builds, start_rebuild
from nanameyomi.build.jobs.job import Job, JobStatus, Kind
from nanameyomi.messages import Message, Translator
from nanameyomi.progress import time_left
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.common.session import current_session, go_to_skim

POLL_SECONDS = 0.4
_FOLLOWED = "followed_job"
_MAX_LINES = 200
# A receipt with only these messages need not be read first. Skim shows the last two itself.
_ROUTINE_MESSAGES = {"receipt", "routed", "rebuild_advised"}


def follow(job: Job[BuildRequest]) -> None:
    """Open the corpus if this page sees the job succeed, unless the receipt has notes to read."""
    st.session_state[_FOLLOWED] = job.id


def show_repair(damaged: DamagedIndexError, text: Translator) -> None:
    """Rebuild a corpus that has lost index files, and show the progress in place of the page.

    A rebuild that has failed is shown and not started again.
    """
    name = damaged.entry.name
    if damaged.entry not in (corpus.entry for corpus in current_session().library.corpora()):
        st.rerun()  # later builds have only cleared its files away
    if is_read_only():
        raise damaged
    rebuilds = (
        job for job in list_builds() if job.request.name == name and job.request.files is None
    )
    job = next((job for job in rebuilds if job.status().state in ("running", "failed")), None)
    follow(job := job or start_rebuild(damaged.entry, {}))
    show(text.of(Message("repairing", {"name": name})), "notice")
    show_jobs(text, [job])


def show_jobs(text: Translator, only: list[Job[BuildRequest]] | None = None) -> None:
    """Draw a card for each build that is running or has ended, or for `only` these."""
    for job in only or list_builds():
        if (status := job.status()).state == "dismissed":  # by another tab, just now
            continue
        with st.container(border=True, key=f"job-{job.id}", gap="xsmall"):
            show(job.request.name, "name")
            if status.state == "running":
                _show_running(job, text)
            else:
                _show_ended(job, status, text)


@st.fragment(run_every=POLL_SECONDS)
def _show_running(job: Job[BuildRequest], text: Translator) -> None:
    """Redraw a job's progress until it ends, and then go on to Skim if the job is followed."""
    status = job.status()
    if status.state != "running":
        entry, is_followed = _built_corpus(job, status), st.session_state.get(_FOLLOWED) == job.id
        if (
            entry
            and is_followed
            and {message.key for message in status.messages} <= _ROUTINE_MESSAGES
        ):
            job.dismiss()
            go_to_skim(entry, _short_receipt(status.messages[0], text) if status.messages else "")
        st.rerun()
    show_progress(job, status, text)


def show_progress(job: Job[Kind], status: JobStatus, text: Translator) -> None:
    """Draw the bar and the Cancel button of a running job of any kind."""
    stage = text.of(Message(f"stage_{status.stage}"))
    doing = text("cancelling") if job.is_cancelled else stage
    parts = [doing, text("elapsed", seconds=time.time() - job.started)]
    if status.seconds_left is not None:
        parts.append(text.of(time_left(status.seconds_left)))
    st.progress(status.share_done, " · ".join(parts))
    st.button(text("cancel"), f"cancel-{job.id}", on_click=job.cancel, disabled=job.is_cancelled)


def _show_ended(job: Job[BuildRequest], status: JobStatus, text: Translator) -> None:
    st.markdown(text(f"job_{status.state}"))
    if status.messages:
        show(report(status.messages, text), "problem" if status.state == "failed" else "note")
    with st.container(horizontal=True):
        entry = _built_corpus(job, status)
        if entry and st.button(text("skim"), key=f"open-{job.id}", type="primary"):
            job.dismiss()
            go_to_skim(entry)
        if len(status.messages) > 1:
            st.download_button(
                text("save_receipt"),
                lambda: report(status.messages, text, len(status.messages)).encode("utf-8-sig"),
                "receipt.txt",
                key=f"receipt-{job.id}",
                on_click="ignore",
            )
        st.button(text("dismiss"), key=f"dismiss-{job.id}", on_click=job.dismiss)


def _short_receipt(totals: Message, text: Translator) -> str:
    """Say only how many articles were imported, unless some rows were not."""
    n_added = totals.details["n_added"]
    return text("imported", n=n_added) if n_added == totals.details["n_rows"] else text.of(totals)


def _built_corpus(job: Job[BuildRequest], status: JobStatus) -> CatalogEntry | None:
    return job.request.find_corpus() if status.state == "done" else None


def report(messages: list[Message], text: Translator, limit: int = _MAX_LINES) -> str:
    """Word messages one to a line, and say how many are left out past the limit."""
    lines = [text.of(message) for message in messages[:limit]]
    return "\n".join(
        lines + [text("more_lines", n=len(messages) - limit)] * (len(messages) > limit)
    )
