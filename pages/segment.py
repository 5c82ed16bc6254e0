"""Cut a text into semantic paragraphs, train the weights, and compare the methods."""

from nanameyomi.ui.common.escaping import problems_shown
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.segment.comparison import show_comparison
from nanameyomi.ui.segment.job_cards import show_jobs
from nanameyomi.ui.segment.memory import show_memory
from nanameyomi.ui.segment.sources import follow_link
from nanameyomi.ui.segment.state import current_state
from nanameyomi.ui.segment.top_bar import show_top_bar
from nanameyomi.ui.segment.training import show_training
from nanameyomi.ui.segment.workbench import show_workbench

text = current_translator()
current_session().leave()
state = current_state()
with problems_shown(text):
    follow_link(state)
    view = show_top_bar(state, text)
    show_jobs(state, view, text)
    {"text": show_workbench, "train": show_training, "compare": show_comparison}[view](state, text)
show_memory(state)
