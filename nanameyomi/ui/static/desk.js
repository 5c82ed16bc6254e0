// The desk's state and its conversation with Python: a request goes up, a whole view comes down.

import { Chart } from "./chart.js";
import { handleKey, level } from "./keys.js";
import * as panes from "./panes.js";

const VIEW_KEY = "nanameyomi-view";
const GIVE_UP_MS = 5000;

class Desk {
  #root;
  #chart;
  #send;
  #data;
  #drawn = new Map(); // each pane's last input, so that an unchanged pane keeps its scroll

  // The selection follows the keys at once. One request is in flight, and the latest one waits.
  #place;
  #inFlight = null;
  #waiting = null;
  #timer;
  #heldKeys = [];
  #isUnfolded = true;

  constructor(root) {
    this.#root = root;
    this.tree = root.querySelector(".tree");
    this.headlines = root.querySelector(".headlines");
    this.article = root.querySelector("article");
    this.find = root.querySelector("input");
    this.#chart = new Chart(root.querySelector(".chart"), (node) => this.openNode(node));

    root.dataset.view = sessionStorage.getItem(VIEW_KEY) ?? "map";
    root.addEventListener("click", (event) => this.#click(event));
    root.querySelector("select").addEventListener("change", ({ target }) => {
      this.find.value = "";
      this.#request({ place: { corpus: target.value } });
    });
    for (const type of ["input", "compositionend"]) {
      this.find.addEventListener(type, (event) => event.isComposing || this.#request({}));
    }
    const listening = new AbortController();
    const onKey = (event) => (root.isConnected ? handleKey(this, event) : listening.abort());
    document.addEventListener("keydown", onKey, { signal: listening.signal });
  }

  get selectedRow() {
    return this.tree.querySelector(`#node-${this.#place.node}`);
  }

  get selectedHeadline() {
    return this.headlines.querySelector(`#article-${this.#place.article}`);
  }

  openNode(node, { unfold = true, article } = {}) {
    this.#isUnfolded = unfold;
    this.#request({ place: { corpus: this.#place.corpus, node, article } });
  }

  openArticle(article) {
    this.#request({ place: { ...this.#place, article } });
  }

  unfold(isUnfolded) {
    this.#isUnfolded = isUnfolded;
    this.#markSelection();
  }

  // Keys act in the order pressed, and one that needs the server's answer waits for it.
  press(action, { needsAnswer }) {
    this.#heldKeys.push({ action, needsAnswer });
    this.#releaseKeys();
  }

  #releaseKeys() {
    const isAnswered = () => this.#inFlight === null;
    while (this.#heldKeys.length && (isAnswered() || !this.#heldKeys[0].needsAnswer())) {
      this.#heldKeys.shift().action();
    }
  }

  get showsSelectedNode() {
    return this.#place.node === this.#data.place.node;
  }

  update(data, send) {
    this.#data = data;
    this.#send = send;
    if (data.request === this.#inFlight) this.#sendWaiting();
    if (this.#inFlight === null) this.#place = data.place;
    this.#draw();
    this.#releaseKeys();
  }

  #request(wish) {
    this.#waiting = { ...this.#waiting, ...wish };
    this.#place = wish.place ?? this.#place;
    this.#markSelection();
    if (this.#inFlight === null) this.#sendWaiting();
  }

  #sendWaiting() {
    clearTimeout(this.#timer);
    this.#inFlight = this.#waiting && Math.random();
    this.#root.setAttribute("aria-busy", this.#inFlight !== null);
    if (!this.#waiting) return;
    this.#send("move", { ...this.#waiting, find: this.find.value, number: this.#inFlight });
    this.#waiting = null;
    this.#timer = setTimeout(() => this.#sendWaiting(), GIVE_UP_MS);
  }

  #click(event) {
    const view = event.target.closest("button[data-view]")?.dataset.view;
    if (view) {
      sessionStorage.setItem(VIEW_KEY, (this.#root.dataset.view = view));
      this.#draw();
    }
    const link = event.target.closest("a[data-node], a[data-article]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    (link.closest(".tree, .headlines") ?? this.tree).focus({ preventScroll: true });
    if ("article" in link.dataset) return this.openArticle(Number(link.dataset.article));
    if (link === this.selectedRow && !this.find.value) return this.unfold(!this.#isUnfolded);
    this.find.value = "";
    const article = "keepsArticle" in link.dataset ? this.#data.place.article : undefined;
    this.openNode(Number(link.dataset.node), { article });
  }

  #draw() {
    const data = this.#data;
    const { words, place } = data;
    const root = this.#root;
    root.style.setProperty("--colour", data.colour);
    this.#ifChanged("words", words, () => {
      for (const item of root.querySelectorAll("[data-word]")) item.textContent = words[item.dataset.word];
      for (const item of root.querySelectorAll("[data-label]")) item.ariaLabel = words[item.dataset.label];
      this.find.placeholder = words.find;
    });
    this.#fill("select", panes.corpusOptions, data.corpora);
    root.querySelector("select").value = place.corpus;
    this.#fill(".notice", Array.of, data.notice);
    this.#fill(".path", panes.pathLinks, data.path, place.corpus);
    this.#fill(".tree", panes.treeRows, data.rows, place.corpus, words.nothing_found);
    this.#fill(".rule", panes.ruleBox, data.rule);
    this.#fill(".order", Array.of, data.order);
    this.#fill(".headlines", panes.headlineRows, data.headlines, place.corpus, place.node);
    this.#fill("article", panes.articleParts, data.article);
    this.#fill(".reasons", panes.reasonRows, data.article.reasons, place.corpus, words.why_nothing);
    for (const button of root.querySelectorAll("button[data-view]")) {
      button.ariaPressed = button.dataset.view === root.dataset.view;
    }
    this.#markSelection();
    const figure = data[root.dataset.view];
    this.#ifChanged("chart", figure, () => this.#chart.show(figure));
  }

  #fill(selector, build, ...input) {
    this.#ifChanged(selector, input, () => {
      const pane = this.#root.querySelector(selector);
      pane.replaceChildren(...build(...input));
      if (pane !== this.tree) pane.scrollTop = 0;
    });
  }

  #ifChanged(name, input, draw) {
    const written = JSON.stringify(input);
    if (this.#drawn.get(name) === written) return;
    this.#drawn.set(name, written);
    draw();
  }

  // Only the way to the selected row is open, and the row itself if it is unfolded.
  #markSelection() {
    const selected = this.selectedRow;
    const rows = [...this.tree.querySelectorAll("a")];
    if (selected && !this.find.value) {
      const open = new Set(this.#isUnfolded || level(selected) === 1 ? [selected] : []);
      let above = level(selected);
      for (const row of rows.slice(0, rows.indexOf(selected)).reverse()) {
        if (level(row) >= above) continue;
        above = level(row);
        open.add(row);
      }
      const parents = [];
      for (const row of rows) {
        parents[level(row)] = row;
        row.hidden = level(row) > 1 && !open.has(parents[level(row) - 1]);
        if (row.hasAttribute("aria-expanded")) row.setAttribute("aria-expanded", open.has(row));
      }
    }
    select(this.tree, selected);
    select(this.headlines, this.selectedHeadline);
  }
}

function select(list, row) {
  const previous = list.querySelector("[aria-selected]");
  if (previous === row) return;
  previous?.removeAttribute("aria-selected");
  list.setAttribute("aria-activedescendant", row?.id ?? "");
  row?.setAttribute("aria-selected", true);
  row?.scrollIntoView({ block: "nearest" });
}

const desks = new WeakMap();

export function show({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".desk");
  if (!desks.has(root)) desks.set(root, new Desk(root));
  desks.get(root).update(data, setTriggerValue);
}
