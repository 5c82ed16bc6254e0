"""The stored corpora, and what can be done to each."""

import io
import re
from datetime import date, datetime

import streamlit as st

from nanameyomi.corpus import backups, bin, library, marks, writing
from nanameyomi.jobs import builds
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.dialogs import confirm
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.progress import follow
from nanameyomi.ui.taking_back import offer_removed, offer_undo, show_erasure_report
from nanameyomi.ui.text import Text
from nanameyomi.ui.tree_options import choose_settings
from nanameyomi.ui.upload import aim_at
from nanameyomi.ui.visit import go_to_desk
from nanameyomi.ui.welcome import SAMPLE_NAMES, offer_sample


def show_shelf(listing: library.Listing, text: Text) -> None:
    show_erasure_report(text)
    for corpus in listing.unreadable:
        with st.container(border=True, key=f"corpus-{corpus.id}", gap="xsmall"):
            show(text.of(corpus.problem), "problem")
            if not is_read_only() and st.button(text("delete"), f"delete-{corpus.id}"):
                st.dialog(text("delete"), width="medium")(_delete)(corpus, text)
    for entry in listing.entries:
        with st.container(border=True, key=f"corpus-{entry.id}", gap="xsmall"):
            _show_entry(entry, text)
    if not (is_read_only() or any(entry.name in SAMPLE_NAMES for entry in listing.entries)):
        offer_sample(text, is_primary=not listing.entries)
        st.caption(text("sample_note"))


def _show_entry(entry: library.Entry, text: Text) -> None:
    build = entry.build
    show(entry.name, "name")
    st.caption(
        text(
            "corpus_facts",
            articles=text("n_articles", n=build.n_articles),
            n_main=build.n_main_branches,
            criterion=text(f"criterion_{build.settings.criterion}"),
            leaf_size=build.settings.leaf_size,
            finished=datetime.fromisoformat(build.finished).astimezone(),
            seconds=build.seconds,
        )
    )
    if marks.is_missing(entry.folder) and not is_read_only():
        show(text("marks_missing"), "problem")
        if st.button(text("new_marks"), f"new-marks-{entry.id}"):
            writing.start_new_marks(entry)
            st.rerun()
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(text("skim"), key=f"skim-{entry.id}", type="primary"):
            go_to_desk(entry)
        if not is_read_only():
            _offer_changes(entry, text)
    if build.effort:
        with st.expander(text("effort_heading")):
            st.markdown(text("effort_table", **build.effort))


def _offer_changes(entry: library.Entry, text: Text) -> None:
    st.button(text("extend"), f"extend-{entry.id}", on_click=aim_at, args=(entry.id,))
    forms = {"rename": _rename, "rebuild": _rebuild, "back_up": _back_up, "delete": _delete}
    for action, form in forms.items():
        if st.button(text(action), key=f"{action}-{entry.id}"):
            st.dialog(text(action), width="medium")(form)(entry, text)
    offer_undo(entry, text)
    offer_removed(entry, text)


def _rename(entry: library.Entry, text: Text) -> None:
    with st.form("rename", border=False):
        name = st.text_input(text("corpus_name"), entry.name, library.MAX_NAME_LENGTH)
        if st.form_submit_button(text("save"), type="primary"):
            with problems_shown(text):
                writing.rename(entry, name)
                builds.dismiss_ended(entry.name)
                st.rerun()


def _rebuild(entry: library.Entry, text: Text) -> None:
    show(entry.name, "name")
    changes = choose_settings(entry.build.settings, f"rebuild-{entry.build.folders.fitted}", text)
    st.caption(text("rebuild_note"))
    if st.button(text("build"), type="primary"):
        follow(builds.start_rebuild(entry, changes))
        st.rerun()


def _delete(entry: library.Stored, text: Text) -> None:
    show(entry.name, "name")
    if isinstance(entry, library.Entry):
        st.markdown(text("delete_warning", n=entry.build.n_articles))
    else:
        st.markdown(text("delete_damaged_warning"))
    if confirm(text("to_the_bin"), text):
        with problems_shown(text):
            bin.delete(entry)
            builds.dismiss_ended(entry.name)
            st.rerun()


def _back_up(entry: library.Entry, text: Text) -> None:
    """Made here and not at the click, so that a failure can be shown."""
    st.markdown(text("back_up_note"))
    with problems_shown(text), st.spinner(text("backing_up"), show_time=True):
        name = re.sub(r"[^\w-]+", "_", entry.name) + f"-{date.today()}{backups.SUFFIX}"
        backups.write(entry, file := io.BytesIO())
        backups.verify(name, file)
        st.download_button(text("download"), file, name, type="primary", on_click="ignore")
