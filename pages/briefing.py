"""A draft of a briefing, to change and to export."""

from nanameyomi.ui.briefing.page import show_briefing
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.common.welcome import show_welcome

text = current_translator()
current_session().leave()
if corpora := current_session().library.corpora():
    show_briefing(corpora, text)
else:
    show_welcome(text, text("briefing_purpose"))
