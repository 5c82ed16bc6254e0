// Says, in a corner of every page, what is not saved yet and what was refused.

import { button, element, isRepeatedClick, Panes } from "./dom.js";

/** @import { Wording } from "../generated/protocol.js" */
/** @import { Child } from "./dom.js" */
/** @import { OutboxItem, Trouble } from "./outbox.js" */

/** @typedef {Trouble | "not_kept" | "saving"} SavingState It is empty when all is saved. */
/** @typedef {(items: OutboxItem[]) => void} ItemsHandler */

export class OutboxNotice {
  /** @type {Wording | undefined} Nothing is shown until Python has sent the wording. */
  words;
  #root = element(
    "div",
    { class: "outbox" },
    element("div", { class: "refusals" }),
    element("div", { class: "state" }),
  );
  #panes = new Panes(this.#root);
  #retry;
  #discard;

  /**
   * @param {ItemsHandler} retry
   * @param {ItemsHandler} discard
   */
  constructor(retry, discard) {
    this.#retry = retry;
    this.#discard = discard;
    document.body.append(this.#root);
  }

  /**
   * @param {SavingState} state
   * @param {OutboxItem[]} refused
   */
  show(state, refused) {
    this.#root.dataset.state = state;
    if (!this.words) return;
    this.#panes.fill(".state", stateParts, state, this.words);
    this.#panes.fill(".refusals", this.#refusalCards.bind(this), refused, this.words);
  }

  /**
   * Makes one card for each reason, with any text that was typed.
   * @param {OutboxItem[]} items
   * @param {Wording} words
   */
  #refusalCards(items, words) {
    /** @param {OutboxItem} item */
    const reasonOf = ({ refusal }) =>
      typeof refusal === "string" ? words[refusal] : refusal?.[document.documentElement.lang];
    return [...new Set(items.map(reasonOf))].map((reason) => {
      const group = items.filter((item) => reasonOf(item) === reason);
      const canRetry = "kind" in group[0].action;
      const buttons = element(
        "p",
        {},
        canRetry && singleClickButton(words.retry, () => this.#retry(group)),
        singleClickButton(words.discard, () => this.#discard(group)),
      );
      return card(words.refused, reason, ...group.map(typedText), buttons);
    });
  }
}

/**
 * @param {string} label
 * @param {() => void} onClick
 */
function singleClickButton(label, onClick) {
  const made = button({}, label);
  made.addEventListener("click", (event) => {
    if (!isRepeatedClick(event)) onClick();
  });
  return made;
}

/**
 * @param {string} heading
 * @param {string | undefined} reason
 * @param {Child[]} parts
 */
function card(heading, reason, ...parts) {
  const summary = element("p", {}, element("b", {}, heading), " ", reason);
  return element("div", { role: "alert" }, summary, ...parts);
}

/**
 * Quotes the text of a refused note or tags, so that the reader can copy it.
 * @param {OutboxItem} item
 */
function typedText({ action }) {
  if (!("value" in action) || typeof action.value !== "string") return null;
  const title = "title" in action && action.title;
  return element("blockquote", {}, title && element("small", {}, title), action.value);
}

/**
 * @param {SavingState} state
 * @param {Wording} words
 */
function stateParts(state, words) {
  if (state === "saving") return [element("p", { class: "saving" }, words.saving)];
  return state ? [card(words.unsaved, words[state])] : [];
}
