// The open article's star, read mark, tags and note. What is typed is saved as it is typed.

const SAVE_AFTER_MS = 400;

export class Marks {
  #root;
  #act;
  #onDone;
  #item; // the article's entry among the headlines, kept up to date until the server answers
  #unsaved;
  #timer;

  constructor(root, act, onDone) {
    this.#root = root;
    this.#act = act;
    this.#onDone = onDone;
    root.addEventListener("click", ({ target }) => {
      const name = target.closest("button[name]")?.name;
      if (name) this.use(name);
    });
    root.addEventListener("input", ({ target }) => this.#typed(target));
    root.addEventListener("focusout", () => this.#save());
    root.addEventListener("keydown", (event) => this.#key(event));
  }

  // A button's name: star, read, tags or note.
  use(name) {
    const item = this.#item;
    if (!item) return;
    const flag = { star: "is_starred", read: "is_read" }[name];
    if (flag) {
      item[flag] = !item[flag];
      this.#act({ kind: name, row: item.article, value: item[flag] });
      return this.show(item);
    }
    const field = this.#field(name);
    field.parentElement.hidden = false;
    if (name === "tags" && field.value) field.value = `${field.value.trimEnd()} `;
    field.focus();
  }

  show(item) {
    const isTyping = this.#root.querySelector(":is(input, textarea):focus") !== null;
    if (isTyping && item?.article !== this.#item?.article) document.activeElement.blur();
    this.#item = item;
    this.#root.inert = !item;
    for (const [name, value] of Object.entries({ star: item?.is_starred, read: item?.is_read })) {
      this.#root.querySelector(`button[name=${name}]`).ariaPressed = Boolean(value);
    }
    for (const [name, value] of Object.entries({ tags: item?.tags.join(" "), note: item?.note })) {
      const field = this.#field(name);
      if (field === document.activeElement) continue;
      field.value = field.dataset.seen = value ?? "";
      field.parentElement.hidden = !value;
    }
  }

  #field(name) {
    return this.#root.querySelector(`:is(input, textarea)[name=${name}]`);
  }

  #typed({ name, value }) {
    this.#item[name] = name === "tags" ? [value.trim()] : value;
    this.#unsaved = { kind: name, row: this.#item.article, value };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), SAVE_AFTER_MS);
  }

  #save() {
    const unsaved = this.#unsaved;
    this.#unsaved = undefined;
    if (!unsaved) return;
    // With what the text was before, the server can keep what another tab has written meanwhile.
    const { dataset } = this.#field(unsaved.kind);
    const seen = dataset.seen;
    dataset.seen = unsaved.value;
    this.#act({ ...unsaved, seen });
  }

  #key(event) {
    const { key, target } = event;
    // Safari ends a composition before its Enter arrives, and only the key code tells.
    if (!target.matches("input, textarea") || event.isComposing || event.keyCode === 229) return;
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    target.parentElement.hidden = !target.value.trim();
    this.#onDone();
  }
}
