// Builds the bars above the panes: the path to the open branch, the notice, and the scope bar.

import { button, span } from "../common/dom.js";
import { link } from "./elements.js";

/** @import { BarItem, PathStep, PlaceQuery, ShownNotice, Wording } from "../generated/protocol.js" */

/**
 * @param {PathStep[]} path
 * @param {PlaceQuery} base The corpus and the scope, which every link keeps.
 */
export const pathLinks = (path, base) =>
  path.map(({ node, name }) => link({ ...base, node }, {}, name));

/**
 * @param {ShownNotice} notice
 * @param {Wording} words
 */
export const noticeParts = ({ text, undo }, words) => [
  span("", text),
  text && undo && button({ "data-act": "undo" }, words.undo),
];

/**
 * @param {BarItem[]} items
 * @param {string} corpus
 * @param {Wording} words
 */
export const scopeBarItems = (items, corpus, words) =>
  items.map((item) => {
    if ("open" in item) return button({ class: item.kind, "data-open": item.open }, item.label);
    const title = item.kind === "condition" ? words.drop : undefined;
    return link({ corpus, ...item.place }, { class: item.kind, title }, span("", item.label));
  });
