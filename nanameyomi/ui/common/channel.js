// A component's conversation with Python: a request goes up, and a whole view comes down.
// Streamlit keeps only the latest request, so one is in flight at a time and the next one waits.
// A request stores nothing. Actions go to the outbox first, so that the view shows their effect.

import { isPlainClick, whileMounted } from "./dom.js";
import { outbox } from "./outbox.js";

const RESEND_MS = 15000;
const CONNECTION = "data-test-connection-state"; // Streamlit's only sign that its socket is back

export class Channel {
  #root;
  #context;
  #send;
  #visitor;
  #inFlight = null;
  #waiting = null;
  #isBehindOutbox = false; // the request in flight has yet to leave
  #nAnswered = 0; // how many of the outbox's stored actions the answer to it will show
  #notice;
  #hasReconnected = false;
  #timer;
  #heldLink;

  // `context` gives what every request carries.
  constructor(root, context = () => ({})) {
    this.#root = root;
    this.#context = context;
    // A change of page waits for the request under way, so that the next page shows what was done.
    whileMounted(root, document, "click", (event) => this.#hold(event), { capture: true });
    whileMounted(root, outbox, "settled", ({ detail: notice }) => {
      this.#notice = notice ?? this.#notice;
      if (!this.#isBehindOutbox) this.ask();
    });
    const app = document.querySelector(`[${CONNECTION}]`);
    const observer = new MutationObserver(() => {
      if (!root.isConnected) return observer.disconnect();
      if (app.getAttribute(CONNECTION) !== "CONNECTED") return;
      this.#hasReconnected = true;
      this.#transmit();
    });
    if (app) observer.observe(app, { attributeFilter: [CONNECTION] });
  }

  get isIdle() {
    return this.#inFlight === null;
  }

  // The actions that the latest view may not show yet, oldest first.
  get changes() {
    return [...outbox.stored, ...outbox.pending];
  }

  // `add` makes the next request from the one that is waiting, or from null.
  ask(add = (waiting) => ({ ...waiting })) {
    this.#waiting = add(this.#waiting);
    if (this.isIdle) this.#sendWaiting();
  }

  // Takes a part out of the requests that have not been answered.
  forget(part) {
    for (const request of [this.#inFlight, this.#waiting]) delete request?.[part];
  }

  // Returns false for the first view of a session that has replaced a lost one. It knows nothing of
  // this page, so `restore` is sent to it, with any request that was lost, and a true view follows.
  hear({ request, visitor }, send, restore = {}) {
    const isNewSession = this.#visitor !== undefined && visitor !== this.#visitor;
    this.#send = send;
    this.#visitor = outbox.visitor = visitor;
    this.#hasReconnected = false;
    this.#root.removeAttribute("data-stalled");
    if (isNewSession) {
      this.#inFlight = { ...this.#inFlight, ...restore, number: Math.random() };
      this.#root.ariaBusy = true;
      this.#transmit();
    } else if (!this.isIdle && request === this.#inFlight.number) {
      outbox.stored.splice(0, this.#nAnswered);
      this.#sendWaiting();
    } else if (this.isIdle && outbox.stored.length) {
      // They may have been stored while this view was on its way. It is drawn first.
      queueMicrotask(() => this.ask());
    }
    return !isNewSession;
  }

  async #sendWaiting() {
    clearTimeout(this.#timer);
    this.#inFlight = this.#waiting && { ...this.#waiting, number: Math.random() };
    this.#waiting = null;
    this.#root.ariaBusy = !this.isIdle;
    if (this.isIdle) return void setTimeout(() => outbox.replied().then(() => this.#letGo()));
    this.#isBehindOutbox = true;
    await (outbox.holdsUpView && outbox.replied());
    this.#isBehindOutbox = false;
    if (this.#notice) this.#inFlight.notice = { ...this.#notice, text: this.#notice.text[document.documentElement.lang] };
    this.#notice = undefined;
    this.#nAnswered = outbox.stored.length;
    this.#transmit();
  }

  // Streamlit drops what is sent while it is cut off, so this is repeated until there is an answer.
  #transmit() {
    if (this.isIdle || this.#isBehindOutbox || !this.#root.isConnected) return;
    // A new session ignores a request to one of the old one's fragments. This runs the whole page.
    if (this.#hasReconnected) dispatchEvent(new PopStateEvent("popstate"));
    this.#send("request", { ...this.#inFlight, ...this.#context() });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#root.toggleAttribute("data-stalled", true);
      this.#transmit();
    }, RESEND_MS);
  }

  #hold(event) {
    const link = event.target.closest("a[href]");
    const isDone = this.isIdle && !outbox.pending.length;
    if (isDone || !event.isTrusted || !link || this.#root.contains(link) || !isPlainClick(event)) return;
    if (this.#root.hasAttribute("data-stalled")) return;
    event.preventDefault();
    event.stopPropagation();
    this.#heldLink = link;
    if (this.isIdle) outbox.replied().then(() => this.#letGo());
  }

  #letGo() {
    const link = this.#heldLink;
    this.#heldLink = undefined;
    link?.click();
  }
}
