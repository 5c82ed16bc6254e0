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
_VOICE = re.compile(r"<v[ .]([^<>]*)>")
_SPEAKER = re.compile(r"- |[^\W\d]{1,12}(?: [^\W\d]{1,12})?(?:: |：)")
_BREAK = "\0"  # stands where no sentence may run on
_SENTENCE_END = re.compile(r"[。．.！!？?♪][」』）)\"”]*$")
_MIN_PUNCTUATED_SHARE = 0.15  # of the cues; with fewer, only the cues' ends part the sentences


def read_subtitles(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    kind = suffix_of(source.name)[1:]
    # A cue ends at a blank line. pysubs2 would take a later cue's name or a comment for its text.
    blocks = re.split(r"\n\s*\n", _RUBY_OR_TIME.sub("", options.text(source).replace("\r", "")))
    timed = (
        block[block.rfind("\n", 0, at) + 1 :] for block in blocks if (at := block.find("-->")) >= 0
    )
    written = _with_turns("\n\n".join(timed if kind == "vtt" else blocks))
    cues: list[str] = []
    shown: list[str] = []
    for event in pysubs2.SSAFile.from_string(written, format_=kind):
        lines = [
            line.strip() for line in html.unescape(event.plaintext).split("\n") if line.strip()
        ]
        # Captions that roll up show the last line again above each new one.
        is_rolled = kind == "vtt" and lines[:1] == shown[-1:]
        fresh = [_BREAK * bool(_SPEAKER.match(line)) + line for line in lines[is_rolled:]]
        cues += [run_together(fresh)] * bool(fresh)
        shown = [line.lstrip(_BREAK) for line in lines] or shown
    ends = [bool(_SENTENCE_END.search(cue)) for cue in cues]
    if sum(ends) >= _MIN_PUNCTUATED_SHARE * len(cues):
        marked = (cue + _BREAK * is_end for cue, is_end in zip(cues, ends, strict=True))
        cues = [run_together(marked)]
    sentences = (sentence.strip() for cue in cues for sentence in cue.split(_BREAK))
    if text := "\n".join(filter(None, sentences)):
        yield document(source.name, text=text)


def _with_turns(written: str) -> str:
    """Put a break wherever WebVTT's tags name another voice, as pysubs2 drops the tags."""
    first, *rest = _VOICE.split(written)
    voices, speeches = rest[::2], rest[1::2]
    turns = zip(["", *voices], voices, speeches, strict=False)
    return first + "".join(_BREAK * (voice != last) + speech for last, voice, speech in turns)
