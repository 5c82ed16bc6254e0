"""What differs between outlets, periods and other groups of the articles."""

from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.common.welcome import show_welcome
from nanameyomi.ui.compare.page import show_compare

text = current_translator()
current_session().leave()
if corpora := current_session().library.corpora():
    show_compare(corpora, text)
else:
    show_welcome(text, text("comparing_purpose"))
