// Builds the desk's elements from data. Strings only ever become text nodes, never markup.

const MARKS = [null, "sub", "main"];
const RULE_PREVIEW = 14;

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

const span = (kind, text) => text && element("span", { class: kind }, text);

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

export const articleParts = ({ title, body, date, facts, appendices }) => [
  element("h1", {}, marked(title)),
  element(
    "p",
    { class: "facts" },
    span("date", date),
    ...facts.map(([name, value]) => element("span", {}, span("field", name), value)),
  ),
  element("div", { class: "body" }, marked(body)),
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
