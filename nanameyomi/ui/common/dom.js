// Helpers that build, find and redraw elements. A string only ever becomes a text node, never markup.

/** @import { TranslatedNotice, Wording } from "../generated/protocol.js" */

/** @typedef {Node | string | false | 0 | null | undefined} Child Empty ones are left out. */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {WindowEventMap & { settled: CustomEvent<TranslatedNotice | null> }} PageEvents */

// The key code of a key that an input method has taken for itself.
const IME_KEY_CODE = 229;

/** @param {Child[]} children */
const withoutEmpty = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * Makes an element, as in `element("p", { class: "note" }, text, isNew && badge)`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes Those that are undefined are left out.
 * @param {Child[]} children
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, String(value));
  }
  node.append(...withoutEmpty(children));
  return node;
}

/**
 * Makes a span of a class, or nothing if there is no text.
 * @param {string} className
 * @param {string | false | undefined} text
 */
export const span = (className, text) => text && element("span", { class: className }, text);

/**
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const button = (attributes, ...children) =>
  element("button", { type: "button", ...attributes }, ...children);

/**
 * Finds an element that a component's HTML always has, and throws if it is missing.
 * @template {Element} Found
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Found} type
 */
export function findAs(root, selector, type) {
  const found = root.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`No ${type.name} matches ${selector}.`);
}

/**
 * Does the same as `findAs`, where the kind of element does not matter.
 * @param {ParentNode} root
 * @param {string} selector
 */
export const find = (root, selector) => findAs(root, selector, HTMLElement);

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
export const findAll = (root, selector) =>
  [...root.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/**
 * Finds the nearest match at or above an event's target.
 * @param {EventTarget | null} target
 * @param {string} selector
 */
export function closest(target, selector) {
  const found = target instanceof Element ? target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

/**
 * Tells whether a click has none of the keys that make the browser open a link elsewhere.
 * @param {MouseEvent} event
 */
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

/**
 * Recognises the second click of a double click, which must not act on what the first put there.
 * @param {MouseEvent} event
 */
export const isRepeatedClick = (event) => event.detail > 1;

/**
 * Tells whether a key belongs to an input method, such as the Enter that confirms a conversion.
 * Safari ends the composition before that Enter arrives, so there only the key code tells.
 * @param {KeyboardEvent} event
 */
export const isForInputMethod = (event) => event.isComposing || event.keyCode === IME_KEY_CODE;

export const hasDialog = () => document.querySelector("[role=dialog]") !== null;

/**
 * Waits until the open dialog has gone, and the component can take the focus again.
 * @param {HTMLElement} root
 * @param {() => void} resume
 */
export function afterDialog(root, resume) {
  const observer = new MutationObserver(() => {
    if (hasDialog() || root.parentElement?.closest("[inert]")) return;
    observer.disconnect();
    requestAnimationFrame(resume);
  });
  observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["inert"] });
}

/**
 * Listens outside a component, until Streamlit has taken the component off the page.
 * @template {keyof PageEvents} Type
 * @param {HTMLElement} root
 * @param {EventTarget} target
 * @param {Type} type
 * @param {(event: PageEvents[Type]) => void} listener
 * @param {AddEventListenerOptions} options
 */
export function whileMounted(root, target, type, listener, options = {}) {
  const listening = new AbortController();
  /** @param {Event} event */
  const passOn = (event) =>
    root.isConnected ? listener(/** @type {PageEvents[Type]} */ (event)) : listening.abort();
  target.addEventListener(type, passOn, { ...options, signal: listening.signal });
}

/** Remembers each pane's last input, so that an unchanged pane keeps its scroll and its focus. */
export class Panes {
  #root;
  /** @type {Map<string, string>} */
  #lastInputs = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /**
   * Calls `draw`, unless the input under this name is the same as last time.
   * @template Result
   * @param {string} name
   * @param {unknown} input
   * @param {() => Result} draw
   */
  ifChanged(name, input, draw) {
    const written = JSON.stringify(input ?? null);
    if (this.#lastInputs.get(name) === written) return undefined;
    this.#lastInputs.set(name, written);
    return draw();
  }

  /**
   * Fills a pane with what `build` makes of the input, and returns the pane if it was redrawn.
   * @template {unknown[]} Input
   * @param {string} selector
   * @param {(...input: Input) => Child[]} build
   * @param {NoInfer<Input>} input
   */
  fill(selector, build, ...input) {
    return this.ifChanged(selector, [build.name, input], () => {
      const pane = find(this.#root, selector);
      pane.replaceChildren(...withoutEmpty(build(...input)));
      return pane;
    });
  }

  /**
   * Gives each element of the component's HTML the text or the label that it names.
   * @param {Wording} words
   */
  label(words) {
    this.ifChanged("words", words, () => {
      for (const item of findAll(this.#root, "[data-word]")) {
        item.textContent = words[item.dataset.word ?? ""];
      }
      for (const item of findAll(this.#root, "[data-label]")) {
        item.ariaLabel = words[item.dataset.label ?? ""];
      }
    });
  }
}

/**
 * Makes the function that Streamlit calls on every run. It keeps one instance of the component's
 * class for each root element, and updates that with each view from Python.
 * @template View
 * @param {string} selector
 * @param {new (root: HTMLElement, view: View) => { update(view: View, send: SendRequest): void }} Component
 * @returns {(component: StreamlitComponent<View>) => void}
 */
export function mounted(selector, Component) {
  /** @type {WeakMap<HTMLElement, InstanceType<typeof Component>>} */
  const instances = new WeakMap();
  return ({ parentElement, data, setTriggerValue }) => {
    const root = find(parentElement, selector);
    const instance = instances.get(root) ?? new Component(root, data);
    instances.set(root, instance);
    instance.update(data, setTriggerValue);
  };
}
