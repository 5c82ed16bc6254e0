// The reader's choices among Skim's tabs, and the parts of the view that those choices need.
// They last as long as the browser's tab, and are not in the URL.

import { find } from "../common/dom.js";
import { DEFAULT_STEP, WHOLE_STEP } from "../common/summary.js";
import { formsOf } from "./article.js";

/** @import { ScopeQuery, SkimView, WantedParts } from "../generated/protocol.js" */
/** @import { HeldStory } from "./story.js" */
/** @import { Skim } from "./skim.js" */

const STORAGE_KEY = "nanameyomi-choices";

const DEFAULT_CHOICES = {
  /** The tab above the headlines: "map", "diagram", "trend" or "context", or "full" for the
   * diagram in the whole window. */
  view: "map",
  /** The article's tab, which is an `ArticleForm`. If empty, it is the article's first. */
  form: "",
  /** The tab below the article: "why", "neighbours", or empty for neither. */
  below: "why",
  /** Whether "why" gives the points as well as the words. */
  showsPoints: false,
  /** The column by which the trend is broken down. */
  column: "",
  /** How the lines in context are sorted: "rank", "before" or "after". */
  contextOrder: "rank",
  /** The step of the slider that shortens a long article. */
  length: WHOLE_STEP,
  /** The step to which F shortens it: the last that the reader chose. */
  shortLength: DEFAULT_STEP,
  /** How the timeline is shown: "closed", "short" above the article, or "whole" in its place. */
  timeline: "short",
  /** The story that the reader has set aside, to join it with another. */
  heldStory: /** @type {HeldStory | null} */ (null),
};

/** @typedef {typeof DEFAULT_CHOICES} Choices */

/** @returns {Choices} */
export const loadChoices = () => ({
  ...DEFAULT_CHOICES,
  ...JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}"),
});

/** @param {Choices} choices */
export const saveChoices = (choices) =>
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(choices));

/**
 * Says which tab is open above the headlines. Without a query there are no lines in context.
 * @param {ScopeQuery} scope
 * @param {Choices} choices
 */
export const branchTabOf = (scope, { view }) => (view === "context" && !scope.q ? "map" : view);

/**
 * Says in which form the article is shown, since it may lack the one that was chosen.
 * @param {SkimView} view
 * @param {Choices} choices
 */
export function formOf({ article }, choices) {
  const forms = formsOf(article);
  return forms.find((form) => form === choices.form) ?? forms[0];
}

/**
 * Lists the costly parts of the view that are in sight.
 * @param {Skim} skim
 */
export function wantedParts({ root, view, place, choices, textToFind }) {
  /** @type {WantedParts} */
  const wanted = {};
  const tab = branchTabOf(place, choices);
  if (textToFind) wanted.find = textToFind;
  if (tab === "trend" || tab === "context" || tab === "full") {
    wanted.view = tab;
    wanted.column = choices.column;
  }
  if (find(root, ".filter").hasAttribute("open")) wanted.filters = "1";
  if (formOf(view, choices) === "versions") wanted.versions = "1";
  if (formOf(view, choices) === "document") wanted.document = "1";
  if (choices.below === "neighbours") wanted.neighbours = "1";
  if (find(root, ".story-menu").hasAttribute("open")) wanted.story_choices = "1";
  return wanted;
}
