"""Cut a text into semantic paragraphs, train the weights, and compare the methods."""

from nanameyomi.ui.common.escaping import problems_shown
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.segment.bar import show_bar
from nanameyomi.ui.segment.bench import current_bench
from nanameyomi.ui.segment.comparison import show_comparison
from nanameyomi.ui.segment.progress import show_studies
from nanameyomi.ui.segment.training import show_training
from nanameyomi.ui.segment.workbench import show_workbench

text = current_translator()
current_session().leave()
bench = current_bench()
with problems_shown(text):
    view = show_bar(bench, text)
    show_studies(bench, view, text)
    {"text": show_workbench, "train": show_training, "compare": show_comparison}[view](bench, text)
