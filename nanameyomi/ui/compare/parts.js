// Builds the Compare page's elements from the view.

import { element } from "../common/dom.js";
import { LANGUAGE_KEY } from "../generated/constants.js";

/** @import { CompareControl, CompareLink, CompareListing, ComparePiece, Wording } from "../generated/protocol.js" */

/**
 * Makes a URL that keeps the reader's language.
 * @param {string} path
 * @param {string} address
 */
export function urlOf(path, address) {
  const parameters = new URLSearchParams(address);
  const language = new URLSearchParams(location.search).get(LANGUAGE_KEY);
  if (language) parameters.set(LANGUAGE_KEY, language);
  return `${path}?${parameters}`;
}

/**
 * @param {CompareLink} link
 * @param {import("../common/dom.js").Attributes} attributes
 */
const comparisonLink = ({ label, address }, attributes) =>
  element("a", { href: urlOf("", address), "data-address": address, ...attributes }, label);

/** @param {CompareLink[]} tabs */
export const tabLinks = (tabs) =>
  tabs.map((tab) => comparisonLink(tab, { "aria-current": tab.is_current ? "page" : undefined }));

/** @param {CompareControl} control */
function dropDown({ name, label, value, options }) {
  const items = options.map(([value, text]) => element("option", { value }, text));
  const list = element("select", { name, "aria-label": label }, ...items);
  list.value = value;
  return list;
}

/**
 * @param {CompareControl} corpus
 * @param {CompareLink[]} conditions
 * @param {string} size
 * @param {Wording} words
 */
export const scopeParts = (corpus, conditions, size, words) => [
  dropDown(corpus),
  ...conditions.map((link) => comparisonLink(link, { class: "condition", title: words.drop })),
  element("small", { class: "size" }, size),
];

/**
 * @param {CompareControl[]} controls
 * @param {Wording} words
 */
export const controlFields = (controls, words) =>
  controls.map((control) => {
    const { name, label, value, options } = control;
    const typing = { name, value, placeholder: words.typing, autocomplete: "off", maxlength: 1000 };
    return element(
      "label",
      {},
      label,
      options.length ? dropDown(control) : element("input", typing),
    );
  });

/**
 * @param {string[]} lines
 * @param {string[]} warnings
 * @param {string} need
 */
export const noteParts = (lines, warnings, need) => [
  lines.length && element("p", {}, lines.join(" ")),
  ...warnings.map((warning) => element("p", { class: "warning" }, warning)),
  need && element("p", { class: "need" }, need),
];

/**
 * @param {CompareListing[]} listings
 * @param {string[]} targets
 */
export function listingTables(listings, targets) {
  /** @param {ComparePiece} piece */
  const toNode = ({ text, target, is_marked }) => {
    const content = is_marked ? element("mark", {}, text) : text;
    if (target === null || !targets[target]) return content;
    return element("a", { href: urlOf("/", targets[target]), "data-target": target }, content);
  };
  return listings.map(({ title, headings, rows }) => {
    const head = element("tr", {}, ...headings.map((heading) => element("th", {}, heading)));
    const body = rows.map((cells) =>
      element("tr", {}, ...cells.map((pieces) => element("td", {}, ...pieces.map(toNode)))),
    );
    const table = element("table", {}, headings.length && head, ...body);
    return element("section", {}, element("h3", {}, title), table);
  });
}
