// The workbench: a text with its cuts, the chart of its points, and one point's contributions.

import * as parts from "./workbench_panes.js";
import { Channel } from "../common/channel.js";
import { Chart } from "../common/chart.js";
import { Panes, isRepeatedClick, mounted } from "../common/dom.js";
import { outbox } from "../common/outbox.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const LEAPS = { ArrowUp: -1, ArrowDown: 1 };

class Bench {
  #root;
  #text;
  #chart;
  #channel;
  #panes;
  #data;
  #point; // the selection follows clicks and keys at once, ahead of the server
  #chartName = "scores";
  #openFamilies = new Map(); // those that the user has opened or closed

  constructor(root) {
    this.#root = root;
    this.#text = root.querySelector(".sentences");
    this.#channel = new Channel(root);
    this.#panes = new Panes(root);
    this.#chart = new Chart(root.querySelector(".chart"), (point) => this.#pick(point, "center"));
    root.addEventListener("click", (event) => this.#click(event));
    // A key that is held down must not confirm a discard, or toggle a boundary over and over.
    root.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    root.addEventListener("focusout", ({ target }) => {
      if (target.dataset?.action === "discard") target.textContent = target.dataset.text;
    });
    root.addEventListener("change", ({ target }) => {
      if (!target.dataset.cue) return;
      if (target.value === "" || !target.reportValidity()) target.value = target.defaultValue;
      else this.#wish({ do: "weigh", cue: target.dataset.cue, weight: target.valueAsNumber });
    });
    this.#text.addEventListener("keydown", (event) => this.#key(event));
    this.#text.addEventListener("focus", () => {
      if (this.#text.matches(":focus-visible")) this.#gap(this.#point)?.scrollIntoView({ block: "nearest" });
    });
  }

  update(data, send) {
    const { text_id, source, choices } = this.#data ?? {};
    const restore = { ...choices, text_id, source, point: this.#point ?? null };
    if (!this.#channel.hear(data, send, { restore })) return;
    const isNewText = data.text_id !== text_id;
    this.#data = data;
    if (this.#channel.isIdle || isNewText) this.#point = data.point?.number;
    this.#draw();
    if (isNewText) this.#text.scrollTop = 0;
  }

  #gap(point) {
    return this.#text.querySelector(`.gap[data-point="${point}"]`);
  }

  // Asks for something that only this tab shows.
  #wish(wish) {
    const named = { ...wish, text_id: this.#data.text_id };
    this.#channel.ask((waiting) => ({ wishes: [...(waiting?.wishes ?? []), named] }));
  }

  // Stores a correction. The paragraphs then follow it, or the default once it is discarded.
  #correct(action) {
    const { source, seen } = this.#data;
    outbox.add({ ...action, source, seen });
    this.#wish({ do: "follow", answer: action.kind === "discard" ? null : true });
    this.#markUnsaved();
  }

  #pick(point, block) {
    if (!this.#gap(point)) return;
    this.#point = point;
    this.#markSelection();
    if (block) this.#gap(point).scrollIntoView({ block });
    this.#wish({ do: "pick", point });
  }

  #toggle(point) {
    const gap = this.#gap(point);
    if (!gap) return;
    this.#correct({ kind: "boundary", offset: this.#data.offsets[point], value: gap.ariaPressed !== "true" });
    this.#pick(point, "nearest");
  }

  #click(event) {
    const { target } = event;
    const { chart, action, point, sentence, family } =
      target.closest("[data-chart], [data-action], [data-point], [data-sentence], [data-family]")?.dataset ?? {};
    if (action && isRepeatedClick(event)) return;
    if (chart) {
      this.#chartName = chart;
      this.#draw();
    } else if (action === "toggle") {
      this.#toggle(this.#point);
    } else if (action === "discard" && target.textContent !== this.#data.words.really_discard) {
      target.textContent = this.#data.words.really_discard;
      target.focus();
    } else if (action?.startsWith("follow")) {
      this.#wish({ do: "follow", answer: action === "follow_answer" });
    } else if (action) {
      this.#correct({ kind: action });
    } else if (point) {
      this.#toggle(Number(point));
      this.#text.focus({ preventScroll: true });
    } else if (sentence && getSelection().isCollapsed) {
      this.#pick(Math.max(Number(sentence) - 1, 0));
    } else if (family) {
      this.#openFamilies.set(family, !target.closest("details").open);
    }
  }

  #key(event) {
    const { key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (key in STEPS) {
      this.#pick(this.#point + STEPS[key], "nearest");
    } else if (key in LEAPS) {
      const marked = this.#data.gaps.flatMap((gap, point) => (gap ? [point] : []));
      const ahead = marked.filter((point) => (point - this.#point) * LEAPS[key] > 0);
      this.#pick(ahead.at(LEAPS[key] > 0 ? 0 : -1), "center");
    } else if (key === "Enter" && !event.repeat) {
      this.#toggle(this.#point);
    } else {
      return;
    }
    event.preventDefault();
  }

  #draw() {
    const data = this.#data;
    const { words } = data;
    this.#panes.label(words);
    this.#panes.fill(".marks", parts.legend, data.legends[this.#chartName]);
    this.#panes.fill(".tools", parts.tools, data.tools, data.text_id);
    this.#panes.fill(".figures", parts.figures, data.figures);

    // A cut changes the text's height above the selected gap, which should stay under the pointer.
    const top = this.#gap(this.#point)?.getBoundingClientRect().top;
    const { sentences, paragraphs, gaps, boundaries } = data;
    if (this.#panes.fill(".sentences", parts.text, sentences, paragraphs, gaps, boundaries, words) && top) {
      this.#text.scrollTop += (this.#gap(this.#point)?.getBoundingClientRect().top ?? top) - top;
    }
    this.#markUnsaved();
    this.#drawPoint();
    for (const button of this.#root.querySelectorAll("[data-chart]")) {
      button.ariaPressed = button.dataset.chart === this.#chartName;
    }
    this.#root.dataset.shows = this.#chartName;
    this.#markSelection();
    const figure = data.charts[this.#chartName];
    this.#panes.ifChanged("chart", figure, () => this.#chart.show(figure));
  }

  #drawPoint() {
    const { cue, action } = document.activeElement.dataset;
    const pane = this.#panes.fill(".inspector", parts.point, this.#data.point, this.#data.words);
    if (!pane) return;
    for (const summary of pane.querySelectorAll("[data-family]")) {
      const group = summary.parentElement;
      group.open = this.#openFamilies.get(summary.dataset.family) ?? group.open;
    }
    const controls = [...pane.querySelectorAll("input, button")];
    const focused = controls.find(({ dataset }) => dataset.cue === cue && dataset.action === action);
    focused?.focus({ preventScroll: true });
  }

  // Boundaries are shown ahead of the server, and the text is not called saved until they all are.
  #markUnsaved() {
    const { source, offsets, boundaries, status, words } = this.#data;
    const isHere = (action) => action.source?.text === source.text;
    for (const gap of this.#text.querySelectorAll("[data-ahead]")) {
      gap.removeAttribute("data-ahead");
      gap.ariaPressed = boundaries[gap.dataset.point];
    }
    for (const { offset, value } of this.#channel.changes.filter(isHere)) {
      const gap = this.#gap(offsets.indexOf(offset));
      gap?.setAttribute("data-ahead", "");
      gap?.setAttribute("aria-pressed", value);
    }
    const isUnsaved = outbox.pending.some(isHere);
    this.#root.querySelector(".status").textContent = isUnsaved ? words.unsaved : status;
  }

  #markSelection() {
    this.#text.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#gap(this.#point)?.setAttribute("aria-current", true);
  }
}

export const show = mounted(".bench", Bench);
