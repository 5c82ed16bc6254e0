// Builds the desk's elements from data.

import { element, span } from "./dom.js";

const MARKS = [null, "sub", "main"];
const RULE_PREVIEW = 14;

function address(place) {
  const url = new URL(location.href);
  url.searchParams.delete("article");
  for (const [key, value] of Object.entries(place)) url.searchParams.set(key, value);
  return url.search;
}

// Rows are real links, so that they can be copied or opened in another tab.
const nodeLink = (corpus, node, attributes, ...children) =>
  element("a", { href: address({ corpus, node }), "data-node": node, ...attributes }, ...children);

export const corpusOptions = (corpora) =>
  corpora.map(({ id, name }) => element("option", { value: id }, name));

export const pathLinks = (path, corpus) =>
  path.map(({ node, name }) => nodeLink(corpus, node, {}, name));

export function treeRows(rows, corpus, nothingFound) {
  if (!rows.length) return [element("p", { class: "empty" }, nothingFound)];
  return rows.map((row) =>
    nodeLink(
      corpus,
      row.node,
      {
        id: `node-${row.node}`,
        class: row.gap ? "gap" : row.under ? "found" : ["root", "main", "sub"][Math.min(row.depth, 2)],
        role: "treeitem",
        tabindex: -1,
        title: row.gap ? undefined : `${row.name}  ${row.more}`,
        style: `--depth: ${row.depth}; --colour: ${row.colour ?? "transparent"}`,
        "aria-level": row.depth + 1,
        "aria-expanded": row.opens ? false : undefined,
      },
      span("under", row.under),
      span("name", row.name),
      element("span", { class: "more" }, row.more),
      span("count", row.count),
    ),
  );
}

const chips = (keywords) =>
  keywords.map(({ term, value, help }) =>
    element("span", { class: "chip", title: help }, term, element("b", {}, value)),
  );

export function ruleBox({ summary, keywords }) {
  if (!keywords.length) return [element("p", {}, summary)];
  const preview = element("span", { class: "chips preview" }, ...chips(keywords.slice(0, RULE_PREVIEW)));
  const all = element("div", { class: "chips" }, ...chips(keywords));
  return [element("details", {}, element("summary", {}, summary, preview), all)];
}

export const headlineRows = (headlines, corpus, node) =>
  headlines.map(({ article, title, lead, date, gap }) =>
    element(
      "a",
      {
        id: `article-${article}`,
        href: address({ corpus, node, article }),
        class: gap ? "gap" : undefined,
        role: "option",
        tabindex: -1,
        "data-article": article,
      },
      span("title", title),
      span("date", date),
      span("lead", lead),
    ),
  );

const marked = (stretches) => {
  const fragment = document.createDocumentFragment();
  for (const [text, mark] of stretches) {
    fragment.append(MARKS[mark] ? element("mark", { class: MARKS[mark] }, text) : text);
  }
  return fragment;
};

const semanticParagraph = ({ keywords, parts: [before, key, after] }) =>
  element(
    "div",
    { class: "paragraph" },
    element("button", { type: "button", "data-fold": "one" }, keywords.join(" · ")),
    element(
      "div",
      { class: "body" },
      element("span", { class: "rest" }, marked(before)),
      element("span", { class: "key" }, marked(key)),
      element("span", { class: "rest" }, marked(after)),
    ),
  );

function articleBody(paragraphs, words, { corpus, article }) {
  if (paragraphs.length === 1) return [element("div", { class: "body" }, marked(paragraphs[0].parts[1]))];
  const query = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries({ corpus, article })) query.set(key, value);
  query.delete("node");
  const tools = element(
    "div",
    { class: "folding" },
    element("button", { type: "button", "data-fold": "all" }, span("fold", words.fold), span("unfold", words.unfold)),
    element("a", { href: `/segment?${query}`, "data-segment": "" }, words.to_segment),
  );
  return [tools, ...paragraphs.map(semanticParagraph)];
}

export const articleParts = ({ title, paragraphs, date, facts, appendices }, words, place) => [
  element("h1", {}, marked(title)),
  element(
    "p",
    { class: "facts" },
    span("date", date),
    ...facts.map(([name, value]) => element("span", {}, span("field", name), value)),
  ),
  ...articleBody(paragraphs, words, place),
  ...appendices.map(([name, value]) =>
    element("details", {}, element("summary", {}, name), element("div", { class: "body" }, value)),
  ),
];

export function reasonRows(reasons, corpus, nothingToExplain) {
  if (!reasons.length) return [element("p", { class: "empty" }, nothingToExplain)];
  return reasons.map(({ node, name, mark, verdict, keywords }) =>
    element(
      "div",
      { class: "reason" },
      nodeLink(corpus, node, { "data-keeps-article": "" }, element("mark", { class: MARKS[mark] }, name)),
      span("verdict", verdict),
      element("div", { class: "chips" }, ...chips(keywords)),
    ),
  );
}
