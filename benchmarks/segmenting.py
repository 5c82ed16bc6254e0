"""Times segmentation on one core, the paper's experiments, and a redraw in Chromium."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import fugashi
import numpy as np
import psutil
from nltk.tokenize import TextTilingTokenizer

from benchmarks import common, stopwatch
from language.normalize import normalize
from language.sentences import split_sentences
from language.tagger import Tagger
from nanameyomi.paths import SAMPLE_ESSAYS
from tests.driving import running_server

N_RUNS = 3
N_EDITS = 15
_PEER_TEXTS = 25

_EDIT_WEIGHT = f"""(weight) => {{
  const started = performance.now();
  const input = document.querySelector(".workbench .inspector input[data-cue^=next]");
  input.value = weight;
  input.dispatchEvent(new Event("change", {{ bubbles: true }}));
  return ({stopwatch.UNTIL_REPAINT})(started, ".workbench");
}}"""


def time_command(*arguments: object) -> float:
    """Time a command on one core, from the start of Python."""

    def run() -> None:
        command = [sys.executable, "-m", "nanameyomi", *map(str, arguments)]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        with psutil.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=one_thread
        ) as process:
            process.cpu_affinity(process.cpu_affinity()[:1])
            assert process.wait() == 0

    return common.median_seconds(run, N_RUNS)


def flat_texts(*paths: Path) -> list[str]:
    return ["".join(map("".join, row["sections"])) for row in common.read_jsonl(*paths)]


def peer_speed(texts: list[str]) -> float:
    """Time NLTK's TextTiling on fugashi's words, renamed because it reads only Latin letters."""
    tagger, tiler = fugashi.Tagger(), TextTilingTokenizer(stopwords=[])
    letters = str.maketrans("0123456789", "abcdefghij")
    names: dict[str, str] = {}
    started, n_sentences = time.perf_counter(), 0
    for text in texts:
        sentences = [
            " ".join(
                names.setdefault(word.surface, f"{len(names)}".translate(letters))
                for word in tagger(sentence)
            )
            for sentence in text.split("。")
        ]
        tiler.tokenize("\n\n".join(sentences))
        n_sentences += len(sentences)
    return n_sentences / (time.perf_counter() - started)


def tagger_speed(texts: list[str]) -> float:
    """Time the tagger alone, which bounds our speed and shows how fast the machine is now."""
    sentences = [
        normalize(text[start:stop]) for text in texts for start, stop, _ in split_sentences(text)
    ]
    tagger = Tagger()
    return len(sentences) / common.median_seconds(
        lambda: [*tagger.tag_with_lemmas(sentences)], N_RUNS
    )


def time_segment(data: Path, home: Path) -> None:
    inputs = {
        "the dev files": flat_texts(*sorted((data / "sections").glob("*-dev.jsonl.gz"))),
        "livedoor": [
            row["text"] for row in common.read_jsonl(data / "articles" / "livedoor.jsonl.gz")
        ],
        "one text of 2 million characters": [
            "".join(flat_texts(data / "sections" / "essays-train.jsonl.gz"))[:2_000_000]
        ],
        "one essay": flat_texts(data / "sections" / "essays-dev.jsonl.gz")[:1],
    }
    common.heading("`segment --json`", "Sentences", "Seconds", "Sentences a second")
    for name, texts in inputs.items():
        (path := home / "texts.jsonl").write_text(
            "\n".join(json.dumps({"text": text}) for text in texts)
        )
        n_sentences, seconds = (
            sum(map(len, map(split_sentences, texts))),
            time_command("segment", path, "--json"),
        )
        common.row(name, f"{n_sentences:,}", f"{seconds:.2f}", f"{n_sentences / seconds:,.0f}")
    common.row(
        "NLTK's TextTiling, in process",
        "",
        "",
        f"{peer_speed(inputs['the dev files'][:_PEER_TEXTS]):,.0f}",
    )
    common.row("MeCab alone, in process", "", "", f"{tagger_speed(inputs['the dev files']):,.0f}")


def time_evaluate(data: Path, home: Path) -> None:
    essays = common.read_jsonl(data / "sections" / "essays-dev.jsonl.gz")[:24]
    (home / "essays.jsonl").write_text("\n".join(map(json.dumps, essays)))
    inputs = {
        "the 24 samples": SAMPLE_ESSAYS,
        "24 of essays-dev": home / "essays.jsonl",
        "wiki-train, 1,210 texts": data / "sections" / "wiki-train.jsonl.gz",
    }
    common.heading("`evaluate`: four experiments, baselines and the default", "Seconds")
    for name, path in inputs.items():
        common.row(name, f"{time_command('evaluate', path):.1f}")


def time_redraw(data: Path) -> None:
    text = "".join(flat_texts(data / "sections" / "essays-dev.jsonl.gz"))
    text = text[: split_sentences(text)[299].stop]
    with running_server() as address, stopwatch.chromium() as browser:
        page = stopwatch.new_page(browser)
        page.goto(f"{address}/segment")
        page.get_by_role("button", name="Paste").click()
        page.get_by_role("textbox", name="Text to cut").fill(text)
        page.get_by_role("button", name="Open the text").click()
        page.wait_for_selector('.gap[data-point="298"]')
        times = []
        for edit in range(N_EDITS):
            page.wait_for_timeout(1000)  # the time that it takes to type a number
            times.append(page.evaluate(_EDIT_WEIGHT, (-1) ** edit * (1 + edit / 10)))
    common.heading("A weight changes, 300 sentences", "Median", "Slowest")
    common.row("to the repaint", f"{np.median(times):.0f} ms", f"{max(times):.0f} ms")


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    with common.scratch_home() as home:
        time_segment(data, home)
        time_evaluate(data, home)
        time_redraw(data)


if __name__ == "__main__":
    main()
