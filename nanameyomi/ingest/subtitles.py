"""Reads SubRip and WebVTT subtitles as one article, without their numbers and tags."""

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
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]*)>")
_SPEAKER = re.compile(r"- |[^\W\d]{1,12}(?: [^\W\d]{1,12})?(?:: |：)")
_BREAK = "\0"  # stands where no sentence may run on
_NAMED = re.compile("\0([^\0\1]*)\1")  # such a break, with the voice that speaks after it
_SENTENCE_END = re.compile(r"[。．.！!？?♪][」』）)\"”]*$")
_MIN_PUNCTUATED_SHARE = 0.15  # of the cues; with fewer, only the cues' ends part the sentences


def read_subtitles(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    kind = suffix_of(source.name)[1:]
    # A cue ends at a blank line. pysubs2 would take a later cue's name or a comment for its text.
    blocks = re.split(r"\n\s*\n", _RUBY_OR_TIME.sub("", options.text(source).replace("\r", "")))
    timed = (
        block[block.rfind("\n", 0, at) + 1 :] for block in blocks if (at := block.find("-->")) >= 0
    )
    # Paragraphs have their times and speakers, so a text that is to be segmented keeps those.
    is_transcript = bool(options.as_given or options.to_remember().by_paragraph)
    written = _with_turns("\n\n".join(timed if kind == "vtt" else blocks), is_named=is_transcript)
    times: list[int] = []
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
        times += [event.start] * bool(fresh)
        shown = [_NAMED.sub("", line).lstrip(_BREAK) for line in lines] or shown
    if is_transcript and cues:
        yield document(source.name, text=_transcript(times, cues))
        return
    ends = [bool(_SENTENCE_END.search(cue)) for cue in cues]
    if sum(ends) >= _MIN_PUNCTUATED_SHARE * len(cues):
        marked = (cue + _BREAK * is_end for cue, is_end in zip(cues, ends, strict=True))
        cues = [run_together(marked)]
    sentences = (sentence.strip() for cue in cues for sentence in cue.split(_BREAK))
    if text := "\n".join(filter(None, sentences)):
        yield document(source.name, text=text)


def _transcript(times: list[int], cues: list[str]) -> str:
    """Write each cue after its time and any new voice, in forms that the segmenter knows."""
    lines = []
    for time, cue in zip(times, cues, strict=True):
        turns = _NAMED.sub(_BREAK + r"<v \1>", cue).split(_BREAK)
        # The segmenter takes a single time for a part of the text.
        stamp = f"[{pysubs2.time.ms_to_str(time)}] " * (len(cues) > 1)
        lines.append(stamp + "\n".join(filter(None, map(str.strip, turns))))
    return "\n".join(lines)


def _with_turns(written: str, *, is_named: bool) -> str:
    """Put a break wherever WebVTT's tags name another voice, as pysubs2 drops the tags."""
    first, *rest = _VOICE.split(written)
    voices, speeches = rest[::2], rest[1::2]
    turns = zip(["", *voices], voices, speeches, strict=False)
    return first + "".join(
        (_BREAK + f"{voice}\1" * is_named) * (voice != last) + speech
        for last, voice, speech in turns
    )
