// Says, in a corner of every page, what is not saved yet and what was refused.

import { Panes, element, isRepeatedClick } from "./dom.js";

export class OutboxNotice {
  words; // nothing is shown until Python has sent them
  #root = element("div", { class: "outbox" }, element("div", { class: "refusals" }), element("div", { class: "state" }));
  #panes = new Panes(this.#root);
  #retry;
  #discard;

  constructor(retry, discard) {
    this.#retry = retry;
    this.#discard = discard;
    document.body.append(this.#root);
  }

  // `state` is "", "saving", or the name of the words that say why saving is held up.
  show(state, refused) {
    this.#root.dataset.state = state;
    if (!this.words) return;
    this.#panes.fill(".state", stateParts, state, this.words);
    this.#panes.fill(".refusals", (items, words) => this.#refusals(items, words), refused, this.words);
  }

  // One card for each reason, with any text that was typed.
  #refusals(items, words) {
    const reasonOf = ({ refusal }) => words[refusal] ?? refusal[document.documentElement.lang];
    return [...new Set(items.map(reasonOf))].map((reason) => {
      const group = items.filter((item) => reasonOf(item) === reason);
      const button = (label, act) => {
        const made = element("button", { type: "button" }, label);
        made.onclick = (event) => isRepeatedClick(event) || act(group);
        return made;
      };
      return card(
        words.refused,
        reason,
        ...group.map(({ action }) => typedText(action)),
        element("p", {}, group[0].action.kind && button(words.retry, this.#retry), button(words.discard, this.#discard)),
      );
    });
  }
}

const card = (heading, reason, ...parts) =>
  element("div", { role: "alert" }, element("p", {}, element("b", {}, heading), " ", reason), ...parts);

const typedText = ({ title, value }) =>
  typeof value === "string" && element("blockquote", {}, title && element("small", {}, title), value);

const stateParts = (state, words) => [
  state === "saving" ? element("p", { class: "saving" }, words.saving) : state && card(words.unsaved, words[state]),
];
