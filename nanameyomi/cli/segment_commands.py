"""The segmentation commands and their options."""

from pathlib import Path
from typing import Any

import click

from nanameyomi.cli.options import Command, as_json, encoding

# Repeated from the segmentation package, which takes a tenth of a second to import.
TRAINING_METHODS = (
    "adapted", "logistic", "hand", "regression", "stepwise", "cluster-inner", "cluster-cosine",
)  # fmt: skip

_FILE = click.Path(path_type=Path, dir_okay=False)

_files = click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE..."
)
_thesaurus = click.option(
    "--thesaurus",
    type=_FILE,
    help="Japanese WordNet, Sudachi's synonyms, or a word,class table, for the lexical chains.",
)
_text_column = click.option("--text-column", help="The column with the text. [default: guessed]")


def _input_options(command: Command) -> Command:
    return _files(_thesaurus(_text_column(encoding(command))))


def _labelled_options(command: Command) -> Command:
    voters = click.option(
        "--voter", "voters", multiple=True, help="An answer set that votes. [default: all]"
    )
    alpha = click.option(
        "--alpha",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        default=0.05,
        show_default=True,
        help="The significance level of stepwise selection.",
    )
    return _input_options(voters(alpha(command)))


@click.command()
@_input_options
@click.option("--model", default="default", show_default=True, help="A file, or a saved model.")
@click.option(
    "--fineness",
    type=click.FloatRange(0.01, 100),
    default=1.0,
    help="2 cuts twice as often as the model would, 0.5 half as often.",
)
@click.option("--paragraphs", is_flag=True, help="With --json: add keywords and key sentences.")
@as_json
def segment(**options: Any) -> None:
    """Cut each text into semantic paragraphs. With --json, print every point's score.

    Example: nanameyomi segment essay.txt --fineness 2
    """
    from nanameyomi.cli.segmenting import print_segments

    print_segments(**options)


@click.command()
@_labelled_options
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's file.")
@click.option(
    "--method",
    type=click.Choice(TRAINING_METHODS),
    default="adapted",
    show_default=True,
    help="adapted starts from the default model, logistic from nothing. The rest are the paper's.",
)
@click.option("--answers", default="majority", show_default=True, help="The answer set to learn.")
@click.option("--note", default="", help="A line to keep in the file, such as the texts' credits.")
def train(**options: Any) -> None:
    """Train a segmentation model on labelled texts.

    Example: nanameyomi train essays.jsonl --method stepwise --out mine.json
    """
    from nanameyomi.cli.studies import train_model

    train_model(**options)


@click.command()
@_labelled_options
@click.option(
    "--method",
    "methods",
    type=click.Choice(TRAINING_METHODS),
    multiple=True,
    help="Cross-validate this method. [default: the paper's, unless a model is named]",
)
@click.option("--model", "model_names", multiple=True, help="Test this file or saved model.")
@click.option("--answers", multiple=True, help="An answer set. [default: each, and the majority]")
@click.option("--folds", type=click.IntRange(2, 100), default=3, show_default=True)
@click.option("--by-author", is_flag=True, help="Keep each author's texts in one fold.")
@click.option(
    "--keep-line-breaks", is_flag=True, help="They are removed by default, as in the paper."
)
@click.option("--per-text", is_flag=True, help="Print each text's figures in place of the means.")
@as_json
def evaluate(**options: Any) -> None:
    """Measure recall, precision and Pk on labelled texts, and print the paper's Tables 2 to 6.

    Example: nanameyomi evaluate essays.jsonl --model mine.json
    """
    from nanameyomi.cli.studies import print_evaluation

    print_evaluation(**options)


@click.command()
@click.option("--import", "source", type=_FILE, help="Save this file as NAME.")
@click.option(
    "--export", "target", type=click.Path(path_type=Path), help="Write NAME to this file."
)
@click.option("--delete", is_flag=True, help="Delete NAME.")
@click.argument("name", required=False)
@as_json
def models(
    name: str | None, source: Path | None, target: Path | None, delete: bool, as_json: bool
) -> None:
    """List the saved segmentation models, or import, export or delete one.

    Example: nanameyomi models mine --import mine.json
    """
    from nanameyomi.cli.segmenting import print_models
    from nanameyomi.segments import models

    if sum(map(bool, (source, target, delete))) != (name is not None):
        raise click.UsageError(
            "Give a NAME with one of --import, --export and --delete, or nothing."
        )
    if name is None:
        print_models(as_json=as_json)
    elif source:
        models.save(name, models.read(source.name, source))
    elif target:
        models.write(target, models.get(name))
    else:
        models.delete(name)


@click.command()
def corrections() -> None:
    """Print the cuts that were corrected on the page, as JSON Lines for train and evaluate."""
    from nanameyomi.cli.output import print_json
    from nanameyomi.ingest.texts import labelled_row
    from nanameyomi.segments import corrections

    for text in corrections.all_texts():
        print_json(labelled_row(text))


COMMANDS = (segment, train, evaluate, models, corrections)
