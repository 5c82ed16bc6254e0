// The Skim component. It holds the latest view and the reader's place, and asks Python for the next
// view. keyboard.js and clicks.js call its methods, drawing.js draws it, and actions.js stores marks.

import { Channel } from "../common/channel.js";
import { Chart } from "../common/chart.js";
import { closest, find, findAs, mounted, Panes, whileMounted } from "../common/dom.js";
import { outbox } from "../common/outbox.js";
import { movedTo, WHOLE_STEP } from "../common/summary.js";
import { BY_MARKS } from "../generated/constants.js";
import { Actions, showAhead } from "./actions.js";
import { loadChoices, saveChoices, wantedParts } from "./choices.js";
import { handleChange, handleClick } from "./clicks.js";
import { draw, figureOf } from "./drawing.js";
import { outermostTree, placeOf } from "./elements.js";
import { FilterForm } from "./filters.js";
import { KeyQueue } from "./key_queue.js";
import { handleKey } from "./keyboard.js";
import { MarksBar } from "./marks.js";
import { selectRow, unfoldTo } from "./selection.js";

/** @import { PlaceQuery, ScopeQuery, ShownSelection, SkimScreen, SkimView, SkimWish, TrendPeriod, VisitorStamp, WantedParts } from "../generated/protocol.js" */
/** @import { Choices } from "./choices.js" */
/** @import { MarkChange, MarkedArticle } from "./actions.js" */

// Branches are looked up once typing has paused for this long, and not at every letter.
const FIND_AFTER_MS = 150;

export class Skim {
  /** @type {Chart<TrendPeriod | number>} */
  #chart;
  /** @type {Channel<SkimWish>} */
  #channel;
  #panes;
  #filters;
  /** @type {number | undefined} */
  #findTimer;
  /** Whether Back or Forward has been pressed, and the view of that place has yet to arrive. */
  #isLeaving = false;
  /** Whether the selected row of the tree shows its branches. */
  #isUnfolded = true;

  /**
   * @param {HTMLElement} root
   * @param {SkimView & VisitorStamp} view
   */
  constructor(root, view) {
    this.root = root;
    /** @type {SkimView} */
    this.view = view;
    /** @type {PlaceQuery} The place follows keys and clicks at once, ahead of the view. */
    this.place = { ...view.place, ...view.scope };
    this.choices = loadChoices();
    this.tree = find(root, ".tree");
    this.headlines = find(root, ".headlines");
    this.timeline = find(root, ".timeline");
    this.article = find(root, "article");
    this.searchBox = findAs(root, "[type=search]", HTMLInputElement);

    this.#channel = new Channel(root, () => this.#describeScreen());
    this.#panes = new Panes(root);
    /** @type {Actions} */
    this.actions = new Actions(() => this.view);
    /** @type {MarksBar} */
    this.marks = new MarksBar(
      find(root, ".marks"),
      (article, change) => this.#mark(article, change),
      () => this.headlines.focus(),
    );
    /** @type {KeyQueue} */
    this.keys = new KeyQueue(this.marks, () => this.#channel.isIdle);
    const form = findAs(root, ".filter form", HTMLFormElement);
    this.#filters = new FilterForm(form, (changes) => this.#narrow(changes));
    this.#chart = new Chart(find(root, ".chart"), (picked) => {
      if (typeof picked === "number") this.openNode(picked);
      else this.#narrow({ ...picked });
    });
    this.#listen();
  }

  #listen() {
    const { root } = this;
    root.addEventListener("click", (event) => handleClick(this, event));
    root.addEventListener("change", (event) => handleChange(this, event));
    this.article.addEventListener("input", (event) => {
      const step = movedTo(event);
      if (step !== undefined) this.setLength(step);
    });
    whileMounted(root, document, "keydown", (event) => handleKey(this, event));
    for (const menu of [".filter", ".story-menu"]) {
      find(root, menu).addEventListener("toggle", () => this.#askForWanted());
    }
    for (const type of ["input", "compositionend"]) {
      this.searchBox.addEventListener(type, (event) => this.#followSearchBox(event));
    }
    whileMounted(root, window, "popstate", ({ isTrusted }) => {
      if (!isTrusted) return; // The channel fires such an event, which goes nowhere.
      // Keys that were meant for this place must not act on the next.
      this.#isLeaving = true;
      this.keys.clear();
      this.marks.abandon();
      this.#channel.forget("place");
    });
  }

  get selectedRow() {
    return closest(this.tree.querySelector(`#node-${this.place.node}`), "a");
  }

  get selectedHeadline() {
    return closest(this.headlines.querySelector(`#article-${this.place.article}`), "a");
  }

  get selectedReport() {
    return closest(this.timeline.querySelector(`[data-report="${this.place.article}"]`), "a");
  }

  /** Whether the view has caught up with the selected row of the tree. */
  get showsSelectedNode() {
    return Number(this.place.node) === this.view.place.node;
  }

  /** @returns {MarkedArticle | undefined} The selected article, if the view has its headline. */
  get selectedArticle() {
    const { corpus } = this.view.place;
    const row = Number(this.place.article);
    const headline = this.view.headlines.find(({ article }) => article === row);
    if (corpus !== this.place.corpus || !headline || "gap" in headline) return undefined;
    return { ...headline, corpus };
  }

  /** @returns {ShownSelection} */
  get shownSelection() {
    const { place, scope, kept } = this.view;
    const { corpus } = place;
    if (!scope.only && !scope.tag) return { corpus, scope, kept: [] };
    const justRead = this.#channel.changes.flatMap((action) =>
      action.kind === "read" && action.corpus === corpus ? action.rows : [],
    );
    return { corpus, scope, kept: [...kept, ...justRead] };
  }

  /** What is in the search box, while it is not yet the query. */
  get textToFind() {
    const typed = this.searchBox.value.trim();
    return typed === (this.place.q ?? "") ? "" : typed;
  }

  /** @param {PlaceQuery} place */
  goTo(place) {
    this.searchBox.value = place.q ?? "";
    this.#isUnfolded = true;
    this.request({ place });
  }

  /** @param {number} node */
  openNode(node, { unfold = true } = {}) {
    this.#isUnfolded = unfold;
    this.request({ place: { ...this.place, node, article: undefined } });
  }

  /**
   * Opens an article. It `goesOn` if the reader has stepped to it from the one before.
   * @param {number} article
   */
  openArticle(article, { goesOn = false } = {}) {
    this.actions.turnTo(article, goesOn ? this.selectedArticle?.article : undefined);
    if (this.choices.form === "versions") this.choices.form = "";
    this.request({ place: { ...this.place, article } });
  }

  /**
   * Opens a report of the timeline, whose link may lead out of the branch or the scope.
   * @param {HTMLAnchorElement} link
   */
  openReport(link, { goesOn = false } = {}) {
    const article = Number(link.dataset.report);
    this.actions.turnTo(article, goesOn ? Number(this.place.article) : undefined);
    const place = placeOf(link);
    this.searchBox.value = String(place.q ?? "");
    this.request({ place });
  }

  /** Makes what is in the search box the query. */
  search() {
    this.#narrow({ q: this.searchBox.value.trim(), partial: "" }, 0);
    this.headlines.focus();
  }

  /** @param {boolean} isUnfolded Whether the selected row is to show its branches. */
  unfold(isUnfolded = !this.#isUnfolded) {
    this.#isUnfolded = isUnfolded;
    this.#showSelection();
  }

  /** @param {Partial<Choices>} changes */
  choose(changes) {
    saveChoices(Object.assign(this.choices, changes));
    this.#draw();
    this.#askForWanted();
  }

  /** @param {number} length The step of the slider to which long articles are shortened. */
  setLength(length) {
    for (const paragraph of this.article.querySelectorAll(".turned")) {
      paragraph.classList.remove("turned");
    }
    this.choose(length === WHOLE_STEP ? { length } : { length, shortLength: length });
  }

  /** Goes between the whole text and the reader's last summary. */
  toggleLength() {
    this.setLength(this.choices.length === WHOLE_STEP ? this.choices.shortLength : WHOLE_STEP);
  }

  /**
   * Shows what can be shown of a wish at once, and asks Python for the rest.
   * @param {SkimWish} wish
   */
  request(wish) {
    this.place = wish.place ?? this.place;
    showAhead(this.view, this.#channel.changes);
    this.#showSelection();
    this.#channel.ask((waiting) => ({ ...waiting, ...wish }));
  }

  /**
   * Takes a view from Python.
   * @param {SkimView & VisitorStamp} view
   * @param {SendRequest} send
   */
  update(view, send) {
    if (!this.#channel.receive(view, send)) return;
    this.#isLeaving = false;
    // An answer that a later request has overtaken may lack the article that is now selected.
    if (!this.#channel.isIdle && isSameBranch(this.view, view) && this.selectedArticle) {
      view.headlines = this.view.headlines;
    }
    this.view = view;
    showAhead(view, this.#channel.changes);
    if (this.#channel.isIdle) {
      this.place = { ...view.place, ...view.scope };
      const query = view.scope.q ?? "";
      this.#panes.ifChanged("query", query, () => {
        this.searchBox.value = query;
      });
    }
    this.#draw();
    this.marks.show(this.selectedArticle, { isFinal: this.#channel.isIdle });
    if (this.#channel.isIdle) this.#askForWanted();
    if (!view.article && this.#channel.isIdle && document.activeElement === this.headlines) {
      this.searchBox.focus();
    }
    this.keys.release();
  }

  /**
   * Changes the scope. Marks narrow a tree that was grown for the selection, a filter has it grown
   * again, and a new search leaves it.
   * @param {ScopeQuery} changes
   */
  #narrow(changes, node = this.place.node) {
    const isByMark = "tag" in changes || BY_MARKS.includes(changes.only ?? "");
    const own = "q" in changes ? undefined : outermostTree(this.place);
    const branch = this.place.own && !isByMark ? { own, node: 0 } : { node };
    this.goTo({ ...this.place, ...changes, ...branch, article: undefined });
  }

  /**
   * @param {MarkedArticle} article
   * @param {MarkChange} change
   */
  #mark(article, change) {
    this.actions.mark(article, change);
    // Naming the place keeps the article open, although the mark may take it out of the scope.
    const isNamed = !this.#channel.isIdle || new URLSearchParams(location.search).has("article");
    this.request(isNamed || this.#isLeaving ? {} : { place: this.place });
  }

  /** @param {Event} event */
  #followSearchBox(event) {
    find(this.root, ".search").hidden = !this.textToFind;
    clearTimeout(this.#findTimer);
    if (event instanceof InputEvent && event.isComposing) return;
    if (!this.searchBox.value && this.place.q) this.#narrow({ q: "" });
    else this.#findTimer = setTimeout(() => this.#askForWanted(), FIND_AFTER_MS);
  }

  /** @returns {SkimScreen} */
  #describeScreen() {
    const reading = outbox.pending.filter((action) => action.kind === "read");
    return { wanted: wantedParts(this), shown: this.shownSelection, reading };
  }

  /** Asks for a new view if a part has come into sight that the latest one lacks. */
  #askForWanted() {
    const wanted = wantedParts(this);
    const parts = /** @type {(keyof WantedParts)[]} */ (["find", ...Object.keys(wanted)]);
    const differs = parts.some((part) => wanted[part] !== this.view.wanted[part]);
    if (differs || !this.#channel.isIdle) this.request({});
  }

  #draw() {
    const { view, choices } = this;
    draw(this.root, this.#panes, view, choices);
    if (view.filters && this.#channel.isIdle)
      this.#filters.show(view.filters, view.scope, view.words);
    this.#showSelection();
    const figure = figureOf(view, choices);
    this.#panes.ifChanged("chart", figure, () => this.#chart.show(figure));
  }

  #showSelection() {
    const row = this.selectedRow;
    find(this.root, ".search").hidden = !this.textToFind;
    if (row && !this.view.wanted.find) unfoldTo(this.tree, row, this.#isUnfolded);
    selectRow(this.tree, row);
    selectRow(this.headlines, this.selectedHeadline);
    selectRow(this.timeline, this.selectedReport, "aria-current");
    this.marks.show(this.selectedArticle);
  }
}

/**
 * @param {SkimView} one
 * @param {SkimView} other
 */
const isSameBranch = (one, other) =>
  one.place.corpus === other.place.corpus &&
  one.place.node === other.place.node &&
  JSON.stringify(one.scope) === JSON.stringify(other.scope);

export const show = mounted(".skim", Skim);
