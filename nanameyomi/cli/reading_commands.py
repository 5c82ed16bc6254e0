"""The commands that print a corpus's articles and tree, search it and export it."""

from pathlib import Path
from typing import Any, Literal

import click

import nanameyomi
from nanameyomi.cli.options import (
    as_json,
    branches,
    corpus,
    criterion,
    filters,
    given,
    leaf_size,
    reading_options,
    to_filters,
    tree_options,
)
from nanameyomi.cli.output import plain, print_json, print_row, tell

_top = click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, help="The most hits to print."
)


@click.command()
@corpus
@as_json
def articles(corpus: str, as_json: bool) -> None:
    """Print the stored articles in import order: id, date and headline, or all with --json."""
    for article, earlier in nanameyomi.Corpus.open(corpus).records.articles():
        if not as_json:
            print_row(article.id, article.date or "", article.headline())
            continue
        versions = {"earlier_versions": [version.as_record() for version in earlier]}
        print_json(article.as_record() | (versions if earlier else {}))


@click.command()
@corpus
@tree_options
@click.option("--depth", type=click.IntRange(0), help="Print this many levels; 1 is main keywords.")
@as_json
def tree(corpus: str, depth: int | None, as_json: bool, **options: Any) -> None:
    """Print the keyword tree. Options that differ from the corpus's build one just for this.

    Example: nanameyomi tree news --depth 2
    """
    records = nanameyomi.Corpus.open(corpus).records
    snapshot, effort = records.tree(given(options))
    for node in records.branches(snapshot, depth):
        if as_json:
            print_json(node)
        else:
            indent, more = "  " * node["depth"], ", ".join(snapshot.more_keywords(node["node"]))
            print(plain(f"{indent}{node['name']} ({node['n_articles']:,})  {more}".rstrip()))
    for label, figure in records.effort(effort):
        tell(f"{label:<32}{figure:>12}")


@click.command()
@corpus
@branches(required=True)
@criterion
@leaf_size
@as_json
def groups(corpus: str, as_json: bool, **options: Any) -> None:
    """Print each article's main branch: id, group and keyword.

    Example: nanameyomi groups news --branches 9
    """
    for line in nanameyomi.Corpus.open(corpus).records.groups(given(options)):
        if as_json:
            print_json(line)
        else:
            print_row(line["id"], line["group"], line["name"])


# So that a query may begin with a minus.
@click.command(context_settings={"ignore_unknown_options": True})
@corpus
@click.argument("query")
@_top
@filters
@as_json
def search(corpus: str, top: int, as_json: bool, **options: Any) -> None:
    """Print the best hits for words, "a phrase", +required and -excluded words.

    Example: nanameyomi search news '台風 "記録的な大雨" -沖縄'
    """
    for _, hit in nanameyomi.Corpus.open(corpus).records.search(to_filters(options), top):
        if as_json:
            print_json(hit)
        else:
            print_row(*(hit[key] for key in ("id", "score", "title", "snippet")))


@click.command()
@corpus
@click.argument("path", type=click.Path(path_type=Path), metavar="FILE")
@_top
@click.option("--by-tree", is_flag=True, help="Compare only the branch that an article is sent to.")
@reading_options
@as_json
def similar(
    corpus: str, path: Path, top: int, by_tree: bool, as_json: bool, **options: Any
) -> None:
    """Print the nearest articles for each article in FILE.

    Example: nanameyomi similar news draft.txt
    """
    from nanameyomi.cli.inputs import read_file

    records, drafts = nanameyomi.Corpus.open(corpus).records, read_file(path, given(options))
    found = records.similar(drafts, top, by_tree=by_tree, explained=not as_json)
    if as_json:
        for draft, hits in zip(drafts, found, strict=True):
            print_json({"id": draft.id, "hits": [hit for _, hit in hits]})
        return
    for draft, hits, place in zip(drafts, found, records.classify(drafts), strict=True):
        print_row(draft.id, draft.headline(), place["path"])
        for _, hit in hits:
            print_row("", hit["id"], hit["score"], hit["title"], " ".join(hit["shared_keywords"]))


@click.command()
@corpus
@click.option("--top", type=click.IntRange(1), help="The most stories to print. [default: all]")
@click.option("--query", default="", help="Articles that have all of this query, best hits first.")
@filters
@as_json
def stories(corpus: str, top: int | None, as_json: bool, **options: Any) -> None:
    """Print the stories, the most important first: first and last day, articles, title, words.

    Example: nanameyomi stories news --since 2026-09-01 --top 10
    """
    for story in nanameyomi.Corpus.open(corpus).records.stories(to_filters(options), top):
        if as_json:
            print_json(story)
        else:
            days = story["first"] or "", story["last"] or ""
            print_row(*days, story["n_articles"], story["title"], " ".join(story["words"]))


@click.command()
@corpus
@as_json
def rewrites(corpus: str, as_json: bool) -> None:
    """Print each report that has several versions: their number, a headline, and their ids."""
    for group in nanameyomi.Corpus.open(corpus).records.rewrites():
        if as_json:
            print_json(group)
        else:
            print_row(len(group["ids"]), group["title"], *group["ids"])


@click.command()
@corpus
@click.argument("path", type=click.Path(path_type=Path, dir_okay=False), metavar="FILE")
@click.option("--query", default="", help="Articles that have all of this query.")
@filters
@click.option("--language", type=click.Choice(["en", "ja"]), default="en", show_default=True)
@click.option("--length", type=click.IntRange(0), help="Stories in a briefing, besides the picks.")
@click.option("--paths/--no-paths", default=None, help="Name each item's branch in a briefing.")
@click.option("--unread/--no-unread", default=None, help="End a briefing with what went unread.")
@click.option("--app-address", metavar="URL", help="Where a briefing links articles without a url.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def export(
    corpus: str, path: Path, language: Literal["en", "ja"], force: bool, **options: Any
) -> None:
    """Write the briefing (.docx, .html, .md), the articles (.csv, .xlsx) or the tree (.json).

    The briefing is the draft that the Briefing page shows for the same filters, with its changes.
    A .nanameyomi file is a backup of the whole corpus, which `import` reads.

    Example: nanameyomi export news today.html --only new --language ja
    """
    opened = nanameyomi.Corpus.open(corpus)
    settings = {name: options.pop(name) for name in ("length", "paths", "unread", "app_address")}
    opened.export(path, language=language, overwrite=force, **settings, **to_filters(options))


COMMANDS = (articles, tree, groups, search, similar, stories, rewrites, export)
