// The bar with the open article's star, read mark, tags and note. Text is saved as it is typed.

import {
  afterDialog,
  closest,
  find,
  findAs,
  hasDialog,
  isForInputMethod,
  whileMounted,
} from "../common/dom.js";
import { outbox } from "../common/outbox.js";

/** @import { TypingAction } from "../generated/protocol.js" */
/** @import { MarkChange, MarkedArticle } from "./actions.js" */

/** @typedef {"star" | "read"} FlagName */
/** @typedef {TypingAction["kind"]} FieldName */
/**
 * One spell of typing in a field.
 * @typedef {object} Draft
 * @property {FieldName} name
 * @property {string} value
 * @property {string} seen The stored text that the next save replaces.
 * @property {MarkedArticle} [article] It keeps its article, whatever the page shows later.
 * @property {boolean} [isChanged] Whether anything has been typed since the last save.
 * @property {boolean} [lacksSeen] Whether the stored text has yet to be put before what was typed.
 */

// Text is saved once typing has paused for this long, and not at every letter.
const SAVE_AFTER_MS = 400;
/** @type {FieldName[]} */
const FIELD_NAMES = ["tags", "note"];
// What is typed is added to the stored text after one of these.
const SEPARATORS = { tags: " ", note: "\n" };

/**
 * @param {MarkedArticle | undefined} article
 * @param {FieldName} name
 */
const storedText = (article, name) =>
  (name === "tags" ? article?.tags.join(" ") : article?.note) ?? "";

/**
 * @param {MarkedArticle | undefined} one
 * @param {MarkedArticle | undefined} other
 */
const isSameArticle = (one, other) =>
  one?.corpus === other?.corpus && one?.article === other?.article;

export class MarksBar {
  #root;
  #fields;
  #onChange;
  #onDone;
  /** @type {MarkedArticle | undefined} */
  #article;
  /** @type {Draft | undefined} The draft in the field that has the focus. */
  #draft;
  /** @type {Set<Draft>} The drafts that were begun before their article had arrived. */
  #unattached = new Set();
  #isComposing = false;
  /** @type {number | undefined} */
  #saveTimer;

  /**
   * @param {HTMLElement} root
   * @param {(article: MarkedArticle, change: MarkChange) => void} onChange
   * @param {() => void} onDone Is called when Enter or Escape ends the typing.
   */
  constructor(root, onChange, onDone) {
    this.#root = root;
    this.#fields = {
      tags: findAs(root, "input[name=tags]", HTMLInputElement),
      note: findAs(root, "textarea[name=note]", HTMLTextAreaElement),
    };
    this.#onChange = onChange;
    this.#onDone = onDone;
    root.addEventListener("click", ({ target }) => {
      const name = closest(target, "button")?.getAttribute("name");
      if (name === "tags" || name === "note") this.attach(this.begin(name));
      else if (name === "star" || name === "read") this.toggle(name);
    });
    for (const name of FIELD_NAMES) this.#listenToField(name);
    whileMounted(root, window, "pagehide", () => {
      this.abandon();
      outbox.sendNow();
    });
  }

  /** @param {FieldName} name */
  #listenToField(name) {
    /** @type {HTMLElement} */
    const field = this.#fields[name];
    field.addEventListener("focusin", () => {
      const { value } = this.#fields[name];
      this.#draft ??= { name, value, article: this.#article, seen: value };
    });
    field.addEventListener("focusout", () => {
      // A field stays the active element while another window is in front.
      if (field === document.activeElement) {
        this.#saveUnlessComposing();
        return;
      }
      if (this.#draft?.article && hasDialog()) this.#resumeAfterDialog(name, this.#draft.article);
      this.#endDraft();
    });
    field.addEventListener("input", () => this.#takeTypedText());
    field.addEventListener("compositionstart", () => {
      this.#isComposing = true;
    });
    field.addEventListener("compositionend", () => {
      this.#isComposing = false;
      this.#takeTypedText();
    });
    field.addEventListener("keydown", (event) => this.#handleKey(name, event));
  }

  /** Whether the reader has begun to type for an article that has not arrived yet. */
  get isAheadOfArticle() {
    return this.#unattached.size > 0;
  }

  /**
   * Turns the star or the read mark on or off.
   * @param {FlagName} name
   */
  toggle(name) {
    const article = this.#article;
    if (!article) return;
    const isOn = name === "star" ? article.is_starred : article.is_read;
    this.#onChange(article, { kind: name, value: !isOn });
  }

  /**
   * Gives a field the focus at once, even before the article is known, so that the next keys are
   * text and an input method can compose them. `attach` must follow once the article is selected.
   * @param {FieldName} name
   */
  begin(name) {
    this.#endDraft();
    /** @type {Draft} */
    const draft = { name, value: "", seen: "" };
    this.#draft = draft;
    this.#unattached.add(draft);
    this.show(this.#article);
    this.#fields[name].value = "";
    this.#label(name).hidden = false;
    this.#fields[name].focus();
    return draft;
  }

  /**
   * Gives a draft the article that is now selected.
   * @param {Draft} draft
   */
  attach(draft) {
    if (!this.#unattached.delete(draft)) return;
    if (this.#article) {
      draft.article = this.#article;
      draft.seen = storedText(this.#article, draft.name);
      draft.lacksSeen = true;
      if (draft === this.#draft) this.#saveUnlessComposing();
      else this.#save(draft);
    } else {
      this.#keepAsStray(draft);
    }
    this.show(this.#article);
  }

  /** Saves what has an article as the reader leaves, and keeps the rest for them to copy. */
  abandon() {
    this.#leaveField();
    for (const draft of this.#unattached) this.#keepAsStray(draft);
  }

  /**
   * Shows an article's marks. Only a view that `isFinal` can take the focus from a field.
   * @param {MarkedArticle | undefined} article
   */
  show(article, { isFinal = false } = {}) {
    this.#article = article;
    const typedFor = this.#draft?.article;
    if (isFinal && typedFor && !isSameArticle(article, typedFor)) this.#leaveField();
    this.#root.toggleAttribute("data-typing", Boolean(this.#draft));
    this.#root.inert = !article && !this.#draft;
    find(this.#root, "button[name=star]").ariaPressed = String(article?.is_starred ?? false);
    find(this.#root, "button[name=read]").ariaPressed = String(article?.is_read ?? false);
    for (const name of FIELD_NAMES) {
      if (name === this.#draft?.name) continue;
      this.#fields[name].value = storedText(article, name);
      this.#label(name).hidden = !this.#fields[name].value;
    }
  }

  /** @param {FieldName} name */
  #label(name) {
    return find(this.#root, `label:has([name=${name}])`);
  }

  #takeTypedText() {
    const draft = this.#draft;
    if (!draft) return;
    draft.value = this.#fields[draft.name].value;
    draft.isChanged = true;
    if (!this.#isComposing) this.#prependStoredText(draft);
    this.#reportTyping();
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => this.#saveUnlessComposing(), SAVE_AFTER_MS);
  }

  /** What is still being composed is not text yet, and changing its field would break it off. */
  #saveUnlessComposing() {
    if (this.#draft && !this.#isComposing) this.#save(this.#draft);
  }

  #endDraft() {
    const draft = this.#draft;
    this.#draft = undefined;
    this.#isComposing = false;
    if (draft) this.#save(draft);
  }

  /**
   * Takes the focus back from Streamlit's "Connection error" dialog, which does not return it.
   * Otherwise the rest of a sentence would act as commands.
   * @param {FieldName} name
   * @param {MarkedArticle} article
   */
  #resumeAfterDialog(name, article) {
    afterDialog(this.#root, () => {
      if (isSameArticle(article, this.#article)) this.attach(this.begin(name));
    });
  }

  #leaveField() {
    if (this.#draft) this.#fields[this.#draft.name].blur();
    this.#endDraft();
  }

  /**
   * Hands the text of a draft that will never have an article to the outbox, to be copied from.
   * @param {Draft} draft
   */
  #keepAsStray(draft) {
    this.#unattached.delete(draft);
    if (draft === this.#draft) this.#leaveField();
    if (draft.value.trim()) outbox.keepStray(draft.value);
    this.#reportTyping();
  }

  /**
   * Makes a draft, which begins empty, continue the text that its article already has.
   * @param {Draft} draft
   */
  #prependStoredText(draft) {
    if (!draft.lacksSeen) return;
    const { name, value, seen } = draft;
    draft.lacksSeen = false;
    if (!seen) return;
    draft.value = seen + (value || name === "tags" ? SEPARATORS[name] : "") + value;
    if (draft === this.#draft) this.#fields[name].value = draft.value;
  }

  /** @param {Draft} draft */
  #save(draft) {
    this.#prependStoredText(draft);
    const { name, value, article, seen, isChanged } = draft;
    if (article && isChanged) {
      draft.seen = value;
      draft.isChanged = false;
      const title = article.title.map(([text]) => text).join("");
      // Knowing what the text was, the server can keep what another tab has written meanwhile.
      this.#onChange(article, { kind: name, value, seen, title });
    }
    this.#reportTyping();
  }

  #reportTyping() {
    outbox.isTyping = [this.#draft, ...this.#unattached].some((draft) => draft?.isChanged);
  }

  /**
   * Ends the typing at Escape or Enter. Shift and Enter make a new line.
   * @param {FieldName} name
   * @param {KeyboardEvent} event
   */
  #handleKey(name, event) {
    const isEnd = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!isEnd || isForInputMethod(event)) return;
    event.preventDefault();
    event.stopPropagation();
    this.#onDone();
    this.#label(name).hidden = !this.#fields[name].value.trim();
  }
}
