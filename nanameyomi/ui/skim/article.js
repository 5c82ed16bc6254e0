// Builds the open article in each of its forms, and the reasons or neighbours below it.

import { button, element, span } from "../common/dom.js";
import { keptAt, lengthSlider } from "../common/summary.js";
import { HIGHLIGHT_NAMES, LIKE_PARAMETER } from "../generated/constants.js";
import { chips, emptyPane, highlighted, link, queryString } from "./elements.js";

/** @import { Child } from "../common/dom.js" */
/** @import { ArticleParagraph, ArticleView, DocumentParagraph, NeighbourRow, PlaceQuery, ReasonRow, VersionView, Wording } from "../generated/protocol.js" */

/** @typedef {"parallel" | "text" | "document" | "versions"} ArticleForm */

/**
 * Lists the forms that an article has, the default first.
 * @param {ArticleView | null} article
 */
export function formsOf(article) {
  /** @type {ArticleForm[]} */
  const forms = ["text"];
  if (article?.parallel.length) forms.unshift("parallel");
  if (article?.has_document) forms.push("document");
  if (article?.versions) forms.push("versions");
  return forms;
}

/**
 * @param {ArticleView | null} article
 * @param {ArticleForm} shownForm
 * @param {VersionView[]} versions
 * @param {DocumentParagraph[]} paragraphsAround
 * @param {Wording} words
 * @param {PlaceQuery} place The article's corpus and row.
 */
export function articleParts(article, shownForm, versions, paragraphsAround, words, place) {
  if (!article) return [];
  const tabs = formsOf(article).map((form) =>
    button(
      { "data-choose": "form", value: form, "aria-pressed": form === shownForm },
      form === "versions" ? article.versions : words[form],
    ),
  );
  const builders = {
    text: () => wholeText(article.paragraphs, words, place),
    parallel: () => sideBySide(article.parallel),
    document: () => documentParts(paragraphsAround, place),
    versions: () => versionParts(versions, words, place),
  };
  return [
    element("h1", {}, highlighted(article.title)),
    factsLine(article, words),
    tabs.length > 1 && element("div", { class: "views" }, ...tabs),
    ...builders[shownForm](),
    ...article.appendices.map(([name, value]) =>
      element("details", {}, element("summary", {}, name), body(value)),
    ),
  ];
}

/**
 * Says for each step which words decided it, or else says it in a sentence. The points that lie
 * behind the words are shown only on request.
 * @param {ReasonRow[]} reasons
 * @param {PlaceQuery} place
 * @param {boolean} showsPoints
 * @param {string} nothingToExplain
 */
export function reasonRows(reasons, place, showsPoints, nothingToExplain) {
  if (!reasons.length) return emptyPane(nothingToExplain);
  return reasons.map(({ node, name, mark, words, verdict, keywords }) =>
    element(
      "div",
      { class: "reason" },
      link({ ...place, node }, {}, element("mark", { class: HIGHLIGHT_NAMES[mark] }, name)),
      words.length && !showsPoints ? span("words", words.join(" · ")) : span("verdict", verdict),
      (showsPoints || !words.length) && chips(keywords),
    ),
  );
}

/**
 * Lists similar articles. One may lie outside the scope, so its link has no scope.
 * @param {NeighbourRow[]} neighbours
 * @param {PlaceQuery} place The open article's corpus and row.
 * @param {Wording} words
 */
export function neighbourRows(neighbours, place, words) {
  const { corpus } = place;
  const links = neighbours.map(({ article, title, date, score, shared }) =>
    link(
      { corpus, article },
      { class: "reason neighbour" },
      span("title", title),
      element("small", {}, `${score} · ${date ? `${date} · ` : ""}${shared.join("  ")}`),
    ),
  );
  const more = pageLink("similar", { corpus, [LIKE_PARAMETER]: place.article }, words.to_similar);
  return [
    ...(links.length ? links : emptyPane(words.no_neighbours)),
    element("p", { class: "reason" }, more),
  ];
}

/** @param {Child[]} children */
const body = (...children) => element("div", { class: "body" }, ...children);

/**
 * Links to another page. A plain click asks Python to switch to it, which keeps the session.
 * @param {"segment" | "similar"} page
 * @param {object} parameters
 * @param {string} label
 */
const pageLink = (page, parameters, label) =>
  element(
    "a",
    { href: `/${page}${queryString(parameters)}`, class: "aside", "data-open": page },
    label,
  );

/**
 * @param {ArticleView} article
 * @param {Wording} words
 */
function factsLine({ date, facts, url }, words) {
  const inNewTab = { target: "_blank", rel: "noopener noreferrer" };
  return element(
    "p",
    { class: "facts" },
    span("date", date),
    ...facts.map(([name, value]) => element("span", {}, span("field", name), value)),
    url && element("a", { href: url, title: url, class: "aside", ...inNewTab }, words.original),
  );
}

/**
 * @param {ArticleParagraph[]} paragraphs
 * @param {Wording} words
 * @param {PlaceQuery} place
 */
function wholeText(paragraphs, words, place) {
  const [{ heading, sentences }] = paragraphs;
  if (!heading) return [body(highlighted(sentences[0][0]))];
  const toSegment = pageLink("segment", place, words.to_segment);
  return [
    element("div", { class: "folding" }, lengthSlider(words), toSegment),
    ...paragraphs.map(semanticParagraph),
  ];
}

/** @param {ArticleParagraph} paragraph */
const semanticParagraph = ({ heading, sentences }) =>
  element(
    "div",
    { class: "paragraph" },
    button({ "data-fold": "one" }, heading),
    body(
      ...sentences.map(([text, steps, speaker]) =>
        element("span", keptAt(steps, speaker), highlighted(text)),
      ),
    ),
  );

/** @param {string} heading */
const headingLine = (heading) => heading && element("h2", { class: "heading" }, heading);

/**
 * A heading that opens a line stands above both columns, so that they stay level.
 * @param {ArticleView["parallel"]} lines
 */
const sideBySide = (lines) =>
  lines.flatMap(({ parts: [[heading, opening], ...later], translation }) => {
    const rest = later.flatMap(([inner, text]) => [headingLine(inner), highlighted(text)]);
    const original = body(highlighted(opening), ...rest);
    return [headingLine(heading), element("div", { class: "pair" }, original, body(translation))];
  });

/**
 * Shows the open paragraph among its neighbours. Dots stand for those that are not listed.
 * @param {DocumentParagraph[]} paragraphs
 * @param {PlaceQuery} place
 */
const documentParts = (paragraphs, { corpus, article: open }) =>
  paragraphs.flatMap(({ article, number, heading, text }, place) => [
    number > (paragraphs[place - 1]?.number ?? 0) + 1 && element("p", { class: "empty" }, "⋯"),
    element(
      "div",
      { class: "passage", "aria-current": article === open },
      link({ corpus, article }, { class: "heading" }, `${number}. ${heading}`),
      body(text),
    ),
  ]);

/**
 * @param {VersionView[]} versions
 * @param {Wording} words
 * @param {PlaceQuery} place
 */
function versionParts(versions, words, { corpus }) {
  const legend = [element("del", {}, words.only_older), " ", element("ins", {}, words.only_newer)];
  return [
    element("p", { class: "facts" }, element("span", {}, ...legend)),
    ...versions.map(({ article, facts, title, text }) =>
      element(
        "div",
        { class: "version" },
        link({ corpus, article }, { class: "aside" }, facts),
        element("h2", {}, highlighted(title)),
        text.length ? body(highlighted(text)) : element("small", {}, words.same_text),
      ),
    ),
  ];
}
