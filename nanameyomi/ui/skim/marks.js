// The open article's star, read mark, tags and note. What is typed is saved as it is typed.

import { hasDialog, whileMounted } from "../common/dom.js";
import { outbox } from "../common/outbox.js";

const SAVE_AFTER_MS = 400;
const SEPARATORS = { tags: " ", note: "\n" };

const textOf = (item, name) => (name === "tags" ? item?.tags.join(" ") : item?.note) ?? "";
const isSame = (one, other) => one?.corpus === other?.corpus && one?.article === other?.article;

export class Marks {
  #root;
  #act;
  #onDone;
  #item; // the selected article's entry among the headlines, with its corpus

  // A draft is one spell of typing in a field: {name, value, item, seen}. It keeps its `item`,
  // whatever the page shows later. `seen` is the text that its next save replaces.
  #draft;
  #early = new Set(); // drafts that were begun before their article had arrived
  #isComposing = false;
  #timer;

  constructor(root, act, onDone) {
    this.#root = root;
    this.#act = act;
    this.#onDone = onDone;
    root.addEventListener("click", ({ target }) => {
      const name = target.closest("button[name]")?.name;
      if (name in SEPARATORS) this.attach(this.begin(name));
      else if (name) this.toggle(name);
    });
    root.addEventListener("focusin", ({ target }) => {
      if (!target.matches("input, textarea")) return;
      this.#draft ??= { name: target.name, value: target.value, item: this.#item, seen: target.value };
    });
    root.addEventListener("focusout", ({ target }) => {
      // A field stays the active element while another window is in front.
      if (target === document.activeElement) return this.#pause();
      if (this.#draft?.item && hasDialog()) this.#resumeAfterDialog(target.name, this.#draft.item);
      this.#end();
    });
    root.addEventListener("input", () => this.#typed());
    root.addEventListener("compositionstart", () => (this.#isComposing = true));
    root.addEventListener("compositionend", () => {
      this.#isComposing = false;
      this.#typed();
    });
    root.addEventListener("keydown", (event) => this.#key(event));
    whileMounted(root, window, "pagehide", () => {
      this.abandon();
      outbox.sendNow();
    });
  }

  get isEarly() {
    return this.#early.size > 0;
  }

  // The star, or the read mark.
  toggle(name) {
    const item = this.#item;
    if (item) this.#act(item, { kind: name, value: !item[name === "star" ? "is_starred" : "is_read"] });
  }

  // The field takes the focus at once, even before the article is known, so that the next keys are
  // text and an IME can compose them. `attach` must follow, once the article is the selected one.
  begin(name) {
    const field = this.#field(name);
    this.#end();
    this.#draft = { name, value: "" };
    this.#early.add(this.#draft);
    this.show(this.#item);
    field.value = "";
    field.parentElement.hidden = false;
    field.focus();
    return this.#draft;
  }

  attach(draft) {
    if (!this.#early.delete(draft)) return;
    if (this.#item) {
      Object.assign(draft, { item: this.#item, seen: textOf(this.#item, draft.name), lacksSeen: true });
      if (draft === this.#draft) this.#pause();
      else this.#save(draft);
    } else {
      this.#strand(draft);
    }
    this.show(this.#item);
  }

  // The reader is leaving. What has an article is saved, and the rest is kept for them to copy.
  abandon() {
    this.#leaveField();
    for (const draft of this.#early) this.#strand(draft);
  }

  // Only a view that `isFinal` can take a field from under the reader's hands.
  show(item, { isFinal = false } = {}) {
    this.#item = item;
    if (isFinal && this.#draft?.item && !isSame(item, this.#draft.item)) this.#leaveField();
    this.#root.toggleAttribute("data-typing", Boolean(this.#draft));
    this.#root.inert = !item && !this.#draft;
    for (const [name, value] of Object.entries({ star: item?.is_starred, read: item?.is_read })) {
      this.#root.querySelector(`button[name=${name}]`).ariaPressed = Boolean(value);
    }
    for (const name of Object.keys(SEPARATORS).filter((name) => name !== this.#draft?.name)) {
      const field = this.#field(name);
      field.value = textOf(item, name);
      field.parentElement.hidden = !field.value;
    }
  }

  #field(name) {
    return this.#root.querySelector(`:is(input, textarea)[name=${name}]`);
  }

  #typed() {
    if (!this.#draft) return;
    Object.assign(this.#draft, { value: this.#field(this.#draft.name).value, isChanged: true });
    if (!this.#isComposing) this.#putAfterSeen(this.#draft);
    this.#report();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#pause(), SAVE_AFTER_MS);
  }

  // What an IME is still composing is not text yet, and changing its field would break it off.
  #pause() {
    if (this.#draft && !this.#isComposing) this.#save(this.#draft);
  }

  #end() {
    const draft = this.#draft;
    this.#draft = undefined;
    this.#isComposing = false;
    if (draft) this.#save(draft);
  }

  // Streamlit's "Connection error" takes the focus and does not give it back, so that the rest of
  // a sentence would act as commands.
  #resumeAfterDialog(name, item) {
    const observer = new MutationObserver(() => {
      if (hasDialog() || this.#root.parentElement?.closest("[inert]")) return;
      observer.disconnect();
      requestAnimationFrame(() => isSame(item, this.#item) && this.attach(this.begin(name)));
    });
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["inert"] });
  }

  #leaveField() {
    if (this.#draft) this.#field(this.#draft.name).blur();
    this.#end();
  }

  #strand(draft) {
    this.#early.delete(draft);
    if (draft === this.#draft) this.#leaveField();
    if (draft.value.trim()) outbox.keepStray(draft.value);
    this.#report();
  }

  // A draft begins empty, and then continues the text that its article already has.
  #putAfterSeen(draft) {
    if (!draft.lacksSeen) return;
    const { name, value, seen } = draft;
    draft.lacksSeen = false;
    if (!seen) return;
    draft.value = seen + (value || name === "tags" ? SEPARATORS[name] : "") + value;
    if (draft === this.#draft) this.#field(name).value = draft.value;
  }

  #save(draft) {
    this.#putAfterSeen(draft);
    const { name, value, item, seen, isChanged } = draft;
    if (item && isChanged) {
      Object.assign(draft, { seen: value, isChanged: false });
      // With what the text was before, the server can keep what another tab has written meanwhile.
      this.#act(item, { kind: name, value, seen, title: item.title.map(([text]) => text).join("") });
    }
    this.#report();
  }

  #report() {
    outbox.isTyping = [this.#draft, ...this.#early].some((draft) => draft?.isChanged);
  }

  #key(event) {
    const { key, target } = event;
    // Safari ends a composition before its Enter arrives, and only the key code tells.
    if (!target.matches("input, textarea") || event.isComposing || event.keyCode === 229) return;
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    this.#onDone();
    target.parentElement.hidden = !target.value.trim();
  }
}
