"""The picked articles under their keywords, what went unread, and the exports."""

from nanameyomi.corpus.library import list_corpora
from nanameyomi.ui.briefing import show_briefing
from nanameyomi.ui.text import current_text
from nanameyomi.ui.visit import current_visit
from nanameyomi.ui.welcome import show_welcome

text = current_text()
current_visit().leave()
if entries := list_corpora().entries:
    show_briefing(entries, text)
else:
    show_welcome(text, text("briefing_purpose"))
