"""Reads SubRip and WebVTT subtitles as one article, without their numbers, times and tags."""

import html
import re
from collections.abc import Iterator

import pysubs2

from nanameyomi.ingest.lines import run_together
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source, suffix_of
from nanameyomi.ingest.tables import InputTable, document

_RUBY_OR_TIME = re.compile(r"<rt>.*?(?:</rt>|(?=</ruby>))|<\d[\d:.]+>")
_SENTENCE_END = re.compile(r"[。．.！!？?♪][」』）)\"”]*$")
_MIN_PUNCTUATED_SHARE = 0.15  # of the cues; with fewer, only the cues' ends part the sentences


def read_subtitles(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    kind = suffix_of(source.name)[1:]
    # A cue ends at a blank line. pysubs2 would take a later cue's name or a comment for its text.
    blocks = re.split(r"\n\s*\n", _RUBY_OR_TIME.sub("", options.text(source).replace("\r", "")))
    timed = (
        block[block.rfind("\n", 0, at) + 1 :] for block in blocks if (at := block.find("-->")) >= 0
    )
    written = "\n\n".join(timed if kind == "vtt" else blocks)
    cues: list[str] = []
    shown: list[str] = []
    for event in pysubs2.SSAFile.from_string(written, format_=kind):
        lines = [
            line.strip() for line in html.unescape(event.plaintext).split("\n") if line.strip()
        ]
        # Captions that roll up show the last line again above each new one.
        fresh = lines[1:] if kind == "vtt" and lines[:1] == shown[-1:] else lines
        cues += [run_together(fresh)] * bool(fresh)
        shown = lines or shown
    ends = [bool(_SENTENCE_END.search(cue)) for cue in cues]
    if sum(ends) >= _MIN_PUNCTUATED_SHARE * len(cues):
        marked = (cue + "\0" * is_end for cue, is_end in zip(cues, ends, strict=True))
        cues = [sentence.strip() for sentence in run_together(marked).split("\0") if sentence]
    if cues:
        yield document(source.name, text="\n".join(cues))
