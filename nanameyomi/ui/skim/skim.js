// Skim's state and its conversation with Python: a request goes up, a whole view comes down.

import { Channel } from "../common/channel.js";
import { Chart } from "../common/chart.js";
import { Panes, isPlainClick, isRepeatedClick, mounted, whileMounted } from "../common/dom.js";
import { draw, figureOf, formOf, viewOf } from "./drawing.js";
import { Filters } from "./filters.js";
import { handleKey, level } from "./keys.js";
import { placeOf } from "./links.js";
import { Marks } from "./marks.js";
import { outbox } from "../common/outbox.js";

const CHOICES_KEY = "nanameyomi-choices";
const DEFAULT_CHOICES = { view: "map", form: "", below: "why", column: "", contextOrder: "rank", isFolded: false };
const FIND_AFTER_MS = 150;

// How each kind of action changes an article's entry among the headlines.
const EFFECTS = {
  read: (value) => ({ is_read: value }),
  star: (value) => ({ is_starred: value }),
  tags: (value) => ({ tags: value.split(/\s+/).filter(Boolean) }),
  note: (value) => ({ note: value }),
};

class Skim {
  #root;
  #chart;
  #channel;
  #panes;
  #filters;
  #data;

  #place; // the selection follows the keys at once, ahead of the server
  #choices = { ...DEFAULT_CHOICES, ...JSON.parse(sessionStorage.getItem(CHOICES_KEY)) };
  #heldKeys = [];
  #paneBehind; // where the held keys act, while a field has the focus ahead of them
  #isLeaving = false; // by Back or Forward, until the view of that place arrives
  #isUnfolded = true;
  #leftUnread; // the article that the reader has just marked so

  constructor(root) {
    const part = (selector) => root.querySelector(selector);
    this.#root = root;
    this.#channel = new Channel(root, () => ({
      wanted: this.#wanted,
      shown: this.#shown,
      reading: outbox.pending.filter(({ kind }) => kind === "read"),
    }));
    this.#panes = new Panes(root);
    this.tree = part(".tree");
    this.headlines = part(".headlines");
    this.article = part("article");
    this.find = part("[type=search]");
    this.marks = new Marks(part(".marks"), (item, action) => this.#mark(item, action), () => this.headlines.focus());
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
    whileMounted(root, document, "keydown", (event) => handleKey(this, event));
    whileMounted(root, window, "popstate", ({ isTrusted }) => {
      if (!isTrusted) return; // the channel's own, which goes nowhere
      // Keys that were meant for this place must not act on the next.
      this.#isLeaving = true;
      this.#heldKeys = [];
      this.marks.abandon();
      this.#channel.forget("place");
    });
  }

  get focused() {
    return this.marks.isEarly ? this.#paneBehind : document.activeElement;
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
    const { corpus, article } = this.#place;
    return this.#data.headlines.find((item) => !item.gap && item.corpus === corpus && item.article === Number(article));
  }

  // The selection on the screen. `kept` are the rows that stay in it whatever their marks become.
  get #shown() {
    const { place: { corpus }, scope, kept } = this.#data;
    const marked = this.#channel.changes.filter((action) => action.kind === "read" && action.corpus === corpus);
    return { corpus, scope, kept: scope.only || scope.tag ? [...kept, ...marked.flatMap(({ rows }) => rows)] : [] };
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
    this.#markRead(this.#data.place.corpus, [...left, article].map(Number), true);
    this.#leftUnread = undefined;
    if (this.#choices.form === "versions") this.#choices.form = "";
    this.#request({ place: { ...this.#place, article } });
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

  focus(pane) {
    if (this.marks.isEarly) this.#paneBehind = pane;
    else pane.focus();
  }

  // Opens the field for tags or a note. Its text goes to the article that the keys before it select.
  type(name) {
    this.#paneBehind = this.focused;
    const draft = this.marks.begin(name);
    const attach = () => {
      this.marks.attach(draft);
      this.#paneBehind = this.headlines; // where Enter leaves a field for
    };
    this.press(attach, { needsAnswer: () => !this.selectedItem });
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
    if (!this.#channel.hear(data, send)) return;
    this.#isLeaving = false;
    for (const item of data.headlines) item.corpus = data.place.corpus;
    // An answer that a later request overtakes may not have the article that is now selected.
    const [before, now] = [this.#data, data].map((view) => JSON.stringify([view?.place.corpus, view?.scope, view?.place.node]));
    if (!this.#channel.isIdle && before === now && this.selectedItem) data.headlines = this.#data.headlines;
    this.#data = data;
    this.#showChanges();
    if (this.#channel.isIdle) {
      this.#place = { ...data.place, ...data.scope };
      this.#panes.ifChanged("query", data.scope.q ?? "", () => (this.find.value = data.scope.q ?? ""));
    }
    this.#draw();
    this.marks.show(this.selectedItem, { isFinal: this.#channel.isIdle });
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

  #mark({ corpus, article }, action) {
    if (action.kind === "read") {
      if (!action.value) this.#leftUnread = article;
      this.#markRead(corpus, [article], action.value);
    } else {
      outbox.add({ ...action, corpus, rows: [article] });
      if (article !== this.#leftUnread) this.#markRead(corpus, [article], true);
    }
    // The place keeps the article open, though the mark may take it out of the scope.
    this.#request(this.#isInAddress || this.#isLeaving ? {} : { place: this.#place });
  }

  #markRead(corpus, rows, value) {
    outbox.add({ kind: "read", corpus, rows, value, n_rows: this.#data.n_rows }, { isPreviewed: true });
  }

  // Marks are shown ahead of the server, however long it takes to store them.
  #showChanges() {
    for (const { kind, corpus, rows, value } of this.#channel.changes.filter(({ kind }) => kind in EFFECTS)) {
      for (const item of this.#data.headlines) {
        if (item.corpus === corpus && rows.includes(item.article)) Object.assign(item, EFFECTS[kind](value));
      }
    }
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

  #request(wish) {
    this.#place = wish.place ?? this.#place;
    this.#showChanges();
    this.#markSelection();
    this.#channel.ask((waiting) => ({ ...waiting, ...wish }));
  }

  #click(event) {
    const { target } = event;
    this.closeMenus(target.closest(".branch-menu button") ? null : target.closest(".menu"));
    const button = target.closest("button, a[data-open]");
    const anchor = target.closest("a[data-place]");
    if (!(button || anchor) || !isPlainClick(event)) return;
    event.preventDefault();
    if (button?.dataset.act && isRepeatedClick(event)) return;
    if (button) return this.#push(button);
    this.#follow(anchor);
    if (target.matches(".versions")) this.choose("form", "versions");
  }

  #push(button) {
    const { choose, fold, act, open } = button.dataset;
    const { corpus } = this.#data.place;
    if (choose) this.choose(choose, choose === "below" && this.#choices.below === button.value ? "" : button.value);
    else if (fold === "all") this.toggleFolding();
    else if (fold) button.parentElement.classList.toggle("turned");
    else if (open) this.#request({ open });
    else if (button.matches(".search")) this.search();
    else if (button.matches(".own-tree")) this.#go({ corpus, ...this.#data.own_tree });
    else if (act) this.#act(act);
  }

  // Undo, or something done to the article or the branch that is on the screen.
  #act(kind) {
    const { place, digest, notice } = this.#data;
    if (kind === "undo") outbox.add(notice.undo);
    else if (kind === "remove") outbox.add({ kind, corpus: place.corpus, rows: [place.article] });
    else outbox.add({ kind, ...this.#shown, node: place.node, digest });
    const next = this.selectedHeadline?.nextElementSibling ?? this.selectedHeadline?.previousElementSibling;
    const article = kind === "remove" ? next?.dataset.article : null;
    this.#request(kind.startsWith("remove") ? { place: { ...this.#place, article } } : {});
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

export const show = mounted(".skim", Skim);
