"""The Similar page: a text's route and nearest articles, and translations like its sentences."""

import streamlit as st

from clustering import ROOT
from language.lead import shorten
from nanameyomi import Corpus
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.ingest import Article, find_field
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import LIKE_PARAMETER, number_below
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.report import show_report, skim_link
from nanameyomi.ui.common.session import choose_corpus
from nanameyomi.ui.common.templating import TEMPLATES
from nanameyomi.ui.similar.findings import compare_searches, find_examples
from nanameyomi.ui.similar.protocol import PastedText, PasteView

_N_CHOICES = 30  # articles to pick from


def show_similar(corpora: list[Corpus], text: Translator) -> None:
    """Draw the choice of a text on the left, and what is found for it on the right."""
    side, page = st.columns([1, 3], gap="large")
    with side:
        selection = choose_corpus(corpora, text).select()
        snapshot = selection.snapshot
        article, row = _choose_article(snapshot, text)
    views = ["similar"] + ["examples"] * bool(
        find_field("translation", snapshot.contents.facets.names)
    )
    with page:
        view = views[0] if len(views) == 1 else _switch("similar_view", views, text)
        if not (article.title + article.text).strip():
            st.info(text(f"{view}_help"))
            return
        with st.spinner(text("comparing")):
            values = (
                compare_searches(selection, article.title, article.text, row, text)
                if view == "similar"
                else find_examples(snapshot, article.text)
            )
        template = TEMPLATES.get_template(f"similar/{view}.html")
        show_report(template.render(values, text=text, link=skim_link(snapshot.entry)))


def _switch(key: str, options: list[str], text: Translator) -> str:
    """Draw a choice of views. It is kept outside the widget, whose labels follow the language."""
    chosen = st.session_state.get(key)
    st.session_state[key] = st.segmented_control(
        text(key),
        options,
        format_func=lambda option: text(f"{key}_{option}"),
        default=chosen if chosen in options else options[0],
        required=True,
        key=f"{key}-{text.language}",
        label_visibility="collapsed",
    )
    return str(st.session_state[key])


def _ask_for_draft(text: Translator) -> str:
    """Draw the box for a pasted text, and give what was last sent from it."""

    def take(request: PastedText) -> None:
        st.session_state["pasted_text"] = request["text"]

    pasted = str(st.session_state.get("pasted_text", ""))
    mount("similar/pasted", PasteView(text=pasted, words=text.starting_with("pasted_")), take)
    return pasted


def _choose_article(snapshot: Snapshot, text: Translator) -> tuple[Article, int | None]:
    """Let the user paste a text or pick an article. Only a picked one has a row."""
    state, entry = st.session_state, snapshot.entry
    picked = f"similar-row-{entry.id}"
    linked = number_below(st.query_params.pop(LIKE_PARAMETER, None), entry.build.n_rows)
    if linked is not None:
        state.update({"similar_input": "pick", "similar_query": "", picked: linked})
    if _switch("similar_input", ["paste", "pick"], text) == "paste":
        return Article("", "", _ask_for_draft(text), None, {}), None

    query = st.text_input(text("pick_query"), key="similar_query", persist_state="session")
    rows = (
        snapshot.contents.search(query).top(_N_CHOICES)
        if query.strip()
        else snapshot.ranked_rows(ROOT)
    )
    choices = rows[:_N_CHOICES].tolist()
    earlier = state.get(picked)
    is_kept = not query.strip() and earlier is not None and snapshot.contents.is_present[earlier]
    if is_kept and earlier not in choices:
        choices.insert(0, earlier)
    by_label = {
        f"{number}. {shorten(choice.headline(), 60)}": (choice, row)
        for number, (row, choice) in enumerate(
            zip(choices, snapshot.articles(choices), strict=True), 1
        )
    }
    place = choices.index(state[picked]) if state.get(picked) in choices else 0
    label = st.selectbox(
        text("skim_article"), by_label, place, placeholder=text("skim_no_articles")
    )
    article, state[picked] = by_label.get(label or "", (Article("", "", "", None, {}), None))
    st.text(shorten(article.text, 300))
    return article, state[picked]
