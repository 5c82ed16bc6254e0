// Builds what stands under a branch's trend, and the list of a query's words in context.

import { element, span } from "../common/dom.js";
import { chip, link, options } from "./links.js";

function makeUp({ column, columns, bars }, place, words) {
  const choice = element("select", { "data-choose": "column", "aria-label": words.make_up }, ...options(columns.map((own) => [own, own])));
  choice.value = column;
  const bar = ({ value, count, share, filter }) =>
    link({ ...place, ...filter }, { class: "share", title: value, style: `--share: ${share}` }, span("name", value), span("count", count));
  return element("div", {}, element("h3", {}, words.make_up, choice), ...bars.map(bar));
}

export function trendParts({ rising, make_up }, place, words) {
  const word = (own) => link({ ...place, since: rising.since, q: `${place.q ?? ""} "${own.term}"`.trim() }, {}, chip(own));
  const risen = element("div", { class: "chips rising" }, ...rising.words.map(word));
  return [element("div", {}, element("h3", {}, rising.heading), risen), make_up && makeUp(make_up, place, words)];
}

const backwards = (text) => [...text].reverse().join("");
const SORT_KEYS = { before: ([, before]) => backwards(before), after: ([, , , after]) => after };

export function contextParts({ summary, lines }, order, place, words) {
  const key = SORT_KEYS[order];
  const sorted = key ? lines.toSorted((one, other) => key(one).localeCompare(key(other), "ja")) : lines;
  const orders = ["rank", "before", "after"].map((own) => [own, words[`by_${own}`]]);
  const choice = element("select", { "data-choose": "contextOrder", "aria-label": words.order }, ...options(orders));
  choice.value = order;
  const line = ([article, before, match, after], number) =>
    link(
      { ...place, article },
      { "data-article": article, tabindex: number ? -1 : 0 },
      element("span", { class: "before" }, span("", before)),
      element("mark", { class: "hit" }, match),
      element("span", { class: "after" }, after),
    );
  return [element("h3", {}, summary, choice), element("div", { class: "contexts" }, ...sorted.map(line))];
}
