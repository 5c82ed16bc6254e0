"""Runs each feature as a command, from the start of its process to its exit."""

from collections.abc import Callable
from functools import partial

from benchmarks.common import run_command
from benchmarks.features.in_library import NAME, current, star_some, words_to_edit
from benchmarks.features.inputs import EXPORTS, QUERY, SINCE, SOURCE, Inputs, Steps
from nanameyomi.paths import data_folder
from nanameyomi.storage.backups import SUFFIX


def command(*arguments: object) -> Callable[[], object]:
    return partial(run_command, *arguments)


def steps(inputs: Inputs) -> Steps:
    output = data_folder("output")
    yield "start, or `--help`", command("--help")
    for kind, path in inputs.formats.items():
        yield f"read {kind}", command("import", kind, path)
    yield "import", command("import", NAME, inputs.articles)
    for criterion in ("variance", "topic"):
        yield f"rebuild as `{criterion}`", command("rebuild", NAME, "--criterion", criterion)
    yield "open", command("tree", NAME, "--depth", 1)
    yield "search", command("search", NAME, QUERY)
    yield "similar articles", command("similar", NAME, inputs.draft)
    yield "rewrites", command("rewrites", NAME)
    yield "filter", command("search", NAME, QUERY, "--since", SINCE, "--where", "source", SOURCE)
    yield "stories", command("stories", NAME, "--top", 10)
    yield "compare outlets", command("compare", NAME, "--by", "source")
    star_some(snapshot := current())
    for name, suffix in (EXPORTS | {"back up": SUFFIX}).items():
        yield name, command("export", NAME, output / f"export{suffix}")
    for kind, words in words_to_edit(snapshot).items():
        yield kind, command("vocabulary", NAME, f"--{kind}", *words)
    yield "merge branches", command("edit-tree", NAME, "--merge", 1, "--merge", 2)
    yield "add a batch", command("import", NAME, inputs.batch)
    yield "undo a batch", command("batches", NAME, "--undo")
    yield "remove an article", command("remove", NAME, snapshot.articles([0])[0].id)
    yield "erase an article", command("remove", NAME, snapshot.articles([1])[0].id, "--erase")
    yield "segment a text", command("segment", inputs.long_text)
    yield "summarise it", command("summarize", inputs.long_text)
    yield "import by paragraph", command("import", "parts", inputs.long_text, "--by-paragraph")
    yield "train", command("train", inputs.labelled, "--out", output / "model.json")
    yield "compare methods", command("evaluate", inputs.labelled)
