// The desk's state and its conversation with Python: a request goes up, a whole view comes down.

import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { Panes, mounted } from "./dom.js";
import { handleKey, level } from "./keys.js";
import * as panes from "./panes.js";

const VIEW_KEY = "nanameyomi-view";
const FOLDED_KEY = "nanameyomi-folded";

class Desk {
  #root;
  #chart;
  #channel;
  #panes;
  #data;

  #place; // the selection follows the keys at once, ahead of the server
  #heldKeys = [];
  #isUnfolded = true;

  constructor(root) {
    this.#root = root;
    this.#channel = new Channel(root);
    this.#panes = new Panes(root);
    this.tree = root.querySelector(".tree");
    this.headlines = root.querySelector(".headlines");
    this.article = root.querySelector("article");
    this.find = root.querySelector("input");
    this.#chart = new Chart(root.querySelector(".chart"), (node) => this.openNode(node));

    root.dataset.view = sessionStorage.getItem(VIEW_KEY) ?? "map";
    root.toggleAttribute("data-folded", sessionStorage.getItem(FOLDED_KEY) === "true");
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
    while (this.#heldKeys.length && (this.#channel.isIdle || !this.#heldKeys[0].needsAnswer())) {
      this.#heldKeys.shift().action();
    }
  }

  get showsSelectedNode() {
    return this.#place.node === this.#data.place.node;
  }

  update(data, send) {
    this.#data = data;
    this.#channel.hear(data.request, send);
    if (this.#channel.isIdle) this.#place = data.place;
    this.#draw();
    this.#releaseKeys();
  }

  #request(wish) {
    this.#place = wish.place ?? this.#place;
    this.#markSelection();
    this.#channel.ask((waiting) => ({ ...waiting, ...wish, find: this.find.value }));
  }

  toggleFolding() {
    sessionStorage.setItem(FOLDED_KEY, this.#root.toggleAttribute("data-folded"));
    for (const paragraph of this.article.querySelectorAll(".turned")) paragraph.classList.remove("turned");
  }

  #click(event) {
    const view = event.target.closest("button[data-view]")?.dataset.view;
    if (view) {
      sessionStorage.setItem(VIEW_KEY, (this.#root.dataset.view = view));
      this.#draw();
    }
    const folder = event.target.closest("button[data-fold]");
    if (folder?.dataset.fold === "all") this.toggleFolding();
    else folder?.parentElement.classList.toggle("turned");
    const link = event.target.closest("a[data-node], a[data-article], a[data-segment]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if ("segment" in link.dataset) return this.#request({ segment: true }); // a page load would end the session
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
    this.#panes.label(words);
    this.find.placeholder = words.find;
    this.#fill("select", panes.corpusOptions, data.corpora);
    root.querySelector("select").value = place.corpus;
    this.#fill(".notice", Array.of, data.notice);
    this.#fill(".path", panes.pathLinks, data.path, place.corpus);
    this.#fill(".tree", panes.treeRows, data.rows, place.corpus, words.nothing_found);
    this.#fill(".rule", panes.ruleBox, data.rule);
    this.#fill(".order", Array.of, data.order);
    this.#fill(".headlines", panes.headlineRows, data.headlines, place.corpus, place.node);
    this.#fill("article", panes.articleParts, data.article, words, { ...place, node: undefined });
    this.#fill(".reasons", panes.reasonRows, data.article.reasons, place.corpus, words.why_nothing);
    for (const button of root.querySelectorAll("button[data-view]")) {
      button.ariaPressed = button.dataset.view === root.dataset.view;
    }
    this.#markSelection();
    const figure = data[root.dataset.view];
    this.#panes.ifChanged("chart", figure, () => this.#chart.show(figure));
  }

  #fill(selector, build, ...input) {
    const pane = this.#panes.fill(selector, build, ...input);
    if (pane && pane !== this.tree) pane.scrollTop = 0;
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

export const show = mounted(".desk", Desk);
