// The box for a pasted text. The browser's tab keeps the text, so that it outlasts a reload and a
// restart of the server, and an unpublished draft is never written to the server's disk.

import { findAs, mounted, Panes } from "../common/dom.js";

/** @import { PastedText, PasteView, VisitorStamp } from "../generated/protocol.js" */

const STORAGE_KEY = "nanameyomi-pasted-text";

class PasteBox {
  #field;
  #panes;
  /** @type {SendRequest | undefined} */
  #send;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#panes = new Panes(root);
    this.#field = findAs(root, "textarea", HTMLTextAreaElement);
    // The box is on the page before this script has come, and may already hold a text.
    this.#field.value ||= sessionStorage.getItem(STORAGE_KEY) ?? "";
    const keep = () => sessionStorage.setItem(STORAGE_KEY, this.#field.value);
    keep();
    root.addEventListener("input", keep);
    root.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
  }

  /**
   * @param {PasteView & VisitorStamp} view
   * @param {SendRequest} send
   */
  update({ text, words, visitor }, send) {
    this.#send = send;
    this.#panes.label(words);
    // A new session knows nothing of the text that the tab has kept.
    this.#panes.ifChanged("visitor", visitor, () => text !== this.#field.value && this.#submit());
  }

  #submit() {
    /** @type {PastedText} */
    const request = { text: this.#field.value };
    this.#send?.("request", request);
  }
}

export const show = mounted(".paste", PasteBox);
