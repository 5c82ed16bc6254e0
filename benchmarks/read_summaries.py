"""Prints the summaries of randomly drawn texts, for a reader to say what each text argues."""

import random
from collections.abc import Iterator
from pathlib import Path

import nanameyomi
from benchmarks import bulletins, common


def draw(data: Path, name: str, count: int, seed: int, *, held_out: bool) -> list[list[list[str]]]:
    """Draw texts, each as its sections. Every second one is held out of the summariser's design."""
    rows = common.read_jsonl(data / "sections" / f"{name}-dev.jsonl.gz")[held_out::2]
    return [row["sections"] for row in random.Random(seed).sample(rows, min(count, len(rows)))]


def texts(data: Path, count: int, seed: int, *, held_out: bool) -> Iterator[tuple[str, str]]:
    """Yield named texts. They keep their line breaks, but lose their titles and headings.

    The transcript is one more speech, as speech recognition would give it: without punctuation, and
    with a line for each phrase.
    """
    essays = draw(data, "essays", count, seed, held_out=held_out)
    *speeches, spoken = draw(data, "speeches", count + 1, seed, held_out=held_out)
    for kind, drawn in (("Essay", essays), ("Speech", speeches)):
        for number, sections in enumerate(drawn, 1):
            yield f"{kind} {number}", "\n".join(map("\n".join, sections))
    stories = [bulletins.sentences_of("\n".join(section)) for section in spoken]
    yield "Transcript", bulletins.as_captions(stories, "a line for each phrase").text


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--count", type=int, default=5, help="of essays, and of speeches")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--whole", action="store_true", help="print the texts, to check a reading")
    parser.add_argument("--seen", action="store_true", help="draw from the half that was studied")
    arguments = parser.parse_args()
    drawn = texts(arguments.data, arguments.count, arguments.seed, held_out=not arguments.seen)
    with common.scratch_home():
        for name, text in drawn:
            print(f"# {name} ({len(text):,} characters)\n")
            print(text + "\n" if arguments.whole else nanameyomi.summarize(text))


if __name__ == "__main__":
    main()
