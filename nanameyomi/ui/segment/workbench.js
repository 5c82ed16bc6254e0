// The workbench component: a text with its cuts, the chart of its points, and one point's
// contributions. It handles the keys and clicks, and workbench_panes.js builds the elements.

import { Channel } from "../common/channel.js";
import { Chart } from "../common/chart.js";
import {
  closest,
  find,
  findAll,
  hasDialog,
  isRepeatedClick,
  mounted,
  Panes,
  whileMounted,
} from "../common/dom.js";
import { outbox } from "../common/outbox.js";
import { download } from "../common/saving_charts.js";
import { DEFAULT_STEP, movedTo, showLength, WHOLE_STEP } from "../common/summary.js";
import { recall } from "./memory.js";
import { copy, withHeadings } from "./taking_out.js";
import { readWeight } from "./typed_weights.js";
import {
  accuracyParts,
  legendParts,
  outputParts,
  pointParts,
  textParts,
  toolParts,
} from "./workbench_panes.js";

/** @import { Action, ActionOnText, ChartFigures, CorrectionAction, VisitorStamp, WorkbenchView, WorkbenchWish, WorkbenchWishes } from "../generated/protocol.js" */

/** @type {Record<string, number>} These keys go to the next point in a direction. */
const POINT_KEYS = { ArrowLeft: -1, ArrowRight: 1 };
/** @type {Record<string, number>} These keys go to the next cut or boundary in a direction. */
const CUT_KEYS = { ArrowUp: -1, ArrowDown: 1 };
const CLICKABLE =
  "[data-chart], [data-action], [data-point], [data-sentence], [data-family], .heading";

class Workbench {
  #root;
  #text;
  /** @type {Chart<number>} */
  #chart;
  /** @type {Channel<WorkbenchWishes>} */
  #channel;
  #panes;
  #view;
  /** @type {number | undefined} The selection follows clicks and keys ahead of the server. */
  #point;
  /** @type {keyof ChartFigures} */
  #chartName = "scores";
  /** @type {Map<string, boolean>} The families of cues that the user has opened or closed. */
  #isFamilyOpen = new Map();
  /** The slider's step, and the step to which F shortens the whole text. */
  #length = WHOLE_STEP;
  #shortLength = DEFAULT_STEP;

  /**
   * @param {HTMLElement} root
   * @param {WorkbenchView & VisitorStamp} view
   */
  constructor(root, view) {
    this.#root = root;
    this.#view = view;
    this.#text = find(root, ".sentences");
    this.#channel = new Channel(root);
    this.#panes = new Panes(root);
    this.#chart = new Chart(find(root, ".chart"), (point) => this.#pick(point, "center"));
    root.addEventListener("click", (event) => this.#handleClick(event));
    root.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) this.#changeWeight(target);
    });
    root.addEventListener("input", (event) => {
      const step = movedTo(event);
      if (step !== undefined) this.#setLength(step);
      else if (event.target instanceof HTMLInputElement) event.target.setCustomValidity("");
    });
    whileMounted(root, document, "keydown", (event) => this.#handleLengthKey(event));
    // A key that is held down must not confirm a discard, or toggle a boundary over and over.
    root.addEventListener("keydown", (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    });
    // Leaving a button takes back its question, or its word that the text was copied.
    root.addEventListener("focusout", ({ target }) => {
      const left = closest(target, "[data-action=discard], [data-action=copy]");
      if (left) left.textContent = left.dataset.text ?? "";
    });
    this.#text.addEventListener("keydown", (event) => this.#handleKey(event));
    this.#text.addEventListener("focus", () => {
      if (!this.#text.matches(":focus-visible")) return;
      this.#gap(this.#point)?.scrollIntoView({ block: "nearest" });
    });
  }

  /**
   * @param {WorkbenchView & VisitorStamp} view
   * @param {SendRequest} send
   */
  update(view, send) {
    const { text_id } = this.#view;
    const restore = { memory: recall(), text_id, point: this.#point ?? null };
    if (!this.#channel.receive(view, send, { restore })) return;
    const isNewText = view.text_id !== text_id;
    this.#view = view;
    if (this.#channel.isIdle || isNewText) this.#point = view.point?.number;
    this.#draw();
    if (isNewText) this.#text.scrollTop = 0;
  }

  /**
   * Finds the button that stands between two sentences.
   * @param {number | undefined} point
   */
  #gap(point) {
    return this.#text.querySelector(`.gap[data-point="${point}"]`);
  }

  /**
   * Asks for something that only this tab shows.
   * @param {WorkbenchWish} wish
   */
  #ask(wish) {
    this.#channel.ask(({ wishes = [] }) => ({ wishes: [...wishes, wish] }));
  }

  /** @param {boolean | null} answer Whether the paragraphs follow the answer. Null is the default. */
  #follow(answer) {
    this.#ask({ do: "follow", text_id: this.#view.text_id, answer });
  }

  /** @returns {ActionOnText} */
  get #shownText() {
    return { source: this.#view.source, seen: this.#view.seen };
  }

  /**
   * Stores a correction. The paragraphs then follow it, or the default once it is discarded.
   * @param {CorrectionAction} action
   */
  #correct(action) {
    outbox.add(action);
    this.#follow(action.kind === "discard" ? null : true);
    this.#showUnsaved();
  }

  /**
   * Selects a point, if the text has it.
   * @param {number | undefined} point
   * @param {ScrollLogicalPosition} [block] Where to scroll it to.
   */
  #pick(point, block) {
    const gap = this.#gap(point);
    if (!gap || point === undefined) return;
    this.#point = point;
    this.#showSelection();
    if (block && !gap.getClientRects().length) this.#setLength(WHOLE_STEP);
    if (block) gap.scrollIntoView({ block });
    this.#ask({ do: "pick", text_id: this.#view.text_id, point });
  }

  /** @param {number | undefined} point */
  #toggleBoundary(point) {
    const gap = this.#gap(point);
    if (!gap || point === undefined) return;
    const offset = this.#view.offsets[point];
    const value = gap.ariaPressed !== "true";
    this.#correct({ kind: "boundary", offset, value, ...this.#shownText });
    this.#pick(point, "nearest");
  }

  /** @param {HTMLInputElement} input */
  #changeWeight(input) {
    const { cue } = input.dataset;
    if (!cue) return;
    const weight = readWeight(input.value);
    if (weight === undefined) {
      input.value = input.defaultValue;
      input.setCustomValidity(this.#view.words.bad_weight);
      input.reportValidity();
    } else {
      input.defaultValue = input.value = String(weight);
      this.#ask({ do: "weigh", text_id: this.#view.text_id, cue, weight });
    }
  }

  /** @param {number} step */
  #setLength(step) {
    this.#length = step;
    if (step !== WHOLE_STEP) this.#shortLength = step;
    showLength(find(this.#root, ".text-pane"), step, this.#view.words);
  }

  /** @param {MouseEvent} event */
  #handleClick(event) {
    const clicked = closest(event.target, CLICKABLE);
    if (!clicked) return;
    const { chart, action, point, sentence, family } = clicked.dataset;
    if (chart === "scores" || chart === "chains") {
      this.#chartName = chart;
      this.#draw();
    } else if (action) {
      if (!isRepeatedClick(event)) this.#pressButton(clicked);
    } else if (point) {
      this.#toggleBoundary(Number(point));
      this.#text.focus({ preventScroll: true });
    } else if (sentence && getSelection()?.isCollapsed) {
      this.#pick(Math.max(Number(sentence) - 1, 0));
    } else if (family) {
      this.#isFamilyOpen.set(family, !clicked.closest("details")?.open);
    } else if (clicked.matches(".heading") && this.#length !== WHOLE_STEP) {
      this.#setLength(WHOLE_STEP);
      clicked.scrollIntoView({ block: "start" });
    }
  }

  /** @param {HTMLElement} button */
  #pressButton(button) {
    const { action } = button.dataset;
    const { words } = this.#view;
    if (action === "toggle") {
      this.#toggleBoundary(this.#point);
    } else if (action === "copy") {
      const isCopied = copy(withHeadings(this.#view, this.#length));
      button.textContent = isCopied ? words.copied : words.not_copied;
    } else if (action === "save") {
      const { source, paragraphs } = this.#view;
      const content = new Blob([withHeadings(this.#view, this.#length)], { type: "text/plain" });
      download(content, source.title || paragraphs[0].heading, "txt");
    } else if (action === "corpus") {
      this.#ask({ do: "corpus", text_id: this.#view.text_id });
    } else if (action === "discard" && button.textContent !== words.really_discard) {
      button.textContent = words.really_discard;
      button.focus();
    } else if (action === "accept" || action === "discard") {
      this.#correct({ kind: action, ...this.#shownText });
    } else {
      this.#follow(action === "follow_answer");
    }
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const { key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const current = this.#point ?? 0;
    if (key in POINT_KEYS) {
      this.#pick(current + POINT_KEYS[key], "nearest");
    } else if (key in CUT_KEYS) {
      const marked = this.#view.gaps.flatMap((kind, point) => (kind ? [point] : []));
      const ahead = marked.filter((point) => (point - current) * CUT_KEYS[key] > 0);
      this.#pick(ahead.at(CUT_KEYS[key] > 0 ? 0 : -1), "center");
    } else if (key === "Enter" && !event.repeat) {
      this.#toggleBoundary(this.#point);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #handleLengthKey({ key, target, altKey, ctrlKey, metaKey }) {
    const isTyped = closest(target, "input:not([type=range]), textarea") || hasDialog();
    if (key?.toLowerCase() !== "f" || isTyped || altKey || ctrlKey || metaKey) return;
    this.#setLength(this.#length === WHOLE_STEP ? this.#shortLength : WHOLE_STEP);
  }

  #draw() {
    const view = this.#view;
    this.#panes.label(view.words);
    this.#panes.fill(".marks", legendParts, view.legends[this.#chartName]);
    // A new text redraws the tools, so that a question about discarding does not carry over to it.
    this.#panes.ifChanged("tools", [view.tools, view.text_id], () => {
      find(this.#root, ".tools").replaceChildren(...toolParts(view.tools));
    });
    this.#panes.fill(".figures", accuracyParts, view.figures);
    this.#panes.fill(".output", outputParts, view.words, view.is_read_only);
    this.#drawText();
    this.#showUnsaved();
    this.#drawPoint();
    for (const tab of findAll(this.#root, "[data-chart]")) {
      tab.ariaPressed = String(tab.dataset.chart === this.#chartName);
    }
    this.#root.dataset.shows = this.#chartName;
    this.#showSelection();
    const figure = view.charts[this.#chartName];
    this.#panes.ifChanged("chart", figure, () => this.#chart.show(figure));
  }

  /** Keeps the selected gap under the pointer, although a cut changes the height above it. */
  #drawText() {
    const topOfGap = () => this.#gap(this.#point)?.getBoundingClientRect().top;
    const topBefore = topOfGap();
    const { sentences, steps, attributions, paragraphs, gaps, boundaries, words } = this.#view;
    const text = { sentences, steps, attributions, paragraphs, gaps, boundaries };
    const isRedrawn = this.#panes.fill(".sentences", textParts, text, words);
    this.#setLength(this.#length);
    if (isRedrawn && topBefore) {
      this.#text.scrollTop += (topOfGap() ?? topBefore) - topBefore;
    }
  }

  /** Keeps the open families and the focus as they were, and waits while a weight is being typed. */
  #drawPoint() {
    const active = closest(document.activeElement, ".inspector *");
    if (active instanceof HTMLInputElement && active.value !== active.defaultValue) return;
    const { cue, action } = active?.dataset ?? {};
    const pane = this.#panes.fill(".inspector", pointParts, this.#view.point, this.#view.words);
    if (!pane) return;
    for (const group of pane.querySelectorAll("details")) {
      const family = find(group, "summary").dataset.family ?? "";
      group.open = this.#isFamilyOpen.get(family) ?? group.open;
    }
    const focused = findAll(pane, "input, button").find(
      ({ dataset }) => dataset.cue === cue && dataset.action === action,
    );
    focused?.focus({ preventScroll: true });
    // What is typed next replaces the weight, as it does after Tab.
    if (focused instanceof HTMLInputElement) focused.select();
  }

  /** Shows boundaries ahead of the server, and does not call the text saved until they all are. */
  #showUnsaved() {
    const { source, offsets, boundaries, status, words } = this.#view;
    /** @param {Action} action */
    const isOnThisText = (action) => "source" in action && action.source.text === source.text;
    for (const gap of findAll(this.#text, "[data-ahead]")) {
      gap.removeAttribute("data-ahead");
      gap.ariaPressed = String(boundaries[Number(gap.dataset.point)]);
    }
    for (const action of this.#channel.changes.filter(isOnThisText)) {
      if (action.kind !== "boundary") continue;
      const gap = this.#gap(offsets.indexOf(action.offset));
      gap?.setAttribute("data-ahead", "");
      gap?.setAttribute("aria-pressed", String(action.value));
    }
    const isUnsaved = outbox.pending.some(isOnThisText);
    find(this.#root, ".status").textContent = isUnsaved ? words.unsaved : status;
  }

  #showSelection() {
    this.#text.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#gap(this.#point)?.setAttribute("aria-current", "true");
  }
}

export const show = mounted(".workbench", Workbench);
