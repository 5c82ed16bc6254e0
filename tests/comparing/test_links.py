"""Every mark opens Skim on as many articles as it counts."""

import json
from urllib.parse import parse_qsl

import numpy as np
import pytest

from nanameyomi.analysis.selection import Scope
from nanameyomi.figures.comparing.views import with_defaults
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import read_scope
from nanameyomi.ui.compare.address import read_choices
from nanameyomi.ui.compare.page import describe_comparison, find_population
from nanameyomi.ui.skim.page import describe
from nanameyomi.ui.skim.place import find_place

TEXT = Translator("en")
VIEWS = [
    "view=table",
    "view=table&by=week&rows=column:source",
    "view=table&by=branch&rows=tag",
    "view=table&by=month&rows=search&typed=汐見 OR 台風, 県 -市",
    "view=words&by=column:category",
    "view=words&by=branch",
    "view=words&by=month&a=2026-04&b=2026-09",
    "view=words&by=tag&a=特集&b=要確認",
    "view=words&by=search&typed=球場, 県&a=球場&b=県",
    "view=time&unit=month",
    "view=time&rows=word&typed=台風、汐見",
    "view=network",
]
SCOPES = [
    "",
    "q=汐見&in.source=日報&since=2026-04-10",
    "q=県 台風&partial=1&own=0",
    "node=1",
    'tag=要確認&exact=[["search","台風","",true,0]]',
]


def compare(corpus, address):
    query = dict(parse_qsl(address))
    population = find_population(corpus, query, TEXT)
    choices = read_choices(query, population)
    view = json.loads(json.dumps(describe_comparison(corpus, population, choices, TEXT)))
    if view["need"]:
        return view, None
    return view, corpus.comparison.exhibit(population, with_defaults(population, choices))


def size_in_skim(corpus, address):
    if not address:
        return 0
    query = dict(parse_qsl(address))
    selection = corpus.select(read_scope(query))
    return selection.tree.size(find_place(selection, query).node)


@pytest.mark.parametrize("scope", SCOPES)
def test_skim_selects_as_many_as_each_mark_counts(news, scope):
    n_checked = 0
    for choices in VIEWS:
        view, exhibit = compare(news, f"{scope}&{choices}")
        assert exhibit or scope, view["need"]
        counted = dict(zip(view["targets"], exhibit.targets if exhibit else [], strict=True))
        for address, target in counted.items():
            assert size_in_skim(news, address) == target.n_articles, address
        n_checked += len(counted)
    assert n_checked > 150


def test_the_cell_that_is_drawn_is_the_cell_that_opens(news):
    view, _ = compare(news, "measure=count")
    (cells,) = view["figure"]["data"]
    sizes = [size_in_skim(news, view["targets"][place]) for place in np.ravel(cells["customdata"])]
    assert sizes == np.ravel(cells["z"]).tolist()


def test_a_term_is_not_a_search_and_skim_names_and_marks_it(reviews):
    view, _ = compare(reviews, "view=words&a=unhappy&b=happy&opinions=1")
    labels = {box["text"]: int(box["name"]) for box in view["figure"]["layout"]["annotations"]}
    query = dict(parse_qsl(view["targets"][labels["部屋 → 暗い"]]))
    assert not reviews.select(Scope(query='"部屋が暗い"')).is_selected.any()
    reviews.rebuild(leaf_size=3)
    selection = reviews.select(read_scope(query))
    shown = describe(selection, find_place(selection, query), {}, TEXT)
    assert shown["size"] == "20 articles"
    assert [item["label"] for item in shown["bar"][:2]] == ["feeling = unhappy", "Word: 部屋が暗い"]
    assert '["部屋も暗い", 3]' in json.dumps(shown["article"], ensure_ascii=False).replace(
        "です", ""
    )


@pytest.mark.parametrize(
    "exact",
    ["{", "3", '[["days","x/y"]]', '[["days","2026-01-01"]]', '[["branch","-1"]]', "[[1,2]]",
     '[["term","\\ud800"]]', '[["branch","1","",false,2]]', '[["nothing","x"]]'],
)  # fmt: skip
def test_a_mangled_condition_is_left_out(exact):
    assert read_scope({"exact": exact}) == Scope()


def test_the_page_opens_on_a_view_that_has_something_to_show(news):
    leaf = news.to_frame()["node"].mode()[0]
    for address, tab in [("", "Cross table"), (f"node={leaf}", "Distinctive words")]:
        tabs = compare(news, address)[0]["tabs"]
        assert [link["label"] for link in tabs if link["is_current"]] == [tab]
