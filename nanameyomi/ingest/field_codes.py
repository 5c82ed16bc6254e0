"""Takes the codes of fields out of the text of Word and RTF documents."""

import re

# A reader puts these around a field's code. No document's text holds either.
CODE_START, CODE_END = "\1", "\2"

_CODE = re.compile(f"{CODE_START}([^{CODE_START}{CODE_END}]*){CODE_END}")
_RUBY = re.compile(r"EQ .*\\up ?\d+\(.*\)[,;](.*)\)")


def without_field_codes(text: str) -> str:
    """Drop each code, but keep the word under ruby, which a document may hold as an equation."""
    text, n_codes = text.replace(CODE_END + CODE_START, ""), 1
    while n_codes:  # a code may hold other fields
        text, n_codes = _CODE.subn(_ruby_base, text)
    return text.replace(CODE_START, "").replace(CODE_END, "")


def _ruby_base(code: re.Match[str]) -> str:
    ruby = _RUBY.search(code[1])
    return ruby[1] if ruby else ""
