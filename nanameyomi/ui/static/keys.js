// The arrow keys: the usual tree and list patterns, with left and right also crossing panes.
// F folds long articles to their key sentences.

const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
const OWN_KEYS = "input, select, textarea, article, summary, [role=radiogroup], [role=dialog]";

export const level = (row) => Number(row.getAttribute("aria-level"));

function neighbour(rows, current, step) {
  const place = rows.indexOf(current) + step;
  return rows[Math.max(0, Math.min(place, rows.length - 1))];
}

function inHeadlines(desk, key) {
  if (key in STEPS) {
    const row = neighbour([...desk.headlines.children], desk.selectedHeadline, STEPS[key]);
    desk.openArticle(Number(row.dataset.article));
  } else {
    (key === "ArrowLeft" ? desk.tree : desk.article).focus();
  }
}

function inTree(desk, key) {
  const rows = [...desk.tree.querySelectorAll("a:not([hidden])")];
  const current = desk.selectedRow;
  const expanded = current?.getAttribute("aria-expanded");
  const moveTo = (row) => {
    if (row && row !== current) desk.openNode(Number(row.dataset.node), { unfold: false });
  };

  desk.tree.focus();
  if (key in STEPS) {
    moveTo(neighbour(rows, current, STEPS[key]));
  } else if (key === "ArrowLeft") {
    const above = rows.slice(0, Math.max(rows.indexOf(current), 0));
    if (expanded === "true" && level(current) > 1) desk.unfold(false);
    else moveTo(above.findLast((row) => level(row) < level(current)));
  } else if (key === "Enter" || !expanded) {
    desk.headlines.focus();
  } else if (expanded === "false") {
    desk.unfold(true);
  } else {
    moveTo(neighbour(rows, current, 1));
  }
}

export function handleKey(desk, event) {
  const { key, target } = event;
  if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isList = target === desk.tree || target === desk.headlines;
  const isInHeadlines = () => document.activeElement === desk.headlines;
  if (target === desk.article && key === "ArrowLeft") {
    desk.headlines.focus();
  } else if (target === desk.find && (key === "ArrowDown" || key === "Enter")) {
    desk.press(() => inTree(desk, "Home"), { needsAnswer: () => true });
  } else if (key === "f" && !target.closest("input, select, textarea")) {
    desk.toggleFolding();
  } else if (target.closest(OWN_KEYS)) {
    return;
  } else if (key.startsWith("Arrow") || (isList && (key in STEPS || key === "Enter"))) {
    // A node's neighbours are on screen already; its branches and headlines may not be.
    desk.press(() => (isInHeadlines() ? inHeadlines : inTree)(desk, key), {
      needsAnswer: () => !desk.showsSelectedNode && (isInHeadlines() || key === "ArrowRight"),
    });
  } else {
    return;
  }
  event.preventDefault();
}
