"""The stored corpora, and what can be done to each."""

import io
import re
from datetime import date, datetime

import streamlit as st

from nanameyomi.corpus import backups, bin, database, library, upkeep
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.shared import release_shared
from nanameyomi.jobs import builds
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.dialogs import confirm
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.progress import follow
from nanameyomi.ui.text import Text
from nanameyomi.ui.tree_options import choose_settings
from nanameyomi.ui.upload import aim_at
from nanameyomi.ui.visit import go_to_desk
from nanameyomi.ui.welcome import SAMPLE_NAMES, offer_sample


def show_shelf(listing: library.Listing, text: Text) -> None:
    for problem in listing.unreadable.values():
        show(text.of(problem), "problem")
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
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(text("skim"), key=f"skim-{entry.id}", type="primary"):
            go_to_desk(entry)
        if not is_read_only():
            _offer_changes(entry, text)
    if build.effort:
        with st.expander(text("effort_heading")):
            st.markdown(text("effort_table", **build.effort))


def _offer_changes(entry: library.Entry, text: Text) -> None:
    st.button(text("extend"), f"extend-{entry.id}", on_click=aim_at, args=(entry.name,))
    forms = {"rename": _rename, "rebuild": _rebuild, "back_up": _back_up, "delete": _delete}
    for action, form in forms.items():
        if st.button(text(action), key=f"{action}-{entry.id}"):
            st.dialog(text(action), width="medium")(form)(entry, text)
    n_removed = entry.build.n_rows - entry.build.n_articles
    if n_removed and st.button(text("removed_articles", n=n_removed), f"restore-{entry.id}"):
        st.dialog(text("restore_heading"), width="large")(_restore)(entry, text)


def _rename(entry: library.Entry, text: Text) -> None:
    with st.form("rename", border=False):
        name = st.text_input(text("corpus_name"), entry.name, library.MAX_NAME_LENGTH)
        if st.form_submit_button(text("save"), type="primary"):
            with problems_shown(text):
                library.rename(library.name_now(entry), name)
                builds.dismiss_ended(entry.name)
                st.rerun()


def _rebuild(entry: library.Entry, text: Text) -> None:
    show(entry.name, "name")
    changes = choose_settings(entry.build.settings, f"rebuild-{entry.id}", text)
    st.caption(text("rebuild_note"))
    if st.button(text("build"), type="primary"):
        follow(builds.start_rebuild(entry, changes))
        st.rerun()


def _restore(entry: library.Entry, text: Text) -> None:
    with database.connect(entry.folder) as stored:
        rows = stored.removed_rows()
        table = [
            {"ID": own.id, text("role_title"): own.headline()} for own in map(stored.article, rows)
        ]
    chosen = st.dataframe(table, hide_index=True, on_select="rerun")["selection"]["rows"]
    if st.button(text("restore_chosen" if chosen else "restore_all"), type="primary"):
        with problems_shown(text):
            upkeep.restore(library.name_now(entry), [rows[place] for place in chosen] or rows)
            st.rerun()


def _delete(entry: library.Entry, text: Text) -> None:
    show(entry.name, "name")
    st.markdown(text("delete_warning", n=entry.build.n_articles))
    if confirm(text("to_the_bin"), text):
        with problems_shown(text), explained():
            release_shared()
            bin.delete(library.name_now(entry))
            builds.dismiss_ended(entry.name)
            st.rerun()


def _back_up(entry: library.Entry, text: Text) -> None:
    """Made here and not at the click, so that a failure can be shown."""
    st.markdown(text("back_up_note"))
    with problems_shown(text), st.spinner(text("backing_up"), show_time=True):
        backups.write(library.name_now(entry), file := io.BytesIO())
        name = re.sub(r"[^\w-]+", "_", entry.name) + f"-{date.today()}{backups.SUFFIX}"
        st.download_button(text("download"), file, name, type="primary", on_click="ignore")
