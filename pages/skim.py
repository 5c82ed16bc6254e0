"""Skim, or a welcome while there is nothing to read."""

from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.common.welcome import show_welcome
from nanameyomi.ui.skim.page import show_skim

text = current_translator()
if corpora := current_session().library.corpora():
    show_skim(corpora, text)
else:
    show_welcome(text)
