// Fills Skim's panes from a view that Python sent, and from the reader's choices among the tabs.

import { find, findAll, findAs } from "../common/dom.js";
import { showLength } from "../common/summary.js";
import { articleParts, neighbourRows, reasonRows } from "./article.js";
import { noticeParts, pathLinks, scopeBarItems } from "./bars.js";
import { branchTabOf, formOf } from "./choices.js";
import { options, outermostTree } from "./elements.js";
import { effortParts } from "./full_diagram.js";
import { contextParts, headlineRows } from "./headlines.js";
import { storyMenu, timelineRows } from "./story.js";
import { ruleBox, treeRows } from "./tree_pane.js";
import { trendParts } from "./trend.js";

/** @import { Panes } from "../common/dom.js" */
/** @import { PlaceQuery, SkimView } from "../generated/protocol.js" */
/** @import { Choices } from "./choices.js" */

/** @typedef {(root: HTMLElement, panes: Panes, view: SkimView, choices: Choices) => void} Drawer */

/** @type {Drawer} */
export const draw = (root, panes, view, choices) => {
  root.style.setProperty("--colour", view.colour);
  root.dataset.view = branchTabOf(view.scope, choices);
  root.dataset.below = choices.below;
  root.toggleAttribute("data-read-only", view.is_read_only);
  root.toggleAttribute("data-empty", !view.article);
  panes.label(view.words);
  for (const tab of findAll(root, ".views > [data-choose]:not([data-choose=form], .leave-full)")) {
    tab.ariaPressed = String(tab.getAttribute("value") === root.dataset[tab.dataset.choose ?? ""]);
  }
  for (const drawPart of [drawHeaderAndTree, drawBranch, drawInsights, drawStory, drawArticle]) {
    drawPart(root, panes, view, choices);
  }
};

/**
 * Picks the figure of the open tab, if that has one.
 * @param {SkimView} view
 * @param {Choices} choices
 */
export function figureOf({ scope, map, diagram, trend, full_diagram }, choices) {
  const full = full_diagram?.figure ?? diagram;
  return { map, diagram, full, trend: trend?.figure }[branchTabOf(scope, choices)];
}

/** @type {Drawer} */
const drawHeaderAndTree = (root, panes, view) => {
  const { words } = view;
  panes.fill(
    ".corpus",
    options,
    view.corpora.map(({ id, name }) => [id, name]),
  );
  findAs(root, ".corpus", HTMLSelectElement).value = view.place.corpus;
  panes.fill(".notice", noticeParts, view.notice, words);
  panes.fill(".path", pathLinks, view.path, baseOf(view));
  findAs(root, "[type=search]", HTMLInputElement).placeholder = words.find;
  panes.fill(".tree", treeRows, view.rows, baseOf(view), words.nothing_found);
};

/** @type {Drawer} */
const drawBranch = (root, panes, view) => {
  const { words, place, scope } = view;
  const branch = { ...baseOf(view), node: place.node };
  panes.fill(".bar", scopeBarItems, view.bar, place.corpus, words);
  panes.fill(".rule", ruleBox, view.rule);
  panes.fill(".size", plainText, view.size);
  panes.fill(".order", options, view.orders);
  findAs(root, ".order", HTMLSelectElement).value = scope.order ?? "";
  panes.fill(".headlines", headlineRows, view.headlines, branch, words);
  const earlierPages = view.headlines.slice(0, 1).find((row) => "gap" in row)?.gap;
  rewind(root, panes, ".headlines", [branch, earlierPages]);

  const { order: _, ...conditions } = scope;
  const isWholeCorpus = view.path.length === 1 && !Object.keys(conditions).length;
  find(root, "[data-act=remove_branch]").toggleAttribute("disabled", isWholeCorpus);
  find(root, ".own-tree").toggleAttribute("disabled", !view.own_tree);
  find(root, "[value=context]").hidden = !scope.q;
};

/** @type {Drawer} */
const drawInsights = (root, panes, view, choices) => {
  const { words, scope } = view;
  const tab = branchTabOf(scope, choices);
  const branch = { ...baseOf(view), node: view.place.node };
  find(root, ".chart").hidden = !figureOf(view, choices);
  if (tab === "trend" && view.trend) {
    // Narrowing grows the selection's tree again, which gives its nodes other numbers.
    const toNarrow = scope.own ? { ...baseOf(view), own: outermostTree(scope) } : branch;
    panes.fill(".insights", trendParts, view.trend, toNarrow, words);
  } else if (tab === "context" && view.context) {
    panes.fill(".insights", contextParts, view.context, choices.contextOrder, branch, words);
  } else if (tab === "full" && view.full_diagram) {
    panes.fill(".insights", effortParts, view.full_diagram.effort, words);
  } else {
    panes.fill(".insights", plainText, "");
  }
};

/** @type {Drawer} */
const drawStory = (root, panes, view, { timeline, heldStory }) => {
  const { story, words, place } = view;
  find(root, ".story").hidden = !story;
  const hasOthers = Boolean(story?.timeline.length);
  root.dataset.timeline = hasOthers ? timeline : "closed";
  if (!story) return;
  const whole = find(root, "[data-story=whole]");
  whole.hidden = !hasOthers;
  whole.ariaPressed = String(timeline === "whole");
  const toggle = find(root, "[data-story=toggle]");
  toggle.textContent = story.heading;
  toggle.toggleAttribute("disabled", !hasOthers);
  toggle.ariaExpanded = hasOthers ? String(timeline !== "closed") : null;
  const follow = find(root, "[data-story=follow]");
  follow.textContent = story.is_followed ? words.following : words.follow;
  follow.ariaPressed = String(story.is_followed);

  const isHere = [place, ...story.timeline].some(({ article }) => article === heldStory?.article);
  const held = heldStory?.corpus === place.corpus && !isHere ? heldStory : null;
  panes.fill(".story-menu > div", storyMenu, view.story_choices ?? null, hasOthers, held, words);
  find(root, ".timeline").hidden = root.dataset.timeline === "closed";
  panes.fill(".timeline", timelineRows, story.timeline, baseOf(view), words);
  rewind(root, panes, ".timeline", story.timeline[0]?.article);
};

/** @type {Drawer} */
const drawArticle = (root, panes, view, choices) => {
  const { words, scope, article } = view;
  const place = { corpus: view.place.corpus, article: view.place.article };
  const form = formOf(view, choices);
  const around = view.document ?? [];
  panes.fill("article", articleParts, article, form, view.versions ?? [], around, words, place);
  showLength(find(root, "article"), choices.length, words);
  const rewound = rewind(root, panes, "article", [place, scope.q, form, around.length]);
  rewound?.querySelector(".passage[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  rewound?.querySelector(".hit")?.scrollIntoView({ block: "nearest" });

  find(root, ".below small").hidden = Boolean(scope.q) || choices.below !== "why";
  if (choices.below === "why" && article) {
    const inScope = { ...baseOf(view), ...place };
    panes.fill(
      ".reasons",
      reasonRows,
      article.reasons,
      inScope,
      choices.showsPoints,
      words.why_nothing,
    );
    const points = find(root, ".show-points");
    points.textContent = choices.showsPoints ? words.hide_points : words.show_points;
    points.hidden = !article.reasons.some((reason) => reason.words.length);
  } else if (choices.below === "neighbours" && view.neighbours) {
    panes.fill(".reasons", neighbourRows, view.neighbours, place, words);
  } else {
    panes.fill(".reasons", plainText, "");
  }
  rewind(root, panes, ".reasons", [place, choices.below]);
};

/**
 * Gives the corpus and the scope, which most links keep.
 * @param {SkimView} view
 * @returns {PlaceQuery}
 */
const baseOf = ({ place, scope }) => ({ corpus: place.corpus, ...scope });

/** @param {string} text */
const plainText = (text) => [text];

/**
 * Scrolls a pane to its top when its subject has changed, and then returns it. A new mark redraws
 * a pane too, but must not move it.
 * @param {HTMLElement} root
 * @param {Panes} panes
 * @param {string} selector
 * @param {unknown} subject
 */
const rewind = (root, panes, selector, subject) =>
  panes.ifChanged(`${selector} subject`, subject, () => {
    const pane = find(root, selector);
    pane.scrollTop = 0;
    return pane;
  });
