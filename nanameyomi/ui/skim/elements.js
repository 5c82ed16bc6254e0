// The small elements that Skim's panes are built of: links to places, highlighted text and chips.

import { element } from "../common/dom.js";
import { HIGHLIGHT_NAMES, LANGUAGE_KEY } from "../generated/constants.js";

/** @import { Attributes, Child } from "../common/dom.js" */
/** @import { KeywordChip, PlaceQuery, Stretches } from "../generated/protocol.js" */

/** @type {Record<string, "del" | "ins" | undefined>} Any other highlight is a `mark` element. */
const HIGHLIGHT_TAGS = { removed: "del", added: "ins" };

/**
 * Writes the parameters that have a value as a query string.
 * @param {object} parameters
 */
export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  return `?${new URLSearchParams(given)}`;
}

/**
 * Makes a real link to a place, so that it can be copied or opened in another tab.
 * @param {PlaceQuery} place
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function link(place, attributes, ...children) {
  const language = new URLSearchParams(location.search).get(LANGUAGE_KEY);
  const href = queryString({ ...place, [LANGUAGE_KEY]: language });
  return element("a", { href, "data-place": "", ...attributes }, ...children);
}

/**
 * @param {HTMLAnchorElement} anchor
 * @returns {PlaceQuery}
 */
export const placeOf = (anchor) => Object.fromEntries(new URLSearchParams(anchor.search));

/** @param {Stretches} stretches */
export function highlighted(stretches) {
  const fragment = document.createDocumentFragment();
  for (const [text, highlight] of stretches) {
    const name = HIGHLIGHT_NAMES[highlight];
    const tag = HIGHLIGHT_TAGS[name] ?? "mark";
    fragment.append(name === "plain" ? text : element(tag, { class: name }, text));
  }
  return fragment;
}

/** @param {KeywordChip} keyword */
export const chip = ({ term, value, help }) =>
  element("span", { class: "chip", title: help }, term, value && element("b", {}, value));

/** @param {KeywordChip[]} keywords */
export const chips = (keywords, className = "") =>
  element("span", { class: `chips ${className}` }, ...keywords.map(chip));

/**
 * Makes the contents of a pane that has nothing to list.
 * @param {string} explanation
 */
export const emptyPane = (explanation) => [element("p", { class: "empty" }, explanation)];

/** @param {[value: string, label: string][]} pairs */
export const options = (pairs) =>
  pairs.map(([value, label]) => element("option", { value }, label));

/**
 * Makes a drop-down list that sets one of the reader's choices: see choices.js.
 * @param {"column" | "contextOrder"} choice
 * @param {string} label
 * @param {[value: string, label: string][]} pairs
 * @param {string} chosen
 */
export function choiceList(choice, label, pairs, chosen) {
  const list = element("select", { "data-choose": choice, "aria-label": label }, ...options(pairs));
  list.value = chosen;
  return list;
}

/**
 * Gives the `own` parameter that still holds under other filters. Only its first node is one of
 * the stored tree. The later ones are nodes of trees that those filters would change.
 * @param {{ own?: string }} scope
 */
export const outermostTree = ({ own }) => own?.split(".")[0];
