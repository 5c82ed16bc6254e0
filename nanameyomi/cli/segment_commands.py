"""The commands that segment and summarise texts, and that train, evaluate and manage the models."""

from pathlib import Path
from typing import Any

import click

import nanameyomi
from nanameyomi.cli.options import Command, as_json, encoding
from nanameyomi.cli.output import plain, print_json, print_record, print_table, tell
from nanameyomi.messages import Message

# These are repeated from the segmentation package, whose import would slow every --help.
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


def _cutting_options(command: Command) -> Command:
    model = click.option(
        "--model", default="default", show_default=True, help="A file, or a saved model."
    )
    fineness = click.option(
        "--fineness",
        type=click.FloatRange(0.01, 100),
        default=1.0,
        help="2 cuts twice as often as the model would, 0.5 half as often.",
    )
    return _input_options(model(fineness(command)))


def _print_markdown(markdown: str) -> None:
    print(*map(plain, markdown.split("\n")), sep="\n")


@click.command()
@_cutting_options
@click.option("--paragraphs", is_flag=True, help="With --json: add headings and key sentences.")
@as_json
def segment(paragraphs: bool, as_json: bool, **options: Any) -> None:
    """Cut each text into semantic paragraphs. With --json, print every point's score.

    Example: nanameyomi segment essay.txt --fineness 2
    """
    for scored in nanameyomi.score_texts(on_note=tell, **options):
        if as_json:
            print_json(scored.to_record(paragraphs=paragraphs))
        else:
            _print_markdown(scored.to_markdown())


@click.command()
@_cutting_options
@click.option(
    "--share",
    type=click.FloatRange(0, 1),
    default=0.2,
    show_default=True,
    help="The most of each text's characters to keep. 0 gives the table of contents.",
)
@as_json
def summarize(share: float, as_json: bool, **options: Any) -> None:
    """Print each text's key sentences in text order, under a heading for each paragraph.

    Example: nanameyomi summarize speech.txt --share 0.1
    """
    for scored in nanameyomi.score_texts(on_note=tell, **options):
        summary = scored.summary(share)
        if as_json:
            print_json(summary.to_record())
        else:
            _print_markdown(summary.to_markdown())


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
def train(out: Path, **options: Any) -> None:
    """Train a segmentation model on labelled texts.

    Example: nanameyomi train essays.jsonl --method stepwise --out mine.json
    """
    model = nanameyomi.SegmentationModel.train(out=out, on_note=tell, **options)
    _print_statistics(model)
    tell(Message("model_written", {"file": str(out), **model.counts}).text())


def _print_statistics(model: "nanameyomi.SegmentationModel") -> None:
    """Print the steps and the F tests of a model that one of the paper's regressions made."""
    if steps := model.step_records():
        rows = [
            (*(step[key] for key in ("step", "action", "cue", "f")), _p(step)) for step in steps
        ]
        print_table(Message("steps_table").text(), ("step", "action", "cue", "F", "p"), rows)
    cues = model.weight_records()
    if any(cue["p"] is not None or cue["left_out"] for cue in cues):
        keys = "cue", model.weight_columns[0], "standard_error", "f"
        rows = [
            (*(cue[key] for key in keys), _p(cue), cue["left_out"].replace("_", " "))
            for cue in cues
        ]
        columns = "cue", "weight", "standard error", "F", "p", "left out"
        print_table(Message("weights_table").text(), columns, rows)


def _p(record: dict[str, Any]) -> str | None:
    """Write a p-value to two significant digits, since three places would often show 0.000."""
    return None if record["p"] is None else f"{record['p']:.2g}"


@click.command()
@_labelled_options
@click.option(
    "--method",
    "methods",
    type=click.Choice(TRAINING_METHODS),
    multiple=True,
    help="Cross-validate this method. [default: the paper's, unless a model is named]",
)
@click.option("--model", "models", multiple=True, help="Test this file or saved model.")
@click.option("--answers", multiple=True, help="An answer set. [default: each, and the majority]")
@click.option("--folds", type=click.IntRange(2, 100), default=3, show_default=True)
@click.option("--by-author", is_flag=True, help="Keep each author's texts in one fold.")
@click.option(
    "--keep-line-breaks", is_flag=True, help="They are removed by default, as in the paper."
)
@click.option("--per-text", is_flag=True, help="Print each text's figures in place of the means.")
@as_json
def evaluate(per_text: bool, as_json: bool, **options: Any) -> None:
    """Measure recall, precision and Pk on labelled texts, and print the paper's Tables 2 to 6.

    Example: nanameyomi evaluate essays.jsonl --model mine.json
    """
    evaluation = nanameyomi.evaluate(on_note=tell, **options)
    if as_json:
        for record in evaluation.records(per_text=per_text):
            print_json(record)
    else:
        for table in evaluation.titled_tables(per_text=per_text):
            print_table(*table)
        print(Message("figures_help").text())
    for note in evaluation.notes:
        tell(note)
    if options["methods"] and evaluation.notes:  # a method that was asked for could not run
        raise SystemExit(1)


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
    if sum(map(bool, (source, target, delete))) != (name is not None):
        raise click.UsageError(
            "Give a NAME with one of --import, --export and --delete, or nothing."
        )
    if name is None:
        for model in nanameyomi.SegmentationModel.all():
            print_record(model.to_record(), as_json=as_json)
    elif source:
        nanameyomi.SegmentationModel.read(source).save(name)
    elif target:
        nanameyomi.SegmentationModel.open(name).export(target)
    else:
        nanameyomi.delete_model(name)


@click.command()
@click.option("--delete", metavar="NAME", help="Delete this one, unless a saved model uses it.")
@as_json
def thesauri(delete: str | None, as_json: bool) -> None:
    """List the thesauri that have been loaded, or delete one."""
    if delete is not None:
        nanameyomi.delete_thesaurus(delete)
    for name in nanameyomi.list_thesauri():
        print_record({"name": name}, as_json=as_json)


@click.command()
def corrections() -> None:
    """Print the cuts that were corrected on the page, as JSON Lines for train and evaluate."""
    for record in nanameyomi.correction_records():
        print_json(record)


COMMANDS = (segment, summarize, train, evaluate, models, thesauri, corrections)
