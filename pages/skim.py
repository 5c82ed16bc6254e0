"""Skim, or a welcome while there is nothing to read."""

from nanameyomi.storage.catalog import list_corpora
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.common.welcome import show_welcome
from nanameyomi.ui.skim.page import show_skim

text = current_translator()
if entries := list_corpora().entries:
    show_skim(entries, text)
else:
    show_welcome(text)
