// Draws Skim from a view that Python sent, and from the reader's choices among its tabs.

import { articleParts, formsOf, neighbourRows, reasonRows } from "./article.js";
import { contextParts, trendParts } from "./insights.js";
import { options } from "./links.js";
import * as build from "./panes.js";

export const viewOf = (data, { view }) => (view === "context" && !data.scope.q ? "map" : view);

export function formOf({ article }, { form }) {
  const forms = formsOf(article);
  return forms.includes(form) ? form : forms[0];
}

export function draw(root, panes, data, choices) {
  const { words, place, scope } = data;
  const base = { corpus: place.corpus, ...scope };
  const view = viewOf(data, choices);
  const part = (selector) => root.querySelector(selector);
  // A pane starts at its top again only when it is about something else, not at every new mark.
  const rewind = (selector, subject, action = (pane) => (pane.scrollTop = 0)) =>
    panes.ifChanged(`${selector} subject`, subject, () => action(part(selector)));

  root.style.setProperty("--colour", data.colour);
  Object.assign(root.dataset, { view, below: choices.below });
  root.toggleAttribute("data-folded", choices.isFolded);
  root.toggleAttribute("data-read-only", data.is_read_only);
  root.toggleAttribute("data-empty", !data.article);
  panes.label(words);
  part("[type=search]").placeholder = words.find;
  panes.fill(".corpus", options, data.corpora.map(({ id, name }) => [id, name]));
  part(".corpus").value = place.corpus;
  panes.fill(".notice", build.noticeParts, data.notice, words);
  panes.fill(".path", build.pathLinks, data.path, base);
  panes.fill(".bar", build.barItems, data.bar, place.corpus, words);
  panes.fill(".tree", build.treeRows, data.rows, base, words.nothing_found);
  panes.fill(".rule", build.ruleBox, data.rule);
  panes.fill(".size", Array.of, data.size);
  panes.fill(".order", options, [["", data.order], ["newest", words.newest]]);
  part(".order").value = scope.order ?? "";
  panes.fill(".headlines", build.headlineRows, data.headlines, base, place.node, words);
  rewind(".headlines", [base, place.node, data.headlines[0]?.gap]);

  part("[value=context]").hidden = !scope.q;
  part(".own-tree").disabled = !data.own_tree;
  part("[data-act=remove_branch]").disabled = data.path.length === 1 && !Object.keys(scope).some((key) => key !== "order");
  part(".chart").hidden = !figureOf(data, choices);
  const here = { ...base, node: place.node };
  if (view === "trend" && data.trend) {
    panes.fill(".insights", trendParts, data.trend, scope.own ? { ...base, own: null } : here, words);
  } else if (view === "context" && data.context) {
    panes.fill(".insights", contextParts, data.context, choices.contextOrder, here, words);
  } else {
    panes.fill(".insights", Array.of, "");
  }
  for (const button of root.querySelectorAll(".views > [data-choose]:not([data-choose=form])")) {
    button.ariaPressed = button.value === root.dataset[button.dataset.choose];
  }

  const article = { corpus: place.corpus, article: place.article };
  const form = formOf(data, choices);
  panes.fill("article", articleParts, data.article, form, data.versions, words, article);
  rewind("article", [article, scope.q, form], (pane) => {
    pane.scrollTop = 0;
    pane.querySelector(".hit")?.scrollIntoView({ block: "nearest" });
  });
  part(".below small").hidden = Boolean(scope.q) || choices.below !== "why";
  if (choices.below === "why" && data.article) {
    panes.fill(".reasons", reasonRows, data.article.reasons, { ...base, ...article }, words.why_nothing);
  } else if (choices.below === "neighbours" && data.neighbours) {
    panes.fill(".reasons", neighbourRows, data.neighbours, article, words);
  } else {
    panes.fill(".reasons", Array.of, "");
  }
  rewind(".reasons", [article, choices.below]);
}

export function figureOf(data, choices) {
  const view = viewOf(data, choices);
  return { map: data.map, diagram: data.diagram, trend: data.trend?.figure }[view];
}
