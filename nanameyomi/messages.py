"""What the library tells its users, in English or Japanese. The wording is in wording/."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

CATALOGUE = Path(__file__).with_name("wording")
# That package can be used alone, so it keeps the wording of its errors. Importing it would be slow.
_SEGMENTATION_ERRORS = Path(__file__).parents[1] / "segmentation" / "errors.toml"


@cache
def read_catalogue(folder: Path) -> dict[str, dict[str, str]]:
    """Format strings by key, then by language. They come from all the files in the folder."""
    files = sorted(folder.glob("*.toml"))
    if folder == CATALOGUE:
        files.append(_SEGMENTATION_ERRORS)
    return tomllib.loads("\n".join(file.read_text(encoding="utf-8") for file in files))


@dataclass(frozen=True)
class Message:
    """A key and its details, which survive JSON and become text in the reader's language."""

    key: str
    details: dict[str, Any] = field(default_factory=dict)

    def text(self, language: str = "en") -> str:
        """A detail may be a message itself, such as a place, which JSON has made a dict."""
        details = {
            name: (Message(**detail) if isinstance(detail, dict) else detail).text(language)
            for name, detail in self.details.items()
            if isinstance(detail, Message | dict)
        }
        return read_catalogue(CATALOGUE)[self.key][language].format(**self.details | details)


class Problem(Exception):
    """Something that the user can put right. It is shown without a traceback."""

    def __init__(self, key: str, **details: Any) -> None:
        super().__init__(key)
        self.message = Message(key, details)

    def __str__(self) -> str:
        return self.message.text()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would call `__init__` again, which takes other arguments in every subclass."""
        return type(self).__new__, (type(self), *self.args), vars(self)
