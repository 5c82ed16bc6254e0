// A component's conversation with Python: a request goes up, and a whole view comes down.
// Streamlit keeps only the latest request, so one is in flight at a time and the next one waits.

import { isPlainClick } from "./dom.js";

const GIVE_UP_MS = 15000;

export class Channel {
  #root;
  #send;
  #inFlight = null;
  #waiting = null;
  #timer;
  #heldLink;

  constructor(root) {
    this.#root = root;
    // A change of page would drop a request under way, and a note or a correction with it.
    const listening = new AbortController();
    const hold = (event) => {
      if (!root.isConnected) return listening.abort();
      const link = event.target.closest("a[href]");
      if (this.isIdle || !link || root.contains(link) || !isPlainClick(event)) return;
      event.preventDefault();
      event.stopPropagation();
      this.#heldLink = link;
    };
    document.addEventListener("click", hold, { capture: true, signal: listening.signal });
  }

  get isIdle() {
    return this.#inFlight === null;
  }

  // `add` makes the next request from the one that is waiting, or from null.
  ask(add) {
    this.#waiting = add(this.#waiting);
    if (this.isIdle) this.#sendWaiting();
  }

  hear(answered, send) {
    this.#send = send;
    this.#root.removeAttribute("data-stalled");
    if (answered === this.#inFlight) this.#sendWaiting();
  }

  #sendWaiting() {
    clearTimeout(this.#timer);
    this.#inFlight = this.#waiting && Math.random();
    this.#root.setAttribute("aria-busy", !this.isIdle);
    if (!this.#waiting) return void setTimeout(() => this.#letGo());
    this.#send("request", { ...this.#waiting, number: this.#inFlight });
    this.#waiting = null;
    this.#timer = setTimeout(() => {
      this.#root.toggleAttribute("data-stalled", true);
      this.#sendWaiting();
    }, GIVE_UP_MS);
  }

  #letGo() {
    const link = this.#heldLink;
    this.#heldLink = undefined;
    link?.click();
  }
}
