// Keeps objects in the browser's local storage, each under a separate key, so that no tab
// overwrites another's. What the browser refuses to store, as when it is full, is held in memory.

/** @template {object} Item */
export class LocalItems {
  #prefix;
  #nameOf;
  /** @type {Map<string, Item>} */
  #inMemory = new Map();

  /**
   * @param {string} prefix Sets these keys apart from the others in the storage.
   * @param {(item: Item) => string} nameOf Gives the rest of an item's key.
   */
  constructor(prefix, nameOf) {
    this.#prefix = prefix;
    this.#nameOf = nameOf;
  }

  /** Whether closing the tab would lose any item. */
  get isOnlyInMemory() {
    return this.#inMemory.size > 0;
  }

  /** Lists the items in the order of their names. */
  all() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const storedKeys = keys.filter((key) => key.startsWith(this.#prefix));
    return [...new Set([...storedKeys, ...this.#inMemory.keys()])]
      .sort()
      .map((key) => this.#inMemory.get(key) ?? this.#read(key))
      .filter((item) => item != null);
  }

  /** @param {Item} item */
  put(item) {
    const key = this.#prefix + this.#nameOf(item);
    try {
      localStorage.setItem(key, JSON.stringify(item));
      this.#inMemory.delete(key);
    } catch {
      this.#inMemory.set(key, item);
    }
  }

  /** @param {Item} item */
  delete(item) {
    const key = this.#prefix + this.#nameOf(item);
    this.#inMemory.delete(key);
    attempt(() => localStorage.removeItem(key));
  }

  /**
   * @param {string} key
   * @returns {Item | null | undefined}
   */
  #read(key) {
    return attempt(() => JSON.parse(localStorage.getItem(key) ?? "null"));
  }
}

/**
 * Ignores a failure, because a browser that is set to store nothing throws at any use of storage.
 * @template Result
 * @param {() => Result} useStorage
 */
export function attempt(useStorage) {
  try {
    return useStorage();
  } catch {
    return undefined;
  }
}
