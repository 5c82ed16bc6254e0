"""The route that takes the browser's actions, without a browser."""

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from nanameyomi import log
from nanameyomi.segments import corrections
from nanameyomi.storage import bin, marks
from nanameyomi.storage.marks import Pick
from nanameyomi.ui.server import routes, saving
from nanameyomi.ui.server.visitors import Visitor
from nanameyomi.ui.skim.actions import digest_of
from tests.opening import reopen, selected

HEADERS = {"X-Nanameyomi-Visitor": "none"}
SOURCE = {"id": "a", "title": "", "text": "一だ。二だ。三だ。四だ。"}


@pytest.fixture
def client():
    return TestClient(Starlette(routes=routes.routes()))


@pytest.fixture
def send(client):
    def send(*actions, first=1, sender="tab", headers=HEADERS):
        items = [
            {"sender": sender, "number": number, "action": action}
            for number, action in enumerate(actions, first)
        ]
        return client.post("/actions", json=items, headers=headers).json()

    return send


def star(corpus, row):
    return {"kind": "star", "corpus": corpus.entry.id, "rows": [row], "value": True}


def on_branch(kind, corpus, **scope):
    digest = digest_of(selected(corpus, **scope).tree.rows(1))
    details = {"scope": scope, "kept": [], "node": 1, "digest": digest}
    return {"kind": kind, "corpus": corpus.entry.id, **details}


def boundary(offset, value, source=SOURCE, seen=()):
    return {"kind": "boundary", "source": source, "seen": seen, "offset": offset, "value": value}


def test_a_batch_stops_at_a_refusal_which_is_given_in_both_languages(send, build):
    corpus = build()
    actions = [star(corpus, 1), star(corpus, 150), star(corpus, 2)]
    stored, refused = send(*actions)
    assert stored == {} and "no longer has" in refused["refusal"]["en"]
    assert "ありません" in refused["refusal"]["ja"]
    assert send(*actions) == [stored, refused]
    assert [*selected(corpus).marks.picks] == [1]
    bin.delete("news")
    assert "deleted" in send(star(corpus, 2), first=3)[0]["refusal"]["en"]


def test_a_malformed_action_is_refused_and_logged(send, build):
    corpus = build()
    (outcome,) = send(star(corpus, 1) | {"kind": "note"})
    assert "KeyError" in outcome["refusal"]["en"] and "in _mark" in log.path().read_text()
    assert selected(corpus).marks.picks == {}


def test_a_branch_that_has_changed_since_it_was_shown_is_left_alone(send, build):
    corpus = build()
    action = on_branch("remove_branch", corpus, only="unread")
    marks.set_read(corpus.entry.folder, corpus.tree.rows(1)[:1], True)
    assert "gained or lost" in send(action)[0]["refusal"]["en"]
    assert reopen().entry.build.n_articles == 150


def test_a_removal_that_comes_again_does_not_undo_a_restoration(send, build):
    corpus = build()
    action = on_branch("remove_branch", corpus)
    (outcome,) = send(action)
    assert reopen().entry.build.n_articles == 150 - corpus.tree.size(1)
    assert send(action) == [{}]
    send(outcome["notice"]["undo"], sender="another tab")
    assert send(action) == [{}]
    assert reopen().entry.build.n_articles == 150


def test_a_late_read_mark_spares_a_version_that_came_meanwhile(send, add, sample_rows):
    before = add(sample_rows[:30])
    after = add([sample_rows[0] | {"id": "later", "text": sample_rows[0]["text"] + "続報がある。"}])
    assert 30 in after.contents.versions(0)
    send(star(before, 0) | {"kind": "read", "n_rows": 30})
    assert selected(after).marks.is_read[[0, 30]].tolist() == [True, False]


def test_two_tabs_corrections_add_up_and_a_repeat_revives_nothing(send):
    spaced = SOURCE | {"text": "一だ。\n二だ。\n三だ。\n四だ。"}
    send(boundary(3, True, seen=[9]))
    send(boundary(8, True, spaced), boundary(12, False, spaced), sender="another tab")
    assert corrections.find(SOURCE["text"]).answers == {"": (4, 8)}
    corrections.discard(SOURCE["text"])
    assert send(boundary(3, True, seen=[9])) == [{}]
    assert corrections.all_texts() == []


def test_read_only_takes_marks_only_into_a_visitors_copy(send, build, monkeypatch):
    corpus, visitor = build(), Visitor()
    monkeypatch.setenv("NANAMEYOMI_READ_ONLY", "1")
    headers = {"X-Nanameyomi-Visitor": visitor.id}
    assert "read-only" in send(star(corpus, 1))[0]["refusal"]["en"]
    assert send(star(corpus, 1), headers=headers) == [{}]
    for action in (star(corpus, 1) | {"kind": "remove"}, boundary(3, True)):
        assert "read-only" in send(action, first=2, headers=headers)[0]["refusal"]["en"]
    assert visitor.library.open("news").marks.load().picks == {1: Pick(True)}
    assert (selected(corpus).marks.picks, reopen().entry.build.n_articles) == ({}, 150)


def test_what_another_site_could_send_is_turned_away(client, monkeypatch):
    items = [{"sender": "tab", "number": 1, "action": boundary(3, True)}]
    for headers in ({}, HEADERS | {"Sec-Fetch-Site": "same-site"}):
        assert client.post("/actions", json=items, headers=headers).status_code == 403
    assert "access-control-allow-origin" not in client.options("/actions").headers
    assert client.post("/actions", content="[1]", headers=HEADERS).status_code == 400
    monkeypatch.setattr(saving, "MAX_BYTES", 10)
    assert client.post("/actions", json=items, headers=HEADERS).status_code == 413
    assert corrections.all_texts() == []
