// Writes the text on the workbench with its headings, to be copied or saved.

import { WHOLE_STEP } from "../common/summary.js";

/** @import { WorkbenchView } from "../generated/protocol.js" */

/**
 * Writes the text at a step of the slider, in the form that the commands print. The whole text is
 * cut from its source, so it keeps its spaces and line breaks.
 * @param {WorkbenchView} view
 * @param {number} step
 */
export function withHeadings(
  { source, offsets, paragraphs, sentences, steps, attributions },
  step,
) {
  const characters = [...source.text]; // Python's offsets count code points
  const blocks = paragraphs.map(({ first, stop, heading }, place) => {
    const whole = characters.slice(offsets[first - 1] ?? 0, offsets[stop - 1]).join("");
    const kept = sentences.slice(first, stop).flatMap(([sentence], after) => {
      const speaker = attributions[first + after];
      if (!((steps[first + after] >> step) & 1)) return [];
      return [speaker ? `[${speaker}] ${sentence}` : sentence];
    });
    const lines = step === WHOLE_STEP ? [whole.trim()] : kept;
    return [`## ${place + 1}. ${heading}`, ...lines].join("\n");
  });
  const title = source.title ? [`# ${source.title}`] : [];
  return `${[...title, ...blocks].join("\n\n")}\n`;
}

/**
 * Puts a text on the clipboard, and returns whether that worked. The newer `navigator.clipboard`
 * is missing where a newsroom's server is reached over plain HTTP.
 * @param {string} text
 */
export function copy(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}
