// Builds the tree, the headlines and the bars around them. `base` is the corpus with its scope.

import { element, span } from "../common/dom.js";
import { chips, empty, link, marked } from "./links.js";

const RULE_PREVIEW = 14;

export const pathLinks = (path, base) => path.map(({ node, name }) => link({ ...base, node }, {}, name));

export const noticeParts = ({ text, undo }, words) => [
  span("", text),
  text && undo && element("button", { type: "button", "data-act": "undo" }, words.undo),
];

export const barItems = (items, corpus, words) =>
  items.map(({ kind, label, place, open }) =>
    open
      ? element("button", { type: "button", class: kind, "data-open": open }, label)
      : link({ corpus, ...place }, { class: kind, title: kind === "condition" ? words.drop : undefined }, span("", label)),
  );

export function treeRows(rows, base, nothingFound) {
  if (!rows.length) return empty(nothingFound);
  return rows.map((row) =>
    link(
      { ...base, node: row.node },
      {
        id: `node-${row.node}`,
        "data-node": row.node,
        class: row.gap ? "gap" : row.under ? "found" : ["root", "main", "sub"][Math.min(row.depth, 2)],
        role: "treeitem",
        tabindex: -1,
        title: row.gap ? undefined : `${row.name}  ${row.more}\n${row.help}`,
        style: `--depth: ${row.depth}; --colour: ${row.colour ?? "transparent"}`,
        "aria-level": row.depth + 1,
        "aria-expanded": row.opens ? false : undefined,
      },
      span("under", row.under),
      span("name", row.name),
      element("span", { class: "more" }, row.more),
      span("new", row.new),
      span("read", row.read),
      span("count", row.count),
    ),
  );
}

export function ruleBox({ summary, keywords }) {
  if (!keywords.length) return [element("p", {}, summary)];
  const preview = chips(keywords.slice(0, RULE_PREVIEW), "preview");
  return [element("details", {}, element("summary", {}, summary, preview), chips(keywords))];
}

const headlineParts = (item, words) => [
  element("span", { class: "title" }, span("star", item.is_starred && "★ "), marked(item.title)),
  element("span", { class: "date" }, span("new", item.is_new && words.new), span("read", item.is_read && "✓ "), item.date),
  element("span", { class: "lead" }, marked(item.lead)),
  element(
    "span",
    { class: "badges" },
    ...item.tags.map((tag) => span("chip", `#${tag}`)),
    span("chip", item.note && words.note),
    span("chip versions", item.versions),
  ),
];

export function headlineRows(headlines, base, node, words) {
  if (!headlines.length) return empty(words.no_articles);
  return headlines.map((item) =>
    link(
      { ...base, node, article: item.article },
      {
        id: `article-${item.article}`,
        class: item.gap ? "gap" : item.is_read ? "is-read" : undefined,
        role: "option",
        tabindex: -1,
        "data-article": item.article,
      },
      ...(item.gap ? [item.gap] : headlineParts(item, words)),
    ),
  );
}
