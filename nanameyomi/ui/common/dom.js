// Elements from data. Strings only ever become text nodes, never markup.

export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const span = (kind, text) => text && element("span", { class: kind }, text);

// With one of these keys, the browser opens a link elsewhere.
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

// The second click of a double click, which must not act on whatever the first has put there.
export const isRepeatedClick = (event) => event.detail > 1;

export const hasDialog = () => document.querySelector("[role=dialog]") !== null;

// Listens outside a component, until Streamlit has taken the component off the page.
export function whileMounted(root, target, type, listener, options = {}) {
  const listening = new AbortController();
  const hear = (event) => (root.isConnected ? listener(event) : listening.abort());
  target.addEventListener(type, hear, { ...options, signal: listening.signal });
}

// Remembers each pane's last input, so that an unchanged pane keeps its scroll and its focus.
export class Panes {
  #root;
  #drawn = new Map();

  constructor(root) {
    this.#root = root;
  }

  ifChanged(name, input, draw) {
    const written = JSON.stringify(input ?? null);
    if (this.#drawn.get(name) === written) return undefined;
    this.#drawn.set(name, written);
    return draw();
  }

  // Returns the pane if it was drawn anew.
  fill(selector, build, ...input) {
    return this.ifChanged(selector, [build.name, input], () => {
      const pane = this.#root.querySelector(selector);
      pane.replaceChildren(...build(...input).filter(Boolean));
      return pane;
    });
  }

  label(words) {
    this.ifChanged("words", words, () => {
      for (const item of this.#root.querySelectorAll("[data-word]")) item.textContent = words[item.dataset.word];
      for (const item of this.#root.querySelectorAll("[data-label]")) item.ariaLabel = words[item.dataset.label];
    });
  }
}

// What Streamlit calls on every run: one `View` for each root element, updated with the data.
export function mounted(selector, View) {
  const views = new WeakMap();
  return ({ parentElement, data, setTriggerValue }) => {
    const root = parentElement.querySelector(selector);
    if (!views.has(root)) views.set(root, new View(root));
    views.get(root).update(data, setTriggerValue);
  };
}
