"""What `nanameyomi.summarize` returns: a text's key sentences, and its table of contents."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, overload

from language.words import unwrap
from segmentation.paragraphs import DividedText


@dataclass(frozen=True)
class KeySentence:
    """A sentence of a summary. It is exactly the whole text's slice from `start` to `stop`."""

    start: int
    stop: int
    text: str
    paragraph: int  # its place in `Summary.contents`
    speaker: str  # it and `time` are empty unless the text is a transcript that gives them
    time: str


@dataclass(frozen=True)
class ContentsEntry:
    """A line of the table of contents: where a semantic paragraph lies, and its heading."""

    start: int
    stop: int
    heading: str


class Summary(Sequence[KeySentence]):
    """A text's key sentences in text order. `print` shows them under their headings.

    Attributes:
        id: The text's id, if it came from a table or a file.
        sentences: The key sentences, as a list.
        contents: Every paragraph's heading, whether or not a key sentence is in it.
    """

    def __init__(self, id_: str, title: str, divided: DividedText, share: float) -> None:
        self.id, self._title = id_, title
        analysed, paragraphs = divided.text, divided.paragraphs
        chosen = {*divided.summariser.within(share)}
        self.contents = [ContentsEntry(span.start, span.stop, span.heading) for span in paragraphs]
        self.sentences: list[KeySentence] = []
        self._lines: list[str] = []  # each sentence as it is printed
        for place, paragraph in enumerate(paragraphs):
            for number in filter(chosen.__contains__, paragraph.sentences):
                found, said = analysed.sentences[number], unwrap(analysed.speech_text(number))
                quoted = found.start, found.stop, analysed.sentence_text(number)
                self.sentences.append(KeySentence(*quoted, place, found.speaker, found.time))
                labels = " ".join(filter(None, [found.time, found.speaker]))
                self._lines.append(f"[{labels}] {said}" if labels else said)

    @overload
    def __getitem__(self, place: int) -> KeySentence: ...
    @overload
    def __getitem__(self, place: slice) -> list[KeySentence]: ...
    def __getitem__(self, place: int | slice) -> KeySentence | list[KeySentence]:
        return self.sentences[place]

    def __len__(self) -> int:
        return len(self.sentences)

    def __repr__(self) -> str:
        return f"<Summary: {len(self):,} sentences from {len(self.contents):,} paragraphs>"

    def __str__(self) -> str:
        return self.to_markdown()

    @property
    def text(self) -> str:
        """The key sentences, one to a line."""
        return "\n".join(unwrap(sentence.text) for sentence in self.sentences)

    def to_markdown(self) -> str:
        """Write what `nanameyomi summarize` prints: each heading, with its key sentences below."""
        blocks = [[f"## {place}. {entry.heading}"] for place, entry in enumerate(self.contents, 1)]
        for sentence, line in zip(self.sentences, self._lines, strict=True):
            blocks[sentence.paragraph].append(line)
        title = unwrap(self._title or self.id)
        return "\n\n".join([*[f"# {title}"] * bool(title), *map("\n".join, blocks)]) + "\n"

    def to_record(self) -> dict[str, Any]:
        """Give the line that `nanameyomi summarize --json` prints, as a plain dict."""
        return {
            "id": self.id,
            "sentences": [*map(asdict, self.sentences)],
            "contents": [*map(asdict, self.contents)],
        }
