"""The Similar page: a text's route and nearest articles, and translations like its sentences."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from clustering import ROOT
from language.lead import shorten
from nanameyomi import Corpus
from nanameyomi.analysis.explanations import explain_route
from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.figures.names import node_name
from nanameyomi.ingest import Article, find_field
from nanameyomi.messages import Translator
from nanameyomi.search.parallel import sentences_of, shared_spans
from nanameyomi.ui.common.address import number_below
from nanameyomi.ui.common.neighbours import N_NEIGHBOURS, describe_neighbours
from nanameyomi.ui.common.reasons import describe_rule, describe_steps
from nanameyomi.ui.common.report import show_report, skim_link
from nanameyomi.ui.common.session import choose_corpus
from nanameyomi.ui.common.stretches import marking, stretches
from nanameyomi.ui.common.templating import TEMPLATES

_N_EXAMPLES = 3  # for each sentence
_N_CHOICES = 30  # articles to pick from
_MAX_SENTENCES = 200
Result = TypeVar("Result")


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
                _compare(selection, article, row, text)
                if view == "similar"
                else _examples(snapshot, article)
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


def _choose_article(snapshot: Snapshot, text: Translator) -> tuple[Article, int | None]:
    """Let the user paste a text or pick an article. Only a picked one has a row."""
    state, entry = st.session_state, snapshot.entry
    picked = f"similar-row-{entry.id}"
    linked = number_below(st.query_params.pop("like", None), entry.build.n_rows)
    if linked is not None:
        state.update({"similar_input": "pick", "similar_query": "", picked: linked})
    if _switch("similar_input", ["paste", "pick"], text) == "paste":
        draft = st.text_area(text("draft"), height=340, key="draft", persist_state="session")
        st.button(text("find_similar"), type="primary")  # a click takes the text in
        return Article("", "", draft, None, {}), None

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


def _compare(
    selection: Selection, article: Article, row: int | None, text: Translator
) -> dict[str, Any]:
    """Gather a text's route, and its neighbours by exact search and by descent of the tree."""
    snapshot = selection.snapshot
    query = SimilarityQuery(snapshot, article.title, article.text, row)
    steps = describe_steps(selection, explain_route(snapshot, query.counts, query.leaf), text)
    exact, exact_ms = _timed(lambda: query.nearest(N_NEIGHBOURS))
    descent, descent_ms = _timed(lambda: query.nearest_by_descent(N_NEIGHBOURS))
    both = {neighbour.row for neighbour in exact} & {
        neighbour.row for neighbour in descent.neighbours
    }
    return {
        "steps": [
            step | {"rule": describe_rule(selection, step["node"], text)["summary"]}
            for step in steps
        ],
        "has_neighbours": bool(exact),
        "both": both,
        "lists": [
            (
                "exact",
                text("exact_note", n=snapshot.entry.build.n_articles, ms=exact_ms),
                describe_neighbours(snapshot, query, exact),
            ),
            (
                "descent",
                text(
                    "descent_note",
                    name=node_name(selection, descent.node, text),
                    n=snapshot.tree.size(descent.node),
                    ms=descent_ms,
                    n_both=len(both),
                    n_exact=len(exact),
                ),
                describe_neighbours(snapshot, query, descent.neighbours),
            ),
        ],
    }


def _examples(snapshot: Snapshot, article: Article) -> dict[str, Any]:
    """Find the translated sentences that are most like each sentence of the text."""
    memory, sentences = snapshot.contents.translations, sentences_of(article.text)

    def examples(sentence: str) -> list[dict[str, Any]]:
        found = []
        for row, pair, likeness, is_reversed in memory.closest(sentence, _N_EXAMPLES):
            like, other = pair[::-1] if is_reversed else pair
            marked = stretches(like, marking(like, shared_spans(like, sentence)))
            found.append({"article": row, "like": marked, "other": other, "likeness": likeness})
        return found

    return {
        "n_pairs": len(memory),
        "n_left_out": max(len(sentences) - _MAX_SENTENCES, 0),
        "sentences": [(sentence, examples(sentence)) for sentence in sentences[:_MAX_SENTENCES]],
    }


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """Do some work, and give its result with the milliseconds that it took."""
    started = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - started)
