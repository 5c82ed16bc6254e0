// Keeps the Segment page's choices, texts and unsaved weights in the browser's tab, and hands them
// to the session that follows a reload or a restart of the server.

import { attempt } from "../common/local_items.js";
import { acceptWideDigitsInTables } from "./typed_weights.js";

/** @import { MemoryView, PageMemory, VisitorStamp } from "../generated/protocol.js" */

/** @typedef {{ visitor: string, memory: PageMemory }} KeptMemory */

const STORAGE_KEY = "nanameyomi-segment";

/** @type {KeptMemory | null | undefined} It serves a restart even if the storage is full or off. */
let kept = attempt(() => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null"));

// This is the one script that every view of the page loads.
acceptWideDigitsInTables();

export const recall = () => kept?.memory ?? null;

/** @param {StreamlitComponent<MemoryView & VisitorStamp>} component */
export function show({ data: { visitor, memory, is_restored }, setTriggerValue }) {
  if (kept && kept.visitor !== visitor && !is_restored) {
    // The number makes each request a new one, since Streamlit may have dropped the last.
    setTriggerValue("request", { memory: kept.memory, number: Math.random() });
    return;
  }
  document.documentElement.toggleAttribute("data-recalled", true);
  kept = { visitor, memory };
  // If the new memory does not fit, the old one must not come back in its place.
  attempt(() => sessionStorage.removeItem(STORAGE_KEY));
  attempt(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(kept)));
}
