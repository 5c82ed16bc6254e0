// What each key does in Skim. Letters mark the open article, step through the headlines or the
// timeline, or shorten the text. The arrows work as in any tree or list, and left and right also cross
// between panes.

import { closest, findAll, hasDialog, isForInputMethod } from "../common/dom.js";
import { closeMenus } from "./clicks.js";
import { levelOf } from "./selection.js";

/** @import { FieldName, FlagName } from "./marks.js" */
/** @import { Skim } from "./skim.js" */

/** @type {Record<string, (skim: Skim) => void>} */
const LETTERS = {
  s: (skim) => toggleMark(skim, "star"),
  u: (skim) => toggleMark(skim, "read"),
  t: (skim) => openField(skim, "tags"),
  n: (skim) => openField(skim, "note"),
  j: (skim) => stepHeadline(skim, "ArrowDown"),
  k: (skim) => stepHeadline(skim, "ArrowUp"),
  h: (skim) => stepReport(skim, -1),
  l: (skim) => stepReport(skim, 1),
  f: (skim) => skim.toggleLength(),
  "/": (skim) => skim.searchBox.select(),
};

/** @type {Record<string, number>} How many rows each key moves by. */
const STEPS = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

const TEXT_FIELDS = "input:not([type=range]), select, textarea";
// In these elements the arrows keep the meaning that the browser or Streamlit gives them.
const WITH_NATIVE_ARROWS = "article, .menu, summary, [role=radiogroup]";
// In these lists the arrows move the focus, and select nothing.
const FOCUS_LISTS = ".branch-menu[open], .story-menu[open], .contexts";

/**
 * Handles every key that is pressed anywhere on the page.
 * @param {Skim} skim
 * @param {KeyboardEvent} event
 */
export function handleKey(skim, event) {
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
  if (hasModifier || isForInputMethod(event) || hasDialog()) return;
  if (event.key === "Escape") closeOverlays(skim);
  else if (moveFocusInList(event) || actOnKey(skim, event)) event.preventDefault();
}

/** @param {Skim} skim */
function closeOverlays(skim) {
  closeMenus(skim.root);
  if (skim.choices.view === "full") skim.choose({ view: "diagram" });
}

/**
 * Returns whether the key means something where it was pressed.
 * @param {Skim} skim
 * @param {KeyboardEvent} event
 */
function actOnKey(skim, { key, target, shiftKey }) {
  // The article is out of sight then, so no key may mark it.
  if (skim.choices.view === "full" && skim.view.article) return false;
  const isInList = target === skim.tree || target === skim.headlines;
  if (target === skim.searchBox && key === "Enter") {
    skim.search();
  } else if (target === skim.searchBox && key === "ArrowDown") {
    skim.keys.press(
      () => moveInTree(skim, "Home"),
      () => true,
    );
  } else if (closest(target, TEXT_FIELDS)) {
    return false;
  } else if (key.length === 1 && key.toLowerCase() in LETTERS) {
    LETTERS[key.toLowerCase()](skim);
  } else if (target === skim.article && key === "ArrowLeft" && !shiftKey) {
    skim.keys.focus(skim.headlines);
  } else if (closest(target, WITH_NATIVE_ARROWS) || shiftKey) {
    return false;
  } else if (key.startsWith("Arrow") || (isInList && (key in STEPS || key === "Enter"))) {
    moveInFocusedPane(skim, key);
  } else {
    return false;
  }
  return true;
}

/**
 * Queues something that acts on the article which the keys before it select.
 * @param {Skim} skim
 * @param {() => void} act
 */
const onceArticleArrives = (skim, act) => skim.keys.press(act, () => !skim.selectedArticle);

/**
 * @param {Skim} skim
 * @param {FlagName} name
 */
const toggleMark = (skim, name) => onceArticleArrives(skim, () => skim.marks.toggle(name));

/**
 * Opens the field for tags or a note at once, and gives it its article when that has arrived.
 * @param {Skim} skim
 * @param {FieldName} name
 */
function openField(skim, name) {
  skim.keys.paneBehindField = skim.keys.focused;
  const draft = skim.marks.begin(name);
  onceArticleArrives(skim, () => {
    skim.marks.attach(draft);
    skim.keys.paneBehindField = skim.headlines; // Enter leaves a field for the headlines.
  });
}

/**
 * @param {Skim} skim
 * @param {"ArrowUp" | "ArrowDown"} key
 */
function stepHeadline(skim, key) {
  onceArticleArrives(skim, () => {
    if (skim.keys.focused !== skim.article) skim.keys.focus(skim.headlines);
    moveInHeadlines(skim, key);
  });
}

/**
 * Opens the report before or after the open one in its story.
 * @param {Skim} skim
 * @param {number} step
 */
function stepReport(skim, step) {
  skim.keys.press(
    () => {
      const current = skim.selectedReport;
      const next = current && rowAfter(findAll(skim.timeline, "a"), current, step);
      if (next instanceof HTMLAnchorElement && next !== current) {
        skim.openReport(next, { goesOn: true });
      }
    },
    () => !skim.selectedReport || skim.selectedReport.matches(".gap"),
  );
}

/**
 * @param {Skim} skim
 * @param {string} key
 */
function moveInFocusedPane(skim, key) {
  const isInHeadlines = () => skim.keys.focused === skim.headlines;
  skim.keys.press(
    () => (isInHeadlines() ? moveInHeadlines(skim, key) : moveInTree(skim, key)),
    // A node's neighbours are on the screen already, but its branches and headlines may not be.
    () =>
      isInHeadlines() ? !skim.selectedArticle : key === "ArrowRight" && !skim.showsSelectedNode,
  );
}

/**
 * @param {Skim} skim
 * @param {string} key
 */
function moveInHeadlines(skim, key) {
  if (key in STEPS) {
    const row = rowAfter(findAll(skim.headlines, "a"), skim.selectedHeadline, STEPS[key]);
    if (row) skim.openArticle(Number(row.dataset.article), { goesOn: true });
  } else {
    skim.keys.focus(key === "ArrowLeft" ? skim.tree : skim.article);
  }
}

/**
 * @param {Skim} skim
 * @param {string} key
 */
function moveInTree(skim, key) {
  const rows = findAll(skim.tree, "a:not([hidden])");
  const current = skim.selectedRow;
  const expanded = current?.getAttribute("aria-expanded");
  /** @param {HTMLElement | undefined} row */
  const moveTo = (row) => {
    if (row && row !== current) skim.openNode(Number(row.dataset.node), { unfold: false });
  };

  skim.keys.focus(skim.tree);
  if (key in STEPS) {
    moveTo(rowAfter(rows, current, STEPS[key]));
  } else if (key === "ArrowLeft") {
    if (!current) return;
    const above = rows.slice(0, Math.max(rows.indexOf(current), 0));
    if (expanded === "true" && levelOf(current) > 1) skim.unfold(false);
    else moveTo(above.findLast((row) => levelOf(row) < levelOf(current)));
  } else if (key === "Enter" || !expanded) {
    skim.keys.focus(skim.headlines);
  } else if (expanded === "false") {
    skim.unfold(true);
  } else {
    moveTo(rowAfter(rows, current, 1));
  }
}

/**
 * Moves the focus within a menu or the lines in context, and returns whether the key did so.
 * @param {KeyboardEvent} event
 */
function moveFocusInList({ key, target }) {
  const list = key in STEPS && closest(target, FOCUS_LISTS);
  if (!list) return false;
  const items = findAll(list, "a, button:enabled").filter((item) => item.checkVisibility());
  rowAfter(items, target, STEPS[key])?.focus();
  return items.length > 0;
}

/**
 * Finds the row that is some steps from the current one, stopping at either end.
 * @param {HTMLElement[]} rows
 * @param {EventTarget | null} current
 * @param {number} step
 */
function rowAfter(rows, current, step) {
  const index = (current instanceof HTMLElement ? rows.indexOf(current) : -1) + step;
  return rows.at(Math.max(0, Math.min(index, rows.length - 1)));
}
