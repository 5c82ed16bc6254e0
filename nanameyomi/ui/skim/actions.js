// Makes the actions that Skim stores, and hands them to the outbox. actions.py applies them.

import { outbox } from "../common/outbox.js";

/** @import { Action, ActionOnRows, BranchAction, Headline, ReadAction, ShownSelection, SkimView, StarAction, TypingAction } from "../generated/protocol.js" */

/** @typedef {Headline & { corpus: string }} MarkedArticle An article with its present marks. */
/** @typedef {Pick<ReadAction, "kind" | "value"> | Pick<StarAction, "kind" | "value"> | Omit<TypingAction, keyof ActionOnRows>} MarkChange */

export class Actions {
  #latestView;
  /** @type {number | undefined} The article just marked unread, which must stay so when left. */
  #keptUnread;

  /** @param {() => SkimView} latestView */
  constructor(latestView) {
    this.#latestView = latestView;
  }

  /**
   * Counts an article as read when the reader turns to it, or goes on from it to the next.
   * @param {number} row
   * @param {number | undefined} previousRow
   */
  turnTo(row, previousRow) {
    const isPreviousRead = previousRow !== undefined && previousRow !== this.#keptUnread;
    const rows = isPreviousRead ? [previousRow, row] : [row];
    this.#setRead(this.#latestView().place.corpus, rows, true);
    this.#keptUnread = undefined;
  }

  /**
   * Stores a mark. A star, a tag or a note also shows that the article has been read.
   * @param {MarkedArticle} marked
   * @param {MarkChange} change
   */
  mark({ corpus, article }, change) {
    if (change.kind === "read") {
      if (!change.value) this.#keptUnread = article;
      this.#setRead(corpus, [article], change.value);
    } else {
      outbox.add({ ...change, corpus, rows: [article] });
      if (article !== this.#keptUnread) this.#setRead(corpus, [article], true);
    }
  }

  /** Takes back what the notice on the screen reports. */
  undo() {
    const { undo } = this.#latestView().notice;
    if (undo) outbox.add(undo);
  }

  /** Removes the article that is on the screen. */
  removeArticle() {
    const { corpus, article } = this.#latestView().place;
    if (article !== null) outbox.add({ kind: "remove", corpus, rows: [article] });
  }

  /**
   * Follows or changes the story of the article that is on the screen.
   * @param {string} kind
   * @param {number} value The row to join with, or the number of the edit to take back.
   */
  changeStory(kind, value) {
    const { place, story } = this.#latestView();
    const { corpus, article } = place;
    if (article === null || !story) return;
    if (kind === "follow") outbox.add({ kind, corpus, rows: [article], value: !story.is_followed });
    else if (kind === "join") outbox.add({ kind, corpus, rows: [value, article] });
    else if (kind === "take_out") outbox.add({ kind, corpus, rows: [article] });
    else if (kind === "undo_story_edit") outbox.add({ kind, corpus, edit: value });
  }

  /**
   * Marks or removes the branch that is on the screen.
   * @param {BranchAction["kind"]} kind
   * @param {ShownSelection} selection
   */
  changeBranch(kind, selection) {
    const { place, digest } = this.#latestView();
    outbox.add({ kind, ...selection, node: place.node, digest });
  }

  /**
   * @param {string} corpus
   * @param {number[]} rows
   * @param {boolean} value
   */
  #setRead(corpus, rows, value) {
    const { n_rows } = this.#latestView();
    outbox.add({ kind: "read", corpus, rows, value, n_rows }, { isPreviewed: true });
  }
}

/**
 * Puts marks into the view's headlines at once, however long the server takes to store them.
 * @param {SkimView} view
 * @param {Action[]} actions
 */
export function showAhead({ place, headlines }, actions) {
  for (const action of actions) {
    if (!("rows" in action) || action.corpus !== place.corpus) continue;
    for (const headline of headlines) {
      if (action.rows.includes(headline.article)) Object.assign(headline, effectOf(action));
    }
  }
}

/**
 * @param {Action} action
 * @returns {Partial<Headline>}
 */
function effectOf(action) {
  switch (action.kind) {
    case "read":
      return { is_read: action.value };
    case "star":
      return { is_starred: action.value };
    case "tags":
      return { tags: action.value.split(/\s+/).filter(Boolean) };
    case "note":
      return { note: action.value };
    default:
      return {};
  }
}
