"""Months of random use, with kills, against a plain dictionary of what should be there."""

import copy
import json
import os
import random
from dataclasses import dataclass, field

import pytest

from nanameyomi.storage import catalog, marks
from tests.commands import lines, succeed
from tests.killing import KILLED, killer
from tests.opening import files_with, reopen, selected

N_STEPS = 45
ANSWERS = ["特になし", "値段が高い", "店員が親切"]


@dataclass
class Model:
    versions: dict = field(default_factory=dict)  # an article's texts by its id, oldest first
    removed: set = field(default_factory=set)
    answer_files: list = field(default_factory=list)
    # For each import that added something, the (id, text) of its articles and its answers.
    batches: list = field(default_factory=list)
    notes: dict = field(default_factory=dict)

    def take(self, rows, answers, erased):
        pairs = [(row["id"], row["text"]) for row in rows if row["text"] not in erased]
        new = [(id_, text) for id_, text in pairs if text not in self.versions.get(id_, [])]
        answers = [] if answers in self.answer_files else answers
        for id_, text in new:
            self.versions.setdefault(id_, []).append(text)
        self.answer_files += [answers] * bool(answers)
        self.batches += [(new, answers)] * bool(new or answers)

    def undo(self):
        new, answers = self.batches.pop()
        self.answer_files = [file for file in self.answer_files if file != answers]
        for id_, text in new:
            if text in self.versions.get(id_, []):
                self.versions[id_].remove(text)
                if not self.versions[id_]:
                    self.drop(id_)

    def drop(self, id_):
        self.removed.discard(id_)
        self.notes.pop(id_, None)
        return self.versions.pop(id_)

    def visible(self):
        shown = self.versions.keys() - self.removed
        return (
            {id_: self.versions[id_] for id_ in shown},
            sorted(answer for file in self.answer_files for answer in file),
            {id_: note for id_, note in self.notes.items() if id_ in shown},
        )


def observe():
    """The same as `Model.visible`, from the product. The tree must hold just those articles."""
    stored = lines("articles", "news")
    in_tree = [id_ for node in lines("tree", "news") for id_ in node["articles"]]
    assert sorted(in_tree) == sorted(line["id"] for line in stored)
    versions = {
        line["id"]: [version["text"] for version in [*line.get("earlier_versions", []), line]]
        for line in stored
        if line["title"]
    }
    selection = selected(corpus := reopen())
    noted = [row for row in selection.marks.picks if corpus.contents.is_present[row]]
    notes = {corpus.articles([row])[0].id: selection.marks.pick(row).note for row in noted}
    return versions, sorted(line["text"] for line in stored if not line["title"]), notes


class Editor:
    """Each method is something that an editor does. It changes the model and returns a command."""

    def __init__(self, rng, sample_rows, folder):
        self.rng, self.folder = rng, folder
        self.pool = [
            {key: row[key] for key in ("id", "title", "text", "date")} for row in sample_rows
        ]
        self.pool = rng.sample(self.pool, 25)
        self.model, self.erased, self.backup = Model(), set(), None
        self.sent = []  # every import so far, to be sent again

    def send(self, rows, answers=()):
        self.sent.append((rows, answers := [*answers]))
        self.model.take(rows, answers, self.erased)
        tables = {"articles": rows, "answers": [{"text": text} for text in answers]}
        paths = {self.folder / f"{name}.jsonl": table for name, table in tables.items() if table}
        for path, table in paths.items():
            path.write_text("".join(json.dumps(row) + "\n" for row in table))
        return ["import", "news", *paths]

    def some_id(self):
        """Never the first article, so that the corpus is not left empty."""
        return self.rng.choice([*self.model.versions][1:] or [None])

    def add(self):
        # Files of one length, so that none is another that has grown.
        answers = self.rng.choices(ANSWERS, k=4) if self.rng.random() < 0.5 else []
        return self.send(self.rng.sample(self.pool, 4), answers)

    def add_again(self):
        return self.send(*self.rng.choice(self.sent))

    def correct(self):
        row = self.rng.choice([row for row in self.pool if row["id"] in self.model.versions])
        return self.send([row | {"text": f"{row['text']}\n（第{len(self.sent)}報）"}])

    def remove(self):
        if id_ := self.some_id():
            self.model.removed.add(id_)
            return ["remove", "news", id_]

    def restore(self):
        self.model.removed.clear()
        return ["restore", "news"]

    def erase(self):
        if id_ := self.some_id():
            # Versions of undone batches are still stored, so they go too. Sending none of this
            # article's other versions again keeps the model as plain as a dictionary.
            self.erased.update(self.model.drop(id_))
            self.pool = [row for row in self.pool if row["id"] != id_]
            self.sent = [
                ([row for row in rows if row["id"] != id_ or row["text"] in self.erased], answers)
                for rows, answers in self.sent
            ]
            self.sent = [(rows, answers) for rows, answers in self.sent if rows or answers]
            self.backup = None
            return ["remove", "news", id_, "--erase"]

    def undo(self):
        if len(self.model.batches) > 1:
            self.model.undo()
            return ["batches", "news", "--undo"]

    def rebuild(self):
        return ["rebuild", "news", "--leaf-size", self.rng.randint(2, 6)]

    def back_up(self):
        self.backup = copy.deepcopy(self.model)
        return ["export", "news", self.folder / "news.nanameyomi", "--force"]

    def go_back(self):
        if self.backup:
            succeed("delete", "news")
            succeed("bin", "--empty")
            self.model = copy.deepcopy(self.backup)
            return ["import", "news", self.folder / "news.nanameyomi"]

    def note(self):
        corpus, id_ = (
            reopen(),
            self.rng.choice(sorted(self.model.versions.keys() - self.model.removed)),
        )
        ids = corpus.contents.ids()
        (row,) = (row for row in corpus.tree.order.tolist() if ids[row] == id_)
        row, note = corpus.contents.corrections.first_stored(row), f"note {self.rng.random()}"
        marks.set_note(corpus.entry.folder, row, note, self.model.notes.get(id_, ""))
        self.model.notes[id_] = note


STEPS = [Editor.add] * 3 + [Editor.correct, Editor.undo, Editor.back_up] * 2
STEPS += [
    Editor.add_again,
    Editor.remove,
    Editor.restore,
    Editor.erase,
    Editor.rebuild,
    Editor.go_back,
    Editor.note,
]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("seed", range(int(os.environ.get("MODEL_TEST_SEEDS", 3))))
def test_the_corpus_is_what_a_dictionary_says(seed, sample_rows, tmp_path, home):
    rng, n_kills = random.Random(seed), 0
    editor = Editor(rng, sample_rows, tmp_path)
    succeed(*editor.send(editor.pool[:8]), "--leaf-size", 3)
    with killer() as run:
        for step in rng.choices(STEPS, k=N_STEPS):
            before = copy.deepcopy(editor.model).visible()
            if command := step(editor):
                status = run(rng.choice([0, rng.randint(1, 500)]), *command)
                if status == KILLED:
                    n_kills += 1
                    now = observe() if catalog.find("news") else before
                    assert now in (before, editor.model.visible())
                    status = finish(step, command, run, editor)
                assert status == 0
            assert observe() == editor.model.visible(), step.__name__
    assert n_kills >= 3
    kept = "".join(text for texts in editor.model.versions.values() for text in texts)
    kept += "".join(row["text"] for row in editor.pool)
    for text in editor.erased:
        assert text[:40] in kept or files_with(text[:40], home) == []


def finish(step, command, run, editor):
    """What a user does after a kill: looks whether it went through, and if not runs it again."""
    if step is Editor.undo:
        is_done = len(lines("batches", "news")) == len(editor.model.batches)
    else:
        is_done = step is Editor.go_back and catalog.find("news")
    status = 0 if is_done else run(0, *command)
    return 0 if step is Editor.erase else status  # whose id is unknown if it had gone through
