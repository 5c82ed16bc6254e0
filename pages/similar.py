"""A pasted or picked article's route, its nearest articles, and translations like it."""

from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.common.welcome import show_welcome
from nanameyomi.ui.similar.page import show_similar

text = current_translator()
current_session().leave()
if corpora := current_session().library.corpora():
    show_similar(corpora, text)
else:
    show_welcome(text, text("similar_purpose"))
