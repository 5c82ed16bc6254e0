// Reads weights as people type them through an input method, such as －１．５.

import { MAX_TYPED_WEIGHT } from "../generated/constants.js";

/** @param {string} typed */
const inPlainDigits = (typed) => typed.normalize("NFKC").replace(/[−ー]/, "-").replace("。", ".");

/**
 * Gives nothing if what was typed is no weight.
 * @param {string} typed
 */
export function readWeight(typed) {
  const plain = inPlainDigits(typed).trim();
  return plain && Math.abs(Number(plain)) <= MAX_TYPED_WEIGHT ? Number(plain) : undefined;
}

/**
 * Streamlit's table drops full-width digits in silence, so they are replaced before it reads them.
 * @param {Event} event
 */
function narrowTableCell(event) {
  const { target } = event;
  const isCell = target instanceof HTMLInputElement && target.matches(".gdg-input");
  if (!isCell || (event instanceof InputEvent && event.isComposing)) return;
  const plain = inPlainDigits(target.value);
  if (plain === target.value) return;
  // React takes an assignment to `value` for its own doing, and would not report it as a change.
  target.setRangeText(plain, 0, target.value.length, "end");
  if (event.type !== "input") target.dispatchEvent(new Event("input", { bubbles: true }));
}

export function acceptWideDigitsInTables() {
  for (const type of ["input", "compositionend"]) {
    document.addEventListener(type, narrowTableCell, { capture: true });
  }
}
