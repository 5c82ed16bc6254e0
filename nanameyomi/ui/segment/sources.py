"""Where texts come from: the samples, opened texts, corrections and corpora."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import streamlit as st

from language.lead import headline
from nanameyomi import Corpus
from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.texts import read_labelled
from nanameyomi.messages import Translator
from nanameyomi.paths import SAMPLE_ESSAYS
from nanameyomi.segments import corrections
from nanameyomi.ui.common.address import number_below
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.segment.adding import OPENED, show_adding
from nanameyomi.ui.segment.bench import Bench
from segmentation.labelled import LabelledText, merge_answers

SAMPLES, CORRECTED = "samples", "corrected"
_MAX_HEADLINES = 100
_MAX_LABEL = 60


@cache
def samples() -> list[LabelledText]:
    return merge_answers(
        read_labelled([(SAMPLE_ESSAYS.name, SAMPLE_ESSAYS)], ReadOptions(), Receipt())
    )


def _collections(bench: Bench) -> dict[str, list[LabelledText]]:
    return {
        SAMPLES: samples(),
        OPENED: [*bench.opened.values()],
        CORRECTED: corrections.all_texts(),
    }


def known_texts(bench: Bench) -> dict[str, LabelledText]:
    """By fingerprint, all that can be trained on or tested."""
    return {one.fingerprint: one for texts in _collections(bench).values() for one in texts}


def choose_text(bench: Bench, text: Translator) -> LabelledText | None:
    collections = {name: texts for name, texts in _collections(bench).items() if texts}
    corpora = {corpus.id: corpus for corpus in current_session().library.corpora()}
    _follow_link(bench, corpora)
    sources = {name: text(f"source_{name}") for name in collections}
    sources |= {id_: text("source_corpus", name=corpus.name) for id_, corpus in corpora.items()}
    source = bench.ask(
        st.selectbox, "source", text("source"), sources, label_visibility="collapsed", width=230
    )
    texts: Mapping[Any, LabelledText] = (
        _find_articles(bench, corpora[source], text)
        if source in corpora
        else {own.fingerprint: own for own in collections[source]}
    )
    chosen = bench.ask(
        st.selectbox,
        f"text-{source}",
        text("which_text"),
        numbered_titles(texts),
        label_visibility="collapsed",
    )
    show_adding(bench, text, reads_markers=False)
    return texts.get(chosen)


def numbered_titles(texts: Mapping[Any, LabelledText]) -> dict[Any, str]:
    """No two are the same, which a selectbox needs."""
    return {
        key: f"{number}. {headline(own.title, own.text)[:_MAX_LABEL]}"
        for number, (key, own) in enumerate(texts.items(), 1)
    }


def _follow_link(bench: Bench, corpora: dict[str, Corpus]) -> None:
    """The Skim page links to an article by its corpus and row."""
    corpus, written = (st.query_params.pop(key, "") for key in ("corpus", "article"))
    if (
        corpus in corpora
        and (row := number_below(written, corpora[corpus].entry.build.n_rows)) is not None
    ):
        bench.chosen |= {"source": corpus, f"text-{corpus}": row}
        st.session_state[f"segment-find-{corpus}"] = ""


def _find_articles(bench: Bench, corpus: Corpus, text: Translator) -> dict[int, LabelledText]:
    words = st.text_input(
        text("find_headline"),
        placeholder=text("find_headline"),
        key=f"segment-find-{corpus.id}",
        persist_state="session",
        label_visibility="collapsed",
        width=170,
    ).strip()
    chosen = None if words else bench.chosen.get(f"text-{corpus.id}")
    articles = corpus.records.with_words(words, _MAX_HEADLINES, also=chosen)
    return {row: LabelledText(own.id, own.title, own.text) for row, own in articles.items()}


def choose_labelled(bench: Bench, text: Translator) -> list[LabelledText]:
    """A correction takes the place of the answers that its text came with."""
    collections = {
        name: labelled
        for name, texts in _collections(bench).items()
        if (labelled := [one for one in texts if one.answers])
    }
    # A set is chosen when it first has texts, but the samples only while nothing else is opened.
    new = collections.keys() - bench.offered_sets - ({SAMPLES} if OPENED in collections else set())
    bench.chosen["sets"] = [*{*bench.chosen.get("sets", []), *new}]
    bench.offered_sets = {*collections}
    labels = {
        name: text("labelled_set", name=text(f"source_{name}"), n=len(own))
        for name, own in collections.items()
    }
    chosen = bench.ask(
        st.pills, "sets", text("labelled_sets"), labels, selection_mode="multi", wrap=True
    )
    with st.container(horizontal=True, gap="xsmall"):
        show_adding(bench, text, reads_markers=True)
    texts = {
        own.fingerprint: own for name in collections if name in chosen for own in collections[name]
    }
    return [*texts.values()]
