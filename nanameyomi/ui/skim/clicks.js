// What Skim's links, buttons, menus and drop-down lists do. The marks' buttons are in marks.js.

import { closest, find, isPlainClick, isRepeatedClick } from "../common/dom.js";
import { placeOf } from "./elements.js";

/** @import { Destination } from "../generated/protocol.js" */
/** @import { Skim } from "./skim.js" */

/**
 * @param {Skim} skim
 * @param {MouseEvent} event
 */
export function handleClick(skim, event) {
  const { target } = event;
  closeMenus(
    skim.root,
    closest(target, ".branch-menu button, .story-menu button") ? null : closest(target, ".menu"),
  );
  const button = closest(target, "button, a[data-open]");
  const link = closest(target, "a[data-place]");
  if (!(button || link) || !isPlainClick(event)) return;
  event.preventDefault();
  if (button) {
    const isStored = button.dataset.act ?? button.dataset.story;
    if (!(isStored && isRepeatedClick(event))) pressButton(skim, button);
  } else if (link instanceof HTMLAnchorElement) {
    followLink(skim, link);
    if (closest(target, ".versions")) skim.choose({ form: "versions" });
  }
}

/**
 * Acts on a choice in a drop-down list. Those of the filter form are in filters.js.
 * @param {Skim} skim
 * @param {Event} event
 */
export function handleChange(skim, { target }) {
  if (!(target instanceof HTMLSelectElement)) return;
  const { value, dataset } = target;
  if (target.matches(".corpus")) skim.goTo({ corpus: value });
  else if (target.matches(".order")) skim.goTo({ ...skim.place, order: value, article: undefined });
  else if (dataset.choose) skim.choose({ [dataset.choose]: value });
}

/**
 * @param {HTMLElement} root
 * @param {HTMLElement | null} except A menu that stays open.
 */
export function closeMenus(root, except = null) {
  for (const menu of root.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) find(menu, "summary").focus();
    menu.removeAttribute("open");
  }
}

/**
 * @param {Skim} skim
 * @param {HTMLElement} button
 */
function pressButton(skim, button) {
  const { choose, fold, act, open, story } = button.dataset;
  if (choose) {
    // A click on the open tab below the article closes it.
    const value = button.getAttribute("value");
    skim.choose({ [choose]: choose === "below" && skim.choices.below === value ? "" : value });
  } else if (fold) {
    button.parentElement?.classList.toggle("turned");
  } else if (open) {
    skim.request({ open: /** @type {Destination} */ (open) });
  } else if (button.matches(".show-points")) {
    skim.choose({ showsPoints: !skim.choices.showsPoints });
  } else if (button.matches(".search")) {
    skim.search();
  } else if (button.matches(".own-tree")) {
    skim.goTo({ corpus: skim.view.place.corpus, ...skim.view.own_tree });
  } else if (story) {
    actOnStory(skim, story, Number(button.getAttribute("value")));
  } else if (act) {
    store(skim, act);
  }
}

/**
 * Does what a button above the timeline is for.
 * @param {Skim} skim
 * @param {string} kind
 * @param {number} value The row to join with, or the number of the edit to take back.
 */
function actOnStory(skim, kind, value) {
  const { place, article } = skim.view;
  if (place.article === null || !article) return;
  if (kind === "toggle") {
    skim.choose({ timeline: skim.choices.timeline === "closed" ? "short" : "closed" });
  } else if (kind === "whole") {
    skim.choose({ timeline: skim.choices.timeline === "whole" ? "short" : "whole" });
  } else if (kind === "hold") {
    const title = article.title.map(([text]) => text).join("");
    skim.choose({ heldStory: { corpus: place.corpus, article: place.article, title } });
  } else {
    skim.actions.changeStory(kind, value);
    if (kind === "join") skim.choose({ heldStory: null });
    // Naming the article keeps it open, although the change may put another story first.
    const isNamed = new URLSearchParams(location.search).has("article");
    skim.request(isNamed ? {} : { place: skim.place });
  }
}

/**
 * Stores an undo, or something that is done to the article or the branch on the screen.
 * @param {Skim} skim
 * @param {string} kind
 */
function store(skim, kind) {
  if (kind === "undo") {
    skim.actions.undo();
    skim.request({});
  } else if (kind === "remove") {
    skim.actions.removeArticle();
    const removed = skim.selectedHeadline;
    const next = removed?.nextElementSibling ?? removed?.previousElementSibling;
    skim.request({ place: { ...skim.place, article: next?.getAttribute("data-article") } });
  } else if (kind === "remove_branch") {
    skim.actions.changeBranch(kind, skim.shownSelection);
    skim.request({ place: { ...skim.place, article: undefined } });
  } else if (kind === "read_branch" || kind === "unread_branch") {
    skim.actions.changeBranch(kind, skim.shownSelection);
    skim.request({});
  }
}

/**
 * @param {Skim} skim
 * @param {HTMLAnchorElement} link
 */
function followLink(skim, link) {
  const { article, report } = link.dataset;
  (article || report ? skim.headlines : skim.tree).focus({ preventScroll: true });
  if (article) skim.openArticle(Number(article));
  else if (report) openClickedReport(skim, link);
  else if (link === skim.selectedRow && !skim.textToFind) skim.unfold();
  else skim.goTo(placeOf(link));
}

/**
 * Opens a report, and gives the article its place back if the timeline had taken it.
 * @param {Skim} skim
 * @param {HTMLAnchorElement} link
 */
function openClickedReport(skim, link) {
  skim.openReport(link);
  if (skim.choices.timeline === "whole" && !link.matches(".gap"))
    skim.choose({ timeline: "short" });
}
