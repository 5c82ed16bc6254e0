// What Skim's panes are built of: links to places, marked text and chips.

import { element } from "../common/dom.js";

export const MARKS = [null, "sub", "main", "hit", "removed", "added"];
const TAGS = { removed: "del", added: "ins" };

// Places are real links, so that they can be copied or opened in another tab.
export function link(place, attributes, ...children) {
  const language = new URLSearchParams(location.search).get("lang");
  const given = Object.entries({ ...place, lang: language }).filter(([, value]) => value != null);
  return element("a", { href: `?${new URLSearchParams(given)}`, "data-place": "", ...attributes }, ...children);
}

export const placeOf = (anchor) => Object.fromEntries(new URLSearchParams(anchor.search));

export function marked(stretches) {
  const fragment = document.createDocumentFragment();
  for (const [text, mark] of stretches) {
    const kind = MARKS[mark];
    fragment.append(kind ? element(TAGS[kind] ?? "mark", { class: kind }, text) : text);
  }
  return fragment;
}

export const chip = ({ term, value, help }) =>
  element("span", { class: "chip", title: help }, term, value && element("b", {}, value));

export const chips = (keywords, kind = "") => element("span", { class: `chips ${kind}` }, ...keywords.map(chip));

export const empty = (text) => [element("p", { class: "empty" }, text)];

export const options = (pairs) => pairs.map(([value, label]) => element("option", { value }, label));
