// Builds the open article in each of its forms, and what stands below it.

import { element, span } from "../common/dom.js";
import { MARKS, chips, empty, link, marked } from "./links.js";

const body = (...children) => element("div", { class: "body" }, ...children);
const button = (attributes, ...children) => element("button", { type: "button", ...attributes }, ...children);

const semanticParagraph = ({ keywords, parts: [before, key, after] }) =>
  element(
    "div",
    { class: "paragraph" },
    button({ "data-fold": "one" }, keywords.join(" · ")),
    body(
      element("span", { class: "rest" }, marked(before)),
      element("span", { class: "key" }, marked(key)),
      element("span", { class: "rest" }, marked(after)),
    ),
  );

const otherPage = (page, { corpus, article }, label) =>
  element("a", { href: `/${page}?${new URLSearchParams({ corpus, [page === "similar" ? "like" : "article"]: article })}`, class: "aside", "data-open": page }, label);

function wholeText(paragraphs, words, place) {
  if (paragraphs.length === 1) return [body(marked(paragraphs[0].parts[1]))];
  const fold = button({ "data-fold": "all" }, span("fold", words.fold), span("unfold", words.unfold));
  const tools = element("div", { class: "folding" }, fold, otherPage("segment", place, words.to_segment));
  return [tools, ...paragraphs.map(semanticParagraph)];
}

const sideBySide = (pairs) =>
  pairs.map(([original, translation]) => element("div", { class: "pair" }, body(marked(original)), body(translation)));

const versionParts = (versions, words, { corpus }) => [
  element("p", { class: "facts" }, element("span", {}, element("del", {}, words.only_older), " ", element("ins", {}, words.only_newer))),
  ...versions.map(({ article, facts, title, text }) =>
    element(
      "div",
      { class: "version" },
      link({ corpus, article }, { class: "aside" }, facts),
      element("h2", {}, marked(title)),
      text.length ? body(marked(text)) : element("small", {}, words.same_text),
    ),
  ),
];

// The forms that this article has, the default first.
export const formsOf = (article) =>
  [article?.parallel.length && "parallel", "text", article?.versions && "versions"].filter(Boolean);

export function articleParts(article, form, versions, words, place) {
  if (!article) return [];
  const forms = formsOf(article);
  const tab = (own) =>
    button({ "data-choose": "form", value: own, "aria-pressed": own === form }, words[own] ?? article.versions);
  const shown = {
    text: () => wholeText(article.paragraphs, words, place),
    parallel: () => sideBySide(article.parallel),
    versions: () => versionParts(versions ?? [], words, place),
  };
  return [
    element("h1", {}, marked(article.title)),
    element(
      "p",
      { class: "facts" },
      span("date", article.date),
      ...article.facts.map(([name, value]) => element("span", {}, span("field", name), value)),
      article.url &&
        element("a", { href: article.url, title: article.url, class: "aside", target: "_blank", rel: "noopener noreferrer" }, words.original),
    ),
    forms.length > 1 && element("div", { class: "views" }, ...forms.map(tab)),
    ...shown[form](),
    ...article.appendices.map(([name, value]) => element("details", {}, element("summary", {}, name), body(value))),
  ];
}

export function reasonRows(reasons, place, nothingToExplain) {
  if (!reasons.length) return empty(nothingToExplain);
  return reasons.map(({ node, name, mark, verdict, keywords }) =>
    element(
      "div",
      { class: "reason" },
      link({ ...place, node }, {}, element("mark", { class: MARKS[mark] }, name)),
      span("verdict", verdict),
      chips(keywords),
    ),
  );
}

// A neighbour may lie outside the scope, so its link has none.
export const neighbourRows = (neighbours, place, words) => [
  ...(neighbours.length ? [] : empty(words.no_neighbours)),
  ...neighbours.map(({ article, title, date, score, shared }) =>
    link(
      { corpus: place.corpus, article },
      { class: "reason neighbour" },
      span("title", title),
      element("small", {}, `${score} · ${date ? `${date} · ` : ""}${shared.join("  ")}`),
    ),
  ),
  element("p", { class: "reason" }, otherPage("similar", place, words.to_similar)),
];
