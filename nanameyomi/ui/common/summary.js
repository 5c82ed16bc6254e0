// The slider that shortens a text from the whole of it to its headings, on Skim and on Segment.
// Python marks each sentence with the steps that keep it, so moving the slider asks for nothing.

import { DEFAULT_SHARE, STEP_SHARES } from "../generated/constants.js";
import { element, findAll } from "./dom.js";

/** @import { Wording } from "../generated/protocol.js" */

export const WHOLE_STEP = STEP_SHARES.length - 1;
export const DEFAULT_STEP = STEP_SHARES.indexOf(DEFAULT_SHARE);

/** @param {Wording} words */
export const lengthSlider = (words) =>
  element(
    "label",
    { class: "length", title: words.length_help },
    element("span", {}, words.length_label),
    element("input", { type: "range", min: 0, max: WHOLE_STEP, "aria-label": words.length_label }),
    element("output", {}),
  );

/**
 * Gives the attributes of a sentence that the slider can leave out.
 * @param {number} steps Has a bit for each step that keeps it.
 * @param {string} speaker Is shown before it in a summary.
 */
export const keptAt = (steps, speaker) => ({
  "data-steps": steps,
  "data-speaker": speaker || undefined,
});

/**
 * Gives the step to which an event has moved the slider, or nothing if it is another's event.
 * @param {Event} event
 */
export const movedTo = ({ target }) =>
  target instanceof HTMLInputElement && target.matches(".length input")
    ? target.valueAsNumber
    : undefined;

/**
 * Sets a pane's slider to a step, and marks the sentences that the step leaves out.
 * @param {HTMLElement} pane
 * @param {number} step
 * @param {Wording} words
 */
export function showLength(pane, step, words) {
  const length = step === WHOLE_STEP ? "whole" : step ? "summary" : "contents";
  const label = {
    whole: words.length_whole,
    summary: `${Math.round(100 * STEP_SHARES[step])}%`,
    contents: words.length_contents,
  }[length];
  pane.dataset.length = length;
  for (const input of pane.querySelectorAll(".length input")) {
    Object.assign(input, { value: step, ariaValueText: label });
    input.nextElementSibling?.replaceChildren(label);
  }
  for (const sentence of findAll(pane, "[data-steps]")) {
    sentence.classList.toggle("left-out", !((Number(sentence.dataset.steps) >> step) & 1));
  }
}
