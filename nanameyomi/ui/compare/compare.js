// The Compare component. Its URL is its state: a choice asks Python for another address, and a
// mark or a word leads to Skim.

import { Channel } from "../common/channel.js";
import { Chart } from "../common/chart.js";
import {
  button,
  closest,
  find,
  isPlainClick,
  isRepeatedClick,
  mounted,
  Panes,
} from "../common/dom.js";
import { controlFields, listingTables, noteParts, scopeParts, tabLinks, urlOf } from "./parts.js";

/** @import { CompareView, CompareWish, VisitorStamp } from "../generated/protocol.js" */

class ComparePage {
  #root;
  #panes;
  /** @type {Channel<CompareWish>} */
  #channel;
  /** @type {Chart<number>} */
  #chart;
  #view;
  /** The latest address that was asked for, on which the next choice builds. */
  #address;
  #path = location.pathname;

  /**
   * @param {HTMLElement} root
   * @param {CompareView & VisitorStamp} view
   */
  constructor(root, view) {
    this.#root = root;
    this.#view = view;
    this.#address = view.address;
    this.#panes = new Panes(root);
    this.#channel = new Channel(root);
    this.#chart = new Chart(find(root, ".chart"), (target) => this.#openInSkim(target));
    root.addEventListener("click", (event) => this.#followLink(event));
    root.addEventListener("submit", (event) => event.preventDefault());
    root.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLSelectElement || target instanceof HTMLInputElement) {
        this.#choose(target.name, target.value);
      }
    });
  }

  /**
   * @param {CompareView & VisitorStamp} view
   * @param {SendRequest} send
   */
  update(view, send) {
    if (!this.#channel.receive(view, send, { address: this.#address })) return;
    if (!this.#channel.isIdle || location.pathname !== this.#path) return;
    this.#view = view;
    this.#address = view.address;
    // The URL is completed in place, since a new entry in the history would trap the Back button.
    history.replaceState(history.state, "", urlOf(this.#path, view.address));
    this.#draw();
  }

  /** @param {string} address */
  #go(address) {
    if (address === this.#address) return;
    this.#address = address;
    this.#channel.ask(() => ({ address }));
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  #choose(name, value) {
    const parameters = new URLSearchParams(name === "corpus" ? "" : this.#address);
    const control = this.#view.controls.find((other) => other.name === name);
    for (const stale of control?.resets ?? []) parameters.delete(stale);
    if (value) parameters.set(name, value);
    else parameters.delete(name);
    this.#go(String(parameters));
  }

  /** @param {MouseEvent} event */
  #followLink(event) {
    const link = closest(event.target, "a[data-address], a[data-target]");
    if (!link || !isPlainClick(event)) return;
    event.preventDefault();
    if (isRepeatedClick(event)) return;
    if (link.dataset.address) this.#go(link.dataset.address);
    else this.#openInSkim(Number(link.dataset.target));
  }

  /**
   * Changes page as Forward would. That keeps the session, and lets Back return to this view.
   * @param {number} target
   */
  #openInSkim(target) {
    const address = this.#view.targets[target];
    if (!address || location.pathname !== this.#path) return;
    history.pushState({}, "", urlOf("/", address));
    dispatchEvent(new PopStateEvent("popstate"));
  }

  #draw() {
    const [view, panes, root] = [this.#view, this.#panes, this.#root];
    const focused = root.contains(document.activeElement) && document.activeElement;
    const figure = /** @type {PlotlyFigure | null} */ (view.figure);
    panes.label(view.words);
    panes.fill(".tabs", tabLinks, view.tabs);
    panes.fill(".scope", scopeParts, view.corpus, view.conditions, view.size, view.words);
    panes.fill(".controls", controlFields, view.controls, view.words);
    find(root, "h2").textContent = view.title;
    panes.fill(".notes", noteParts, view.lines, view.warnings, view.need);
    panes.fill(".listings", listingTables, view.listings, view.targets);
    for (const part of [".chart", ".hint", ".heading .chart-tools"])
      find(root, part).hidden = !figure;
    root.style.setProperty("--least-height", `${figure?.least_size?.[1] ?? 0}px`);
    panes.ifChanged("chart", figure, () => this.#chart.show(figure));
    const caption = figure?.caption;
    if (caption) {
      panes.ifChanged("tools", caption.words, () => {
        const enlarger = button({ class: "enlarge" }, view.words.full_screen);
        enlarger.addEventListener("click", () => this.#chart.enlarge());
        const tools = [...this.#chart.saveButtons(caption), enlarger];
        find(root, ".heading .chart-tools").replaceChildren(...tools);
      });
    }
    if (focused && !focused.isConnected) this.#refocus(focused.getAttribute("name"));
  }

  /**
   * Gives the focus back to a control that has been redrawn, or else to the current tab.
   * @param {string | null} name
   */
  #refocus(name) {
    const successor = this.#root.querySelector(name ? `[name=${name}]` : "[aria-current]");
    if (successor instanceof HTMLElement) successor.focus();
    if (successor instanceof HTMLInputElement) successor.selectionStart = successor.value.length;
  }
}

export const show = mounted(".compare", ComparePage);
