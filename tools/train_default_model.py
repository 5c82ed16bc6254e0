"""Trains segmentation/default.json from the data folder. It takes a few minutes on one core."""

import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import bulletins, common
from benchmarks.boundaries import load, prepare
from language.words import unwrap
from segmentation import AnalysedText, Model, default_model, write_model
from segmentation.kind_training import train_column, with_kinds, without_kinds
from segmentation.kinds import BULLETIN, OTHER_LANGUAGE_BULLETIN, SPEECH
from segmentation.labelled import Example, LabelledText
from segmentation.model import FINGERPRINT_LENGTH
from segmentation.model_file import DEFAULT_FILE
from segmentation.thesaurus import BUILT_IN
from segmentation.training import train

_LONG_ARTICLE = 50  # sentences; those with many sections are the hardest to tell from bulletins
NOTE = (
    "Trained on essays from Aozora Bunko, NICT's Japanese-English Bilingual Corpus of Wikipedia's "
    "Kyoto Articles, Japanese Wikinews, the livedoor news corpus, NTREX-128 and minutes of the "
    "Tokyo Metropolitan Assembly. NOTICE.md has the credits and terms."
)


def examples(texts: Iterable[LabelledText]) -> list[Example]:
    return prepare([*texts], BUILT_IN, lines=True)


def whole_articles(articles: list[bulletins.Article], count: int) -> list[AnalysedText]:
    chosen = random.Random(0).sample(articles, min(count, len(articles)))
    return [AnalysedText(unwrap("\n".join(article))) for article in chosen]


def japanese_bulletins(data: Path) -> tuple[list[Example], list[AnalysedText]]:
    """Make bulletins, some of them as captions, and single articles to tell them from."""
    wikinews, livedoor = (bulletins.japanese_articles(data, n) for n in ("wikinews", "livedoor"))
    written = [
        *bulletins.varied_bulletins(wikinews, 420, 0, excerpt_share=0.15),
        *bulletins.varied_bulletins(livedoor, 200, 1, excerpt_share=0.3),
    ]
    # The finder of sentence ends was trained on the other half of these articles.
    spoken = bulletins.varied_bulletins(wikinews[1::2], 200, 2, excerpt_share=0)
    styles = bulletins.CAPTION_STYLES
    captions = (
        bulletins.as_captions(bulletin, styles[number % len(styles)], 14 + number % 13)
        for number, bulletin in enumerate(spoken)
    )
    singles = [*whole_articles(wikinews, 300), *whole_articles(livedoor, 300)]
    return examples([*map(bulletins.as_prose, written), *captions]), singles


def english_bulletins(data: Path) -> tuple[list[Example], list[AnalysedText]]:
    news, kyoto = (bulletins.english_articles(data, n, held_out=False) for n in ("ntrex", "kyoto"))
    made = [
        *bulletins.varied_bulletins(news, 120, 3, excerpt_share=0.6),
        *bulletins.varied_bulletins(kyoto, 450, 4, excerpt_share=0.6),
        *bulletins.varied_bulletins([*news, *kyoto[: 2 * len(news)]], 60, 5, excerpt_share=0.6),
    ]
    long = [article for article in kyoto if len(article) >= _LONG_ARTICLE]
    singles = [*whole_articles(news, 100), *whole_articles(kyoto, 400), *whole_articles(long, 200)]
    return examples(map(bulletins.as_prose, made)), singles


def add_kinds(data: Path, prose: Model, prose_texts: list[AnalysedText]) -> Model:
    japanese, singles = japanese_bulletins(data)
    speeches, others = load(data, "speeches-dev"), [*prose_texts, *singles]
    columns = {
        BULLETIN: train_column(BULLETIN, prose, japanese, others),
        SPEECH: train_column(SPEECH, prose, speeches, others),
        OTHER_LANGUAGE_BULLETIN: train_column(
            OTHER_LANGUAGE_BULLETIN, prose, *english_bulletins(data)
        ),
    }
    # With these listed, the product calls its figures on the speeches training figures.
    heard = {speech.text.fingerprint[:FINGERPRINT_LENGTH] for speech in speeches}
    return replace(with_kinds(prose, columns), trained_on=prose.trained_on | heard, note=NOTE)


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument(
        "--prose", action="store_true", help="train the three columns for prose again too"
    )
    options = arguments.parse_args()
    data = options.data
    sections = [*load(data, "essays-train"), *load(data, "wiki-train")]
    with threadpool_limits(1):
        prose = train("logistic", sections) if options.prose else without_kinds(default_model())
        model = add_kinds(data, prose, [one.text for one in sections])
    DEFAULT_FILE.write_text(write_model(model), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
