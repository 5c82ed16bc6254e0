// The draft on the Briefing page. Each change goes to the outbox, and Python then sends it anew.

import { Channel } from "../common/channel.js";
import {
  closest,
  element,
  find,
  findAll,
  findAs,
  isPlainClick,
  isRepeatedClick,
  mounted,
  Panes,
  whileMounted,
} from "../common/dom.js";
import { outbox } from "../common/outbox.js";
import { droppedParts, paperParts, partOf } from "./paper.js";
import { DraftTyping } from "./typing.js";

/** @import { DraftRequest, DraftSettingAction, DraftView, VisitorStamp } from "../generated/protocol.js" */

class DraftEditor {
  #root;
  #panes;
  /** @type {Channel<Omit<DraftRequest, "number">>} */
  #channel;
  #typing;
  /** The view that is on the screen. A later one waits while the editor is typing. */
  #shown;
  /** Counts the changes made straight on the screen, after which it must be drawn afresh. */
  #nChanges = 0;
  /** @type {HTMLElement | undefined} A download button whose click waits for changes to be stored. */
  #heldDownload;

  /**
   * @param {HTMLElement} root
   * @param {DraftView} view
   */
  constructor(root, view) {
    this.#root = root;
    this.#shown = view;
    this.#panes = new Panes(root);
    this.#channel = new Channel(root);
    this.#typing = new DraftTyping(
      root,
      () => this.#address,
      () => this.#changed(),
    );
    root.addEventListener("click", (event) => this.#click(event));
    // Leaving a field redraws the page, which must not happen in the middle of a click.
    root.addEventListener("mousedown", (event) => {
      if (this.#typing.isActive && closest(event.target, "a, button")) event.preventDefault();
    });
    root.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) this.#set(target.name, [], target.checked || null);
      if (target instanceof HTMLSelectElement) {
        this.#set(target.name, [], target.value ? Number(target.value) : null);
      }
    });
    whileMounted(root, document, "click", (event) => this.#holdDownload(event), { capture: true });
  }

  /**
   * @param {DraftView & VisitorStamp} view
   * @param {SendRequest} send
   */
  update(view, send) {
    if (!this.#channel.receive(view, send) || !this.#channel.isIdle) return;
    if (!this.#typing.isActive) this.#draw(view);
    if (outbox.pending.length) return;
    const download = this.#heldDownload;
    this.#heldDownload = undefined;
    setTimeout(() => download?.click());
  }

  get #address() {
    return { corpus: this.#shown.corpus, draft: this.#shown.draft };
  }

  /** @param {DraftView} view */
  #draw(view) {
    const { words, title, covers, items, unread } = view;
    const root = this.#root;
    this.#shown = view;
    this.#panes.label(words);
    this.#panes.fill("select", lengthOptions, view.lengths);
    findAs(root, "select", HTMLSelectElement).value = view.length;
    findAs(root, "[name=paths]", HTMLInputElement).checked = view.has_paths;
    findAs(root, "[name=unread]", HTMLInputElement).checked = unread !== null;
    find(root, ".pages").textContent = view.pages;
    find(root, ".temporary").hidden = !view.is_read_only;
    find(root, "[data-do=reset]").toggleAttribute("disabled", !view.is_changed);
    const tool = closest(document.activeElement, ".tools button");
    const row = closest(tool, "article")?.dataset.row;
    const paper = { title, covers, items, unread, nChanges: this.#nChanges };
    this.#panes.fill(".briefing", paperParts, paper, words);
    this.#panes.fill(".dropped", droppedParts, view.dropped, words);
    if (tool) findAll(root, `[data-row="${row}"] [data-do=${tool.dataset.do}]`)[0]?.focus();
    this.#showUnsavedText();
  }

  /** Typed text stays on the screen, however long the server takes to store it. */
  #showUnsavedText() {
    for (const action of this.#channel.changes) {
      if (action.kind !== "draft_text" || action.draft !== this.#shown.draft) continue;
      for (const field of findAll(this.#root, "[contenteditable]")) {
        const { part, rows } = partOf(field);
        const isSame = part === action.part && (part === "title" || rows[0] === action.rows[0]);
        if (!isSame || action.corpus !== this.#shown.corpus) continue;
        field.textContent = action.value;
        field.classList.add("is-edited");
        field.parentElement?.removeAttribute("hidden");
      }
    }
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const control = closest(event.target, "a[href], [data-do]");
    if (!control || !isPlainClick(event)) return;
    event.preventDefault();
    if (isRepeatedClick(event)) return;
    this.#typing.leave();
    const item = closest(control, "article");
    if (control instanceof HTMLAnchorElement) {
      this.#channel.ask(() => ({ query: control.search }));
    } else if (control.dataset.do === "take-back") {
      const { part, rows } = partOf(control);
      this.#set(part, rows.slice(0, 1), null);
    } else if (item) {
      this.#useTool(control, item);
    } else if (confirm(this.#shown.words.confirm_reset)) {
      outbox.add({ kind: "draft_reset", ...this.#address });
      this.#changed();
    }
  }

  /**
   * Moves or drops an item on the screen at once, or opens the field for a heading above it.
   * A heading stays above the rest of its section when the first item leaves.
   * @param {HTMLElement} tool
   * @param {HTMLElement} item
   */
  #useTool(tool, item) {
    const rows = [Number(item.dataset.row)];
    const items = findAll(this.#root, "article");
    const next = items[items.indexOf(item) + 1];
    if (tool.dataset.do === "heading") {
      find(item, "h2").hidden = false;
      find(item, "h2 [contenteditable]").focus();
    } else if (tool.dataset.do === "drop") {
      this.#passHeading(item, next);
      item.remove();
      this.#set("dropped", rows, true);
    } else {
      const isUp = tool.dataset.do === "up";
      const neighbour = items[items.indexOf(item) + (isUp ? -1 : 1)];
      if (!neighbour) return;
      // The first item of a section only steps over the heading, into the section above.
      if (isUp && this.#passHeading(item, next)) return this.#changed();
      if (isUp) this.#passHeading(neighbour, item);
      else this.#passHeading(item, neighbour);
      // The neighbour is what moves, so that the button keeps the focus.
      item.insertAdjacentElement(isUp ? "afterend" : "beforebegin", neighbour);
      const order = findAll(this.#root, "article").map(({ dataset }) => Number(dataset.row));
      this.#set("order", rows, order);
    }
  }

  /**
   * Gives an item's heading to the item below it, if that has none, and tells whether it did.
   * @param {HTMLElement} item
   * @param {HTMLElement | undefined} below
   */
  #passHeading(item, below) {
    if (!below) return false;
    const from = find(item, "h2 [contenteditable]");
    const to = find(below, "h2 [contenteditable]");
    if (!from.textContent.trim() || to.textContent.trim()) return false;
    for (const field of [to, from]) {
      const rows = [...partOf(field).rows, ...partOf(from).rows]; // all that it may quote
      const text = { value: field === to ? from.textContent : "", seen: field.textContent };
      outbox.add({ kind: "draft_text", ...this.#address, part: "heading", rows, ...text });
      field.textContent = text.value;
      field.parentElement?.toggleAttribute("hidden", field === from);
    }
    return true;
  }

  /**
   * @param {string} part
   * @param {number[]} rows
   * @param {DraftSettingAction["value"]} value
   */
  #set(part, rows, value) {
    outbox.add({ kind: "draft_setting", ...this.#address, part, rows, value });
    this.#changed();
  }

  #changed() {
    this.#nChanges += 1;
    this.#channel.ask();
  }

  /**
   * A file is made from what is stored, so its download waits for the changes on their way.
   * @param {MouseEvent} event
   */
  #holdDownload(event) {
    const download = closest(event.target, "[class*=st-key-download-] :is(button, a)");
    if (!download || !event.isTrusted || (this.#channel.isIdle && !outbox.pending.length)) return;
    event.stopPropagation();
    event.preventDefault(); // a long table's button is a link
    this.#heldDownload = download;
  }
}

/** @param {DraftView["lengths"]} lengths */
const lengthOptions = (lengths) =>
  lengths.map(([value, label]) => element("option", { value }, label));

export const show = mounted(".draft", DraftEditor);
