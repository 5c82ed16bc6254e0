// Keeps the Segment page's choices, texts and unsaved weights in the browser's tab, and hands them
// to the session that follows a reload or a restart of the server.

import { attempt } from "../common/local_items.js";
import { acceptWideDigitsInTables } from "./typed_weights.js";

/** @import { MemoryView, PageMemory, VisitorStamp } from "../generated/protocol.js" */

/** @typedef {{ visitor: string, memory: PageMemory }} KeptMemory */

const STORAGE_KEY = "nanameyomi-segment";
// The wait doubles with each try, since a request interrupts the run that answers an earlier one.
const FIRST_RESEND_MS = 3000;

/** @type {KeptMemory | null | undefined} It serves a restart even if the storage is full or off. */
let kept = attempt(() => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null"));
/** @type {ReturnType<typeof setTimeout> | undefined} */
let resendTimer;

// This is the one script that every view of the page loads.
acceptWideDigitsInTables();

export const recall = () => kept?.memory ?? null;

/**
 * Sends the memory until a view answers it, since Streamlit may drop a request without a word.
 * @param {StreamlitComponent<MemoryView & VisitorStamp>} component
 * @param {PageMemory} memory
 * @param {number} wait
 */
function handOver(component, memory, wait) {
  // The number makes each request a new one.
  component.setTriggerValue("request", { memory, number: Math.random() });
  resendTimer = setTimeout(() => {
    if (component.parentElement.isConnected) handOver(component, memory, 2 * wait);
  }, wait);
}

/** @param {StreamlitComponent<MemoryView & VisitorStamp>} component */
export function show(component) {
  const { visitor, memory, is_restored } = component.data;
  clearTimeout(resendTimer);
  if (kept && kept.visitor !== visitor && !is_restored) {
    handOver(component, kept.memory, FIRST_RESEND_MS);
    return;
  }
  document.documentElement.toggleAttribute("data-recalled", true);
  kept = { visitor, memory };
  // If the new memory does not fit, the old one must not come back in its place.
  attempt(() => sessionStorage.removeItem(STORAGE_KEY));
  attempt(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(kept)));
}
