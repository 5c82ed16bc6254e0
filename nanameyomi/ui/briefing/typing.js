// Saves the text of the briefing's fields as it is typed.

import { afterDialog, closest, hasDialog, isForInputMethod, whileMounted } from "../common/dom.js";
import { outbox } from "../common/outbox.js";
import { partOf } from "./paper.js";

/** @import { DraftAddress } from "../generated/protocol.js" */

const SAVE_AFTER_MS = 400;

export class DraftTyping {
  /**
   * The field that has the focus. It keeps its draft's address, whatever the page shows later, and
   * `seen` is the text that its next save replaces.
   * @type {{ field: HTMLElement, address: DraftAddress, seen: string } | undefined}
   */
  #current;
  #isComposing = false;
  /** @type {number | undefined} */
  #saveTimer;

  /**
   * @param {HTMLElement} root
   * @param {() => DraftAddress} addressShown
   * @param {() => void} onLeave
   */
  constructor(root, addressShown, onLeave) {
    root.addEventListener("focusin", ({ target }) => {
      const field = closest(target, "[contenteditable]");
      if (field) this.#current ??= { field, address: addressShown(), seen: field.textContent };
    });
    root.addEventListener("focusout", ({ target }) => {
      if (target !== this.#current?.field) return;
      // A field stays the active element while another window is in front.
      if (target === document.activeElement) return this.#pause();
      this.#save();
      this.#isComposing = false;
      // Streamlit's "Connection error" takes the focus, and does not give it back.
      if (hasDialog()) return afterDialog(root, () => this.#resume());
      this.#current = undefined;
      onLeave();
    });
    root.addEventListener("compositionstart", () => {
      this.#isComposing = true;
    });
    root.addEventListener("compositionend", () => {
      this.#isComposing = false;
      this.#typed();
    });
    root.addEventListener("input", () => this.#typed());
    root.addEventListener("keydown", (event) => {
      if (!this.#current || isForInputMethod(event)) return;
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      this.leave();
    });
    whileMounted(root, window, "popstate", ({ isTrusted }) => isTrusted && this.leave());
    whileMounted(root, window, "pagehide", () => {
      this.#save();
      outbox.sendNow();
    });
  }

  get isActive() {
    return this.#current !== undefined;
  }

  leave() {
    this.#current?.field.blur();
  }

  #resume() {
    const field = this.#current?.field;
    if (!field?.isConnected) return;
    field.focus();
    getSelection()?.collapse(field, field.childNodes.length);
  }

  #typed() {
    if (!this.#current) return;
    this.#current.field.classList.add("is-edited");
    outbox.isTyping = true;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => this.#pause(), SAVE_AFTER_MS);
  }

  /** What an input method is still composing is not text yet. */
  #pause() {
    if (!this.#isComposing) this.#save();
  }

  #save() {
    if (!this.#current) return;
    const { field, address, seen } = this.#current;
    const value = field.textContent;
    this.#current.seen = value;
    if (value !== seen)
      outbox.add({ kind: "draft_text", ...address, ...partOf(field), value, seen });
    outbox.isTyping = false;
  }
}
