// Shows which rows of the tree and of the headlines are selected, without waiting for the server.

import { findAll } from "../common/dom.js";

/**
 * Gives the level of a row of the tree, which is 1 for the root.
 * @param {Element} row
 */
export const levelOf = (row) => Number(row.getAttribute("aria-level"));

/**
 * Opens the rows on the way to the selected one, and closes all the others.
 * @param {HTMLElement} tree
 * @param {HTMLElement} selected
 * @param {boolean} isUnfolded Whether the selected row is open too. The root always is.
 */
export function unfoldTo(tree, selected, isUnfolded) {
  const rows = findAll(tree, "a");
  const open = new Set(isUnfolded || levelOf(selected) === 1 ? [selected] : []);
  let level = levelOf(selected);
  for (const row of rows.slice(0, rows.indexOf(selected)).reverse()) {
    if (levelOf(row) >= level) continue;
    level = levelOf(row);
    open.add(row);
  }
  /** @type {HTMLElement[]} */
  const latestAtLevel = [];
  for (const row of rows) {
    latestAtLevel[levelOf(row)] = row;
    row.hidden = levelOf(row) > 1 && !open.has(latestAtLevel[levelOf(row) - 1]);
    if (row.hasAttribute("aria-expanded")) row.setAttribute("aria-expanded", String(open.has(row)));
  }
}

/**
 * Selects a row. The list scrolls when the selection moves, but not when a mark has redrawn it.
 * @param {HTMLElement} list
 * @param {HTMLElement | null} row
 * @param {"aria-selected" | "aria-current"} state
 */
export function selectRow(list, row, state = "aria-selected") {
  const previous = list.querySelector(`[${state}]`);
  if (previous === row) return;
  previous?.removeAttribute(state);
  row?.setAttribute(state, "true");
  const hasMoved = list.getAttribute("aria-activedescendant") !== row?.id;
  if (hasMoved || list.scrollTop === 0) row?.scrollIntoView({ block: "nearest" });
  list.setAttribute("aria-activedescendant", row?.id ?? "");
}
