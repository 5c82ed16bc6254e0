// A component's conversation with Python: a request goes up, and a whole view comes down.
// Streamlit keeps only the latest request, so one is in flight at a time and the next one waits.

const GIVE_UP_MS = 15000;

export class Channel {
  #root;
  #send;
  #inFlight = null;
  #waiting = null;
  #timer;

  constructor(root) {
    this.#root = root;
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
    if (answered === this.#inFlight) this.#sendWaiting();
  }

  #sendWaiting() {
    clearTimeout(this.#timer);
    this.#inFlight = this.#waiting && Math.random();
    this.#root.setAttribute("aria-busy", !this.isIdle);
    if (!this.#waiting) return;
    this.#send("request", { ...this.#waiting, number: this.#inFlight });
    this.#waiting = null;
    this.#timer = setTimeout(() => this.#sendWaiting(), GIVE_UP_MS);
  }
}
