"""A card for each training or comparison that is running or has ended. They are read from disk."""

from typing import Any

import streamlit as st

from nanameyomi.build.jobs.job import Job, list_jobs
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.segments.jobs import ComparisonRequest, TrainingRequest
from nanameyomi.segments.reports import ComparisonReport
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.common.progress import POLL_SECONDS, report, show_progress
from nanameyomi.ui.segment.state import SegmentPageState


def show_jobs(state: SegmentPageState, view: str, text: Translator) -> None:
    """Show everyone's jobs, since models are shared. A demo's visitors see only their own."""
    jobs: list[Job[Any]] = [*list_jobs(TrainingRequest), *list_jobs(ComparisonRequest)]
    with st.container(key="studies"):
        for job in jobs:
            if job.id in state.started_jobs or not is_read_only():
                is_running = job.status().state == "running"
                card = st.fragment(_show_card, run_every=POLL_SECONDS if is_running else None)
                card(job, state, view, text)


def _show_card(job: Job[Any], state: SegmentPageState, view: str, text: Translator) -> None:
    if (status := job.status()).state == "dismissed":  # by another tab
        return
    is_training = isinstance(job.request, TrainingRequest)
    title = text("train_job", name=job.request.name) if is_training else text("comparison_job")
    with st.container(border=True, key=f"job-{job.id}", gap="xsmall"):
        if status.state == "running":
            show(title, "name")
            return show_progress(job, status, text)
        with st.container(horizontal=True, vertical_alignment="center"):
            show(f"{title} · {text(f'study_{status.state}')}", "name")
            if status.state == "done":
                _offer_result(job, state, view, text)
            st.button(text("dismiss"), f"dismiss-{job.id}", on_click=job.dismiss)
        if status.messages:
            show(report(status.messages, text), "problem")


def _offer_result(job: Job[Any], state: SegmentPageState, view: str, text: Translator) -> None:
    """Offer a finished job's result, or take it at once in the tab and view that asked.

    Anywhere else, taking it would change the model or the view under someone who is correcting a
    text.
    """
    is_training = isinstance(job.request, TrainingRequest)
    home_view, take = ("train", _choose_model) if is_training else ("compare", _show_report)
    is_waiting_here = job.id in state.started_jobs and view == home_view
    label = text("train_take" if is_training else "comparison_take")
    if is_waiting_here or st.button(label, f"take-{job.id}", type="primary"):
        if result := job.result():
            take(result, state, text)
            if isinstance(job.request, ComparisonRequest):
                state.compared = job.request.digest
        job.dismiss()
        st.rerun()


def _choose_model(result: dict[str, Any], state: SegmentPageState, text: Translator) -> None:
    state.chosen["model"] = result["name"]
    state.n_restarts += 1  # empties the name in the form
    state.notices.append(text("trained", name=result["name"], n=result["n_texts"]))


def _show_report(result: dict[str, Any], state: SegmentPageState, text: Translator) -> None:
    state.chosen["view"] = "compare"
    state.comparison = ComparisonReport.from_json(result)
