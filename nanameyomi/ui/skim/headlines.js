// Builds the lists of a branch's articles: the headlines, and a query's words in context.

import { element, span } from "../common/dom.js";
import { choiceList, emptyPane, highlighted, link } from "./elements.js";

/** @import { ContextsView, Headline, HeadlineRow, PlaceQuery, Wording } from "../generated/protocol.js" */

/** @typedef {ContextsView["lines"][number]} ContextLine */

/**
 * Lines are sorted by the text beside the word, read outwards from the word.
 * @type {Record<string, ((line: ContextLine) => string) | undefined>}
 */
const SORT_KEYS = {
  before: ([, before]) => [...before].reverse().join(""),
  after: ([, , , after]) => after,
};

/**
 * @param {HeadlineRow[]} rows
 * @param {PlaceQuery} branch The place of the open branch.
 * @param {Wording} words
 */
export function headlineRows(rows, branch, words) {
  if (!rows.length) return emptyPane(words.no_articles);
  return rows.map((row) =>
    link(
      { ...branch, article: row.article },
      {
        id: `article-${row.article}`,
        class: "gap" in row ? "gap" : row.is_read ? "is-read" : undefined,
        role: "option",
        tabindex: -1,
        "data-article": row.article,
      },
      ...("gap" in row ? [row.gap] : headlineParts(row, words)),
    ),
  );
}

/**
 * @param {Headline} headline
 * @param {Wording} words
 */
const headlineParts = (headline, words) => [
  element(
    "span",
    { class: "title" },
    span("star", headline.is_starred && "★ "),
    highlighted(headline.title),
  ),
  element(
    "span",
    { class: "date" },
    span("new", headline.is_new && words.new),
    span("read", headline.is_read && "✓ "),
    headline.date,
  ),
  element("span", { class: "lead" }, highlighted(headline.lead)),
  element(
    "span",
    { class: "badges" },
    span(
      headline.story?.has_news ? "chip followed has-news" : "chip followed",
      headline.story?.followed,
    ),
    span("story-size", headline.story?.size),
    ...(headline.story?.words ?? []).map((word) => span("tie", word)),
    ...headline.tags.map((tag) => span("chip", `#${tag}`)),
    span("chip", headline.note && words.note),
    span("chip versions", headline.versions),
  ),
];

/**
 * @param {ContextsView} contexts
 * @param {string} order
 * @param {PlaceQuery} branch The place of the open branch.
 * @param {Wording} words
 */
export function contextParts({ summary, lines }, order, branch, words) {
  const key = SORT_KEYS[order];
  const sorted = key
    ? lines.toSorted((one, other) => key(one).localeCompare(key(other), "ja"))
    : lines;
  const orderList = choiceList(
    "contextOrder",
    words.order,
    ["rank", "before", "after"].map((name) => [name, words[`by_${name}`]]),
    order,
  );
  const links = sorted.map(([article, before, match, after], index) =>
    link(
      { ...branch, article },
      { "data-article": article, tabindex: index ? -1 : 0 },
      element("span", { class: "before" }, span("", before)),
      element("mark", { class: "hit" }, match),
      element("span", { class: "after" }, after),
    ),
  );
  return [element("h3", {}, summary, orderList), element("div", { class: "contexts" }, ...links)];
}
