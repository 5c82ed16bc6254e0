"""The reading desk, or a welcome while there is nothing to read."""

from nanameyomi.corpus.library import list_corpora
from nanameyomi.ui.desk import show_desk
from nanameyomi.ui.text import current_text
from nanameyomi.ui.welcome import show_welcome

text = current_text()
if entries := list_corpora().entries:
    show_desk(entries, text)
else:
    show_welcome(text)
