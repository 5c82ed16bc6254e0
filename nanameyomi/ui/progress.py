"""Builds under way, and how ended ones went. They are read from disk, so a reload keeps them."""

import time

import streamlit as st

from nanameyomi.corpus import library
from nanameyomi.corpus.jobs import Job, Status, list_jobs
from nanameyomi.messages import Message
from nanameyomi.ui.escaping import show
from nanameyomi.ui.shell import SKIM_PAGE
from nanameyomi.ui.text import Text

_FOLLOWED = "followed_job"
_POLL_SECONDS = 0.4


def follow(job: Job) -> None:
    """Open the job's corpus as soon as it is built, unless the receipt has something to say."""
    st.session_state[_FOLLOWED] = job.id


def open_corpus(entry: library.Entry) -> None:
    st.switch_page(SKIM_PAGE, query_params={"corpus": entry.id})


def show_jobs(text: Text) -> None:
    for job in list_jobs():
        status = job.status()
        with st.container(border=True, key=f"job-{job.id}"):
            show(job.request.name, "name")
            if status.state == "running":
                _show_running(job, text)
            else:
                _show_ended(job, status, text)


@st.fragment(run_every=_POLL_SECONDS)
def _show_running(job: Job, text: Text) -> None:
    status = job.status()
    if status.state != "running":
        st.rerun()
    stage = Message(f"stage_{status.stage}").text(text.language)
    seconds = time.time() - job.request.started
    label = text(
        "progress", stage=text("cancelling") if job.is_cancelled else stage, seconds=seconds
    )
    st.progress(status.share_done, label)
    st.button(
        text("cancel"), key=f"cancel-{job.id}", on_click=job.cancel, disabled=job.is_cancelled
    )


def _show_ended(job: Job, status: Status, text: Text) -> None:
    lines = [message.text(text.language) for message in status.messages]
    entry = library.find(job.request.name) if status.state == "done" else None
    if entry and len(lines) <= 1 and st.session_state.get(_FOLLOWED) == job.id:
        job.dismiss()
        st.toast(lines[0] if lines else text("job_done"))  # the totals, with no text of the user's
        open_corpus(entry)
    st.markdown(text(f"job_{status.state}"))
    if lines:
        show("\n".join(lines), "problem" if status.state == "failed" else "note")
    with st.container(horizontal=True):
        if entry and st.button(text("skim"), key=f"open-{job.id}", type="primary"):
            job.dismiss()
            open_corpus(entry)
        st.button(text("dismiss"), key=f"dismiss-{job.id}", on_click=job.dismiss)
