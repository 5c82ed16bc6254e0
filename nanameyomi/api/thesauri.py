"""The thesauri for lexical chains, which the Segment page shares with Python."""

from pathlib import Path

from nanameyomi.api.arguments import PathLike
from nanameyomi.errors import explained
from nanameyomi.segments import thesauri


@explained()
def load_thesaurus(path: PathLike) -> str:
    """Keep a copy of a thesaurus, and return the name by which a `thesaurus` argument finds it.

    Args:
        path: Japanese WordNet, Sudachi's synonym file, or a table of word and class.

    Example:
        >>> segment(essay, model="hand", thesaurus=load_thesaurus("words.csv"))
    """
    file = Path(path).expanduser()
    return thesauri.load(file.name, file).name


@explained()
def list_thesauri() -> list[str]:
    """List the names of the thesauri that have been loaded, from the oldest on."""
    return thesauri.names()


@explained()
def delete_thesaurus(name: str) -> None:
    """Delete a loaded thesaurus. One that a saved model was trained with is refused."""
    thesauri.delete(name)
