// The arrow keys: the usual tree and list patterns, with left and right also crossing panes.
// Letters mark the open article, step through the headlines, or fold to the key sentences.

import { hasDialog } from "./dom.js";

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

function inHeadlines(desk, key) {
  if (key in STEPS) {
    const row = neighbour([...desk.headlines.querySelectorAll("a")], desk.selectedHeadline, STEPS[key]);
    if (row) desk.openArticle(Number(row.dataset.article), { goesOn: true });
  } else {
    desk.focus(key === "ArrowLeft" ? desk.tree : desk.article);
  }
}

function inTree(desk, key) {
  const rows = [...desk.tree.querySelectorAll("a:not([hidden])")];
  const current = desk.selectedRow;
  const expanded = current?.getAttribute("aria-expanded");
  const moveTo = (row) => {
    if (row && row !== current) desk.openNode(Number(row.dataset.node), { unfold: false });
  };

  desk.focus(desk.tree);
  if (key in STEPS) {
    moveTo(neighbour(rows, current, STEPS[key]));
  } else if (key === "ArrowLeft") {
    const above = rows.slice(0, Math.max(rows.indexOf(current), 0));
    if (expanded === "true" && level(current) > 1) desk.unfold(false);
    else moveTo(above.findLast((row) => level(row) < level(current)));
  } else if (key === "Enter" || !expanded) {
    desk.focus(desk.headlines);
  } else if (expanded === "false") {
    desk.unfold(true);
  } else {
    moveTo(neighbour(rows, current, 1));
  }
}

// Whether the letter means something.
function letter(desk, key) {
  if (key in FLAG_KEYS) {
    desk.press(() => desk.marks.toggle(FLAG_KEYS[key]), { needsAnswer: () => !desk.selectedItem });
  } else if (key in FIELD_KEYS) {
    desk.type(FIELD_KEYS[key]);
  } else if (key === "j" || key === "k") {
    const step = () => {
      if (desk.focused !== desk.article) desk.focus(desk.headlines);
      inHeadlines(desk, key === "j" ? "ArrowDown" : "ArrowUp");
    };
    desk.press(step, { needsAnswer: () => !desk.selectedItem });
  } else if (key === "f") {
    desk.toggleFolding();
  } else if (key === "/") {
    desk.find.select();
  } else {
    return false;
  }
  return true;
}

export function handleKey(desk, event) {
  const { key, target } = event;
  // Safari ends a composition before its Enter arrives, and only the key code tells.
  if (event.isComposing || event.keyCode === 229 || event.altKey || event.ctrlKey || event.metaKey) return;
  if (hasDialog()) return;
  if (key === "Escape") return desk.closeMenus();
  if (key in STEPS && stepAmong(target.closest(OWN_LISTS), target, STEPS[key])) return event.preventDefault();
  const isList = target === desk.tree || target === desk.headlines;
  const isInHeadlines = () => desk.focused === desk.headlines;
  if (target === desk.find && key === "Enter") {
    desk.search();
  } else if (target === desk.find && key === "ArrowDown") {
    desk.press(() => inTree(desk, "Home"), { needsAnswer: () => true });
  } else if (target.closest(TYPED_IN)) {
    return;
  } else if (key.length === 1) {
    if (!letter(desk, key.toLowerCase())) return;
  } else if (target === desk.article && key === "ArrowLeft" && !event.shiftKey) {
    desk.focus(desk.headlines);
  } else if (target.closest(OWN_KEYS) || event.shiftKey) {
    return;
  } else if (key.startsWith("Arrow") || (isList && (key in STEPS || key === "Enter"))) {
    // A node's neighbours are on screen already; its branches and headlines may not be.
    desk.press(() => (isInHeadlines() ? inHeadlines : inTree)(desk, key), {
      needsAnswer: () => (isInHeadlines() ? !desk.selectedItem : key === "ArrowRight" && !desk.showsSelectedNode),
    });
  } else {
    return;
  }
  event.preventDefault();
}
