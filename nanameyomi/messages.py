"""Everything that the product says, in English or Japanese.

Each sentence has a key, and its wording stands in a TOML file with both languages side by side:
in wording/ for the library and the commands, and in the page's own folder for a page.
"""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = {"ja": "日本語", "en": "English"}

_PACKAGE = Path(__file__).parent
# That package can be used alone, so it keeps the wording of its errors. Importing it would be slow.
_SEGMENTATION_ERRORS = _PACKAGE.parent / "segmentation" / "errors.toml"

Catalogue = dict[str, dict[str, str]]  # format strings by key, and then by language


@cache
def library_wording() -> Catalogue:
    return _read([*sorted(_PACKAGE.glob("wording/*.toml")), _SEGMENTATION_ERRORS])


@cache
def page_wording() -> Catalogue:
    """The pages' wording is read apart from the library's, so that commands start faster."""
    return _read(sorted(_PACKAGE.glob("ui/*/*.toml")))


@dataclass(frozen=True)
class Message:
    """A key and its details, which survive JSON and become text in the reader's language.

    >>> Message("no_such_corpus", {"name": "news"}).text("ja")
    '「news」という名前のコーパスはありません。'
    """

    key: str
    details: dict[str, Any] = field(default_factory=dict)

    def text(self, language: str = "en") -> str:
        """Word the message. A detail `n` of 1 picks the singular, where there is one.

        A detail may be a message itself, such as a place in a file, which JSON has made a dict.
        """
        details = {
            name: (Message(**detail) if isinstance(detail, dict) else detail).text(language)
            for name, detail in self.details.items()
            if isinstance(detail, Message | dict)
        }
        forms = library_wording().get(self.key) or page_wording()[self.key]
        singular = forms.get(f"{language}_one") if self.details.get("n") == 1 else None
        return (singular or forms[language]).format(**self.details | details)


@dataclass(frozen=True)
class Translator:
    """Words messages in one language.

    >>> Translator("en")("n_articles", n=1200)
    '1,200 articles'
    """

    language: str

    def __call__(self, key: str, **details: Any) -> str:
        return Message(key, details).text(self.language)

    def of(self, message: Message) -> str:
        return message.text(self.language)

    def starting_with(self, prefix: str) -> dict[str, str]:
        """Gather the wording that a page's script needs, under the rest of each key."""
        keys = (key for key in page_wording() if key.startswith(prefix))
        return {key.removeprefix(prefix): self(key) for key in keys}


def _read(files: Iterable[Path]) -> Catalogue:
    """The files are read as one document, so that a key in two of them is an error."""
    return tomllib.loads("\n".join(file.read_text(encoding="utf-8") for file in files))
