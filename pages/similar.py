"""A pasted or picked article's route, its nearest articles, and translations like it."""

from nanameyomi.corpus.library import list_corpora
from nanameyomi.ui.similar import show_similar
from nanameyomi.ui.text import current_text
from nanameyomi.ui.visit import current_visit
from nanameyomi.ui.welcome import show_welcome

text = current_text()
current_visit().leave()
if entries := list_corpora().entries:
    show_similar(entries, text)
else:
    show_welcome(text, text("similar_purpose"))
