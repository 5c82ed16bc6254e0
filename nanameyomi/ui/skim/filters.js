// The filter form. Each change in it narrows Skim at once.

import { find, findAs, Panes } from "../common/dom.js";
import { COLUMN_PREFIX } from "../generated/constants.js";
import { options } from "./elements.js";

/** @import { FilterChoices, ScopeQuery, Wording } from "../generated/protocol.js" */

// A date that is being typed is applied after this long without a key, or on leaving its field.
const TYPING_PAUSE_MS = 1200;

export class FilterForm {
  #form;
  #panes;
  #narrow;
  /** Whether the reader last used the keys, and not the pointer with a date's calendar. */
  #isTyping = false;
  /** @type {HTMLInputElement | undefined} The field whose typed date has not been applied yet. */
  #typedDate;
  /** @type {number | undefined} */
  #typingTimer;
  /** @type {[FilterChoices, ScopeQuery, Wording] | undefined} */
  #lastShown;

  /**
   * @param {HTMLFormElement} form
   * @param {(changes: ScopeQuery) => void} narrow
   */
  constructor(form, narrow) {
    this.#form = form;
    this.#panes = new Panes(form);
    this.#narrow = narrow;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("pointerdown", () => {
      this.#isTyping = false;
    });
    form.addEventListener("keydown", ({ key }) => {
      this.#isTyping = true;
      if (key === "Enter") this.#applyDate();
    });
    form.addEventListener("focusout", () => this.#applyDate());
    form.addEventListener("change", ({ target }) => {
      if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
      const { name, value } = target;
      if (target instanceof HTMLInputElement && target.type === "date") this.#dateChanged(target);
      else if (name === "value") narrow({ [COLUMN_PREFIX + this.#select("column").value]: value });
      else if (name !== "column") narrow({ [name]: value });
      else if (this.#lastShown) this.show(...this.#lastShown);
    });
  }

  /**
   * The browser reports a change at every digit, so 2026 arrives as 0002, 0020 and 0202 first.
   * @param {HTMLInputElement} field
   */
  #dateChanged(field) {
    this.#typedDate = field;
    clearTimeout(this.#typingTimer);
    if (this.#isTyping) this.#typingTimer = setTimeout(() => this.#applyDate(), TYPING_PAUSE_MS);
    else this.#applyDate();
  }

  /** A date is not valid while it lacks a part, or while its year is under the field's `min`. */
  #applyDate() {
    const field = this.#typedDate;
    this.#typedDate = undefined;
    if (field?.validity.valid) this.#narrow({ [field.name]: field.value });
  }

  /**
   * @param {FilterChoices} choices
   * @param {ScopeQuery} scope
   * @param {Wording} words
   */
  show(choices, scope, words) {
    this.#lastShown = [choices, scope, words];
    /** @type {[string, string]} */
    const anything = ["", words.any];
    this.#offer("only", choices.only);
    this.#offer("tag", [anything, ...choices.tags.map((tag) => option(tag))]);
    this.#offer(
      "column",
      choices.columns.map(([name, , label]) => option(name, label)),
    );
    const [column, values] = choices.columns[this.#select("column").selectedIndex] ?? ["", []];
    find(this.#form, "div:has([name=column])").hidden = !choices.columns.length;
    const counted = values.map(([value, n]) => option(value, `${value} (${n.toLocaleString()})`));
    this.#offer("value", [anything, ...counted]);

    // A column with few values offers them. In any other, a part of a value is typed.
    this.#select("value").hidden = !values.length;
    this.#input("value").hidden = values.length > 0;
    this.#input("value").placeholder = words.contains;
    find(this.#form, "label:has([name=tag])").hidden = !choices.tags.length;
    find(this.#form, "small").textContent = choices.days;

    for (const name of /** @type {const} */ (["since", "until"])) {
      this.#input(name).disabled = !choices.has_days;
      setValue(this.#input(name), scope[name]);
    }
    setValue(this.#select("only"), scope.only);
    setValue(this.#select("tag"), scope.tag);
    setValue(this.#select("value"), scope[`${COLUMN_PREFIX}${column}`]);
    setValue(this.#input("value"), scope[`${COLUMN_PREFIX}${column}`]);
  }

  /**
   * @param {string} name
   * @param {[value: string, label: string][]} pairs
   */
  #offer(name, pairs) {
    this.#panes.fill(`select[name=${name}]`, options, pairs);
  }

  /** @param {string} name */
  #select(name) {
    return findAs(this.#form, `select[name=${name}]`, HTMLSelectElement);
  }

  /** @param {string} name */
  #input(name) {
    return findAs(this.#form, `input[name=${name}]`, HTMLInputElement);
  }
}

/**
 * @param {string} value
 * @returns {[value: string, label: string]}
 */
const option = (value, label = value) => [value, label];

/**
 * Sets a field, unless the reader is typing in it.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
function setValue(field, value = "") {
  if (field !== document.activeElement || field instanceof HTMLSelectElement) field.value = value;
}
