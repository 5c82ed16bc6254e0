// The desk's state and its conversation with Python: a request goes up, a whole view comes down.

import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { Panes, isPlainClick, mounted } from "./dom.js";
import { draw, figureOf, formOf, viewOf } from "./drawing.js";
import { Filters } from "./filters.js";
import { handleKey, level } from "./keys.js";
import { placeOf } from "./links.js";
import { Marks } from "./marks.js";

const CHOICES_KEY = "nanameyomi-choices";
const DEFAULT_CHOICES = { view: "map", form: "", below: "why", column: "", contextOrder: "rank", isFolded: false };
const FIND_AFTER_MS = 150;

class Desk {
  #root;
  #chart;
  #channel;
  #panes;
  #filters;
  #data;

  #place; // the selection follows the keys at once, ahead of the server
  #choices = { ...DEFAULT_CHOICES, ...JSON.parse(sessionStorage.getItem(CHOICES_KEY)) };
  #heldKeys = [];
  #isUnfolded = true;
  #leftUnread; // the article that the reader has just marked so

  constructor(root) {
    const part = (selector) => root.querySelector(selector);
    this.#root = root;
    this.#channel = new Channel(root);
    this.#panes = new Panes(root);
    this.tree = part(".tree");
    this.headlines = part(".headlines");
    this.article = part("article");
    this.find = part("[type=search]");
    this.marks = new Marks(part(".marks"), (action) => this.#mark(action), () => this.headlines.focus());
    this.#filters = new Filters(part(".filter form"), this.#panes, (changes) => this.#narrow(changes));
    this.#chart = new Chart(part(".chart"), (picked) => (picked.since ? this.#narrow(picked) : this.openNode(picked)));

    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("change", ({ target }) => {
      if (target.matches(".corpus")) this.#go({ corpus: target.value });
      if (target.matches(".order")) this.#go({ ...this.#place, order: target.value, article: undefined });
      if (target.matches("[data-choose]")) this.choose(target.dataset.choose, target.value);
    });
    part(".filter").addEventListener("toggle", () => this.#askForWanted());
    let timer;
    for (const type of ["input", "compositionend"]) {
      this.find.addEventListener(type, (event) => {
        part(".search").hidden = !this.#finding;
        clearTimeout(timer);
        if (event.isComposing) return;
        if (!this.find.value && this.#place.q) this.#narrow({ q: "" });
        else timer = setTimeout(() => this.#askForWanted(), FIND_AFTER_MS);
      });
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

  get showsSelectedNode() {
    return Number(this.#place.node) === this.#data.place.node;
  }

  get selectedItem() {
    return this.#data.headlines.find((item) => !item.gap && item.article === Number(this.#place.article));
  }

  // What is in the box, while it is not yet the query.
  get #finding() {
    const typed = this.find.value.trim();
    return typed === (this.#place.q ?? "") ? "" : typed;
  }

  openNode(node, { unfold = true } = {}) {
    this.#isUnfolded = unfold;
    this.#request({ place: { ...this.#place, node, article: undefined } });
  }

  // An article counts as read when the reader turns to it, or goes on from it to the next.
  openArticle(article, { goesOn = false } = {}) {
    const left = goesOn && this.selectedItem && this.#place.article !== this.#leftUnread ? [this.#place.article] : [];
    const actions = [...left, article].map((row) => ({ kind: "read", row, value: true }));
    for (const item of this.#data.headlines) item.is_read ||= actions.some(({ row }) => row === item.article);
    this.#leftUnread = undefined;
    if (this.#choices.form === "versions") this.#choices.form = "";
    this.#request({ place: { ...this.#place, article }, actions });
  }

  search() {
    this.#narrow({ q: this.find.value.trim(), partial: "" }, { node: 0 });
    this.headlines.focus();
  }

  unfold(isUnfolded) {
    this.#isUnfolded = isUnfolded;
    this.#markSelection();
  }

  choose(name, value) {
    this.#choices[name] = value;
    sessionStorage.setItem(CHOICES_KEY, JSON.stringify(this.#choices));
    this.#draw();
    this.#askForWanted();
  }

  toggleFolding() {
    for (const paragraph of this.article.querySelectorAll(".turned")) paragraph.classList.remove("turned");
    this.choose("isFolded", !this.#choices.isFolded);
  }

  closeMenus(except) {
    for (const menu of this.#root.querySelectorAll(".menu[open]")) {
      if (menu === except) continue;
      if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
      menu.open = false;
    }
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

  update(data, send) {
    this.#channel.hear(data.request, send);
    // An answer that a later request overtakes would show marks that have since been changed.
    const [before, now] = [this.#data, data].map((own) => JSON.stringify([own?.scope, own?.place.node]));
    if (!this.#channel.isIdle && before === now && this.selectedItem) data.headlines = this.#data.headlines;
    this.#data = data;
    if (this.#channel.isIdle) {
      this.#place = { ...data.place, ...data.scope };
      this.#panes.ifChanged("query", data.scope.q ?? "", () => (this.find.value = data.scope.q ?? ""));
    }
    this.#draw();
    if (this.#channel.isIdle) this.#askForWanted();
    if (!data.article && this.#channel.isIdle && document.activeElement === this.headlines) this.find.focus();
    this.#releaseKeys();
  }

  #go(place) {
    this.find.value = place.q ?? "";
    this.#isUnfolded = true;
    this.#request({ place });
  }

  // An own tree is made of what is selected, so only a mark can narrow it and keep it.
  #narrow(changes, { node = this.#place.node } = {}) {
    const isByMark = "tag" in changes || ["unread", "starred", "picked"].includes(changes.only);
    const leaving = this.#place.own && !isByMark ? { own: undefined, node: 0 } : { node };
    this.#go({ ...this.#place, ...changes, ...leaving, article: undefined });
  }

  #mark(action) {
    const isUnreading = action.kind === "read" && !action.value;
    if (isUnreading) this.#leftUnread = action.row;
    const reading = action.kind !== "read" && action.row !== this.#leftUnread;
    const actions = [action, ...(reading ? [{ kind: "read", row: action.row, value: true }] : [])];
    // The place keeps the article open, though the mark may take it out of the scope.
    this.#request({ actions, ...(!this.#isInAddress && { place: this.#place }) });
  }

  get #isInAddress() {
    return !this.#channel.isIdle || new URLSearchParams(location.search).has("article");
  }

  get #wanted() {
    const [data, choices] = [this.#data, this.#choices];
    const view = viewOf({ scope: this.#place }, choices);
    return {
      ...(this.#finding && { find: this.#finding }),
      ...(["trend", "context"].includes(view) && { view, column: choices.column }),
      ...(this.#root.querySelector(".filter").open && { filters: "1" }),
      ...(formOf(data, choices) === "versions" && { versions: "1" }),
      ...(choices.below === "neighbours" && { neighbours: "1" }),
    };
  }

  #askForWanted() {
    const [wanted, sent] = [this.#wanted, this.#data.wanted];
    const differs = Object.keys({ ...wanted, find: "" }).some((key) => wanted[key] !== sent[key]);
    if (differs || !this.#channel.isIdle) this.#request({});
  }

  #request({ actions = [], ...wish }) {
    this.#place = wish.place ?? this.#place;
    this.#markSelection();
    this.#channel.ask((waiting) => ({
      ...waiting,
      ...wish,
      actions: [...(waiting?.actions ?? []), ...actions],
      wanted: this.#wanted,
    }));
  }

  #click(event) {
    const { target } = event;
    this.closeMenus(target.closest(".branch-menu button") ? null : target.closest(".menu"));
    const button = target.closest("button, a[data-open]");
    const anchor = target.closest("a[data-place]");
    if (!(button || anchor) || !isPlainClick(event)) return;
    event.preventDefault();
    if (button) return this.#push(button);
    this.#follow(anchor);
    if (target.matches(".versions")) this.choose("form", "versions");
  }

  #push(button) {
    const { choose, fold, act, open } = button.dataset;
    const { corpus, node, article } = this.#data.place;
    if (choose) this.choose(choose, choose === "below" && this.#choices.below === button.value ? "" : button.value);
    else if (fold === "all") this.toggleFolding();
    else if (fold) button.parentElement.classList.toggle("turned");
    else if (open) this.#request({ open });
    else if (button.matches(".search")) this.search();
    else if (button.matches(".own-tree")) this.#go({ corpus, ...this.#data.own_tree });
    else if (act === "undo") this.#request({ actions: [{ kind: act }] });
    else if (act) {
      const next = this.selectedHeadline?.nextElementSibling ?? this.selectedHeadline?.previousElementSibling;
      const place = { ...this.#place, article: { remove: next?.dataset.article, remove_branch: null }[act] };
      this.#request({ actions: [{ kind: act, row: article, value: node }], ...(act.startsWith("remove") && { place }) });
    }
  }

  #follow(anchor) {
    (anchor.closest(".tree") || !("article" in anchor.dataset) ? this.tree : this.headlines).focus({ preventScroll: true });
    if ("article" in anchor.dataset) this.openArticle(Number(anchor.dataset.article));
    else if (anchor === this.selectedRow && !this.#finding) this.unfold(!this.#isUnfolded);
    else this.#go(placeOf(anchor));
  }

  #draw() {
    const data = this.#data;
    draw(this.#root, this.#panes, data, this.#choices);
    if (data.filters && this.#channel.isIdle) this.#filters.show(data.filters, data.scope, data.words);
    this.#markSelection();
    const figure = figureOf(data, this.#choices);
    this.#panes.ifChanged("chart", figure, () => this.#chart.show(figure));
  }

  // Only the way to the selected row is open, and the row itself if it is unfolded.
  #markSelection() {
    const selected = this.selectedRow;
    const rows = [...this.tree.querySelectorAll("a")];
    this.#root.querySelector(".search").hidden = !this.#finding;
    if (selected && !this.#data.wanted.find) {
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
    this.marks.show(this.selectedItem);
  }
}

// Scrolls only when the selection moves, and not when a new mark has redrawn the list.
function select(list, row) {
  const previous = list.querySelector("[aria-selected]");
  if (previous === row) return;
  previous?.removeAttribute("aria-selected");
  row?.setAttribute("aria-selected", true);
  if (list.getAttribute("aria-activedescendant") !== row?.id || list.scrollTop === 0) row?.scrollIntoView({ block: "nearest" });
  list.setAttribute("aria-activedescendant", row?.id ?? "");
}

export const show = mounted(".desk", Desk);
