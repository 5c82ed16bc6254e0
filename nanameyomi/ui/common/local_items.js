// Objects in the browser's local storage, each under its own key, so that no tab overwrites
// another's. What the browser refuses to store, as when it is full, is held in memory.

export class LocalItems {
  #prefix;
  #nameOf;
  #inMemory = new Map();

  constructor(prefix, nameOf) {
    this.#prefix = prefix;
    this.#nameOf = nameOf;
  }

  // Whether closing the tab would lose any.
  get isOnlyInMemory() {
    return this.#inMemory.size > 0;
  }

  // In the order of their names.
  all() {
    const stored = attempt(() =>
      Object.keys(localStorage)
        .filter((key) => key.startsWith(this.#prefix))
        .map((key) => [key, attempt(() => JSON.parse(localStorage.getItem(key)))]),
    );
    const items = new Map([...(stored ?? []), ...this.#inMemory]);
    return [...items.keys()].sort().map((key) => items.get(key)).filter(Boolean);
  }

  put(item) {
    const key = this.#prefix + this.#nameOf(item);
    try {
      localStorage.setItem(key, JSON.stringify(item));
      this.#inMemory.delete(key);
    } catch {
      this.#inMemory.set(key, item);
    }
  }

  delete(item) {
    const key = this.#prefix + this.#nameOf(item);
    this.#inMemory.delete(key);
    attempt(() => localStorage.removeItem(key));
  }
}

// A browser that is set to store nothing throws at any use of its storage.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
