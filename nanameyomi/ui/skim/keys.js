// The arrow keys: the usual tree and list patterns, with left and right also crossing panes.
// Letters mark the open article, step through the headlines, or fold to the key sentences.

import { hasDialog } from "../common/dom.js";

const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
const FLAG_KEYS = { s: "star", u: "read" };
const FIELD_KEYS = { t: "tags", n: "note" };
const TYPED_IN = "input, select, textarea";
const OWN_KEYS = "article, .menu, summary, [role=radiogroup]";
const OWN_LISTS = ".branch-menu[open], .contexts";

export const level = (row) => Number(row.getAttribute("aria-level"));

function neighbour(rows, current, step) {
  const place = rows.indexOf(current) + step;
  return rows[Math.max(0, Math.min(place, rows.length - 1))];
}

// Moves the focus within a menu or the lines in context. Whether there was such a list.
function stepAmong(list, current, step) {
  const items = [...(list?.querySelectorAll("a, button:enabled") ?? [])].filter((item) => item.checkVisibility());
  neighbour(items, current, step)?.focus();
  return items.length > 0;
}

function inHeadlines(skim, key) {
  if (key in STEPS) {
    const row = neighbour([...skim.headlines.querySelectorAll("a")], skim.selectedHeadline, STEPS[key]);
    if (row) skim.openArticle(Number(row.dataset.article), { goesOn: true });
  } else {
    skim.focus(key === "ArrowLeft" ? skim.tree : skim.article);
  }
}

function inTree(skim, key) {
  const rows = [...skim.tree.querySelectorAll("a:not([hidden])")];
  const current = skim.selectedRow;
  const expanded = current?.getAttribute("aria-expanded");
  const moveTo = (row) => {
    if (row && row !== current) skim.openNode(Number(row.dataset.node), { unfold: false });
  };

  skim.focus(skim.tree);
  if (key in STEPS) {
    moveTo(neighbour(rows, current, STEPS[key]));
  } else if (key === "ArrowLeft") {
    const above = rows.slice(0, Math.max(rows.indexOf(current), 0));
    if (expanded === "true" && level(current) > 1) skim.unfold(false);
    else moveTo(above.findLast((row) => level(row) < level(current)));
  } else if (key === "Enter" || !expanded) {
    skim.focus(skim.headlines);
  } else if (expanded === "false") {
    skim.unfold(true);
  } else {
    moveTo(neighbour(rows, current, 1));
  }
}

// Whether the letter means something.
function letter(skim, key) {
  if (key in FLAG_KEYS) {
    skim.press(() => skim.marks.toggle(FLAG_KEYS[key]), { needsAnswer: () => !skim.selectedItem });
  } else if (key in FIELD_KEYS) {
    skim.type(FIELD_KEYS[key]);
  } else if (key === "j" || key === "k") {
    const step = () => {
      if (skim.focused !== skim.article) skim.focus(skim.headlines);
      inHeadlines(skim, key === "j" ? "ArrowDown" : "ArrowUp");
    };
    skim.press(step, { needsAnswer: () => !skim.selectedItem });
  } else if (key === "f") {
    skim.toggleFolding();
  } else if (key === "/") {
    skim.find.select();
  } else {
    return false;
  }
  return true;
}

export function handleKey(skim, event) {
  const { key, target } = event;
  // Safari ends a composition before its Enter arrives, and only the key code tells.
  if (event.isComposing || event.keyCode === 229 || event.altKey || event.ctrlKey || event.metaKey) return;
  if (hasDialog()) return;
  if (key === "Escape") return skim.closeMenus();
  if (key in STEPS && stepAmong(target.closest(OWN_LISTS), target, STEPS[key])) return event.preventDefault();
  const isList = target === skim.tree || target === skim.headlines;
  const isInHeadlines = () => skim.focused === skim.headlines;
  if (target === skim.find && key === "Enter") {
    skim.search();
  } else if (target === skim.find && key === "ArrowDown") {
    skim.press(() => inTree(skim, "Home"), { needsAnswer: () => true });
  } else if (target.closest(TYPED_IN)) {
    return;
  } else if (key.length === 1) {
    if (!letter(skim, key.toLowerCase())) return;
  } else if (target === skim.article && key === "ArrowLeft" && !event.shiftKey) {
    skim.focus(skim.headlines);
  } else if (target.closest(OWN_KEYS) || event.shiftKey) {
    return;
  } else if (key.startsWith("Arrow") || (isList && (key in STEPS || key === "Enter"))) {
    // A node's neighbours are on screen already; its branches and headlines may not be.
    skim.press(() => (isInHeadlines() ? inHeadlines : inTree)(skim, key), {
      needsAnswer: () => (isInHeadlines() ? !skim.selectedItem : key === "ArrowRight" && !skim.showsSelectedNode),
    });
  } else {
    return;
  }
  event.preventDefault();
}
