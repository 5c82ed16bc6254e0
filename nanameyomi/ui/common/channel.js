// Carries a component's requests to Python, each of which is answered with a whole view.
// Streamlit keeps only the latest request, so one is in flight at a time and the next one waits.
// A request stores nothing. Actions go to the outbox first, so that the view shows their effect.

import { closest, isPlainClick, whileMounted } from "./dom.js";
import { outbox } from "./outbox.js";

/** @import { AnsweringView, NumberedRequest, SkimRequest, TranslatedNotice, VisitorStamp } from "../generated/protocol.js" */

// A request that has had no answer for this long is taken for lost.
const RESEND_MS = 15000;
// This attribute is Streamlit's only sign that its socket is connected again.
const CONNECTION_ATTRIBUTE = "data-test-connection-state";

/** @template {object} Wish The part of a request that says what the user wants. */
export class Channel {
  #root;
  #describeScreen;
  /** @type {SendRequest | undefined} */
  #send;
  /** @type {string | undefined} The session that sent the latest view. */
  #visitor;
  /** @type {(Partial<Wish> & NumberedRequest) | null} */
  #inFlight = null;
  /** @type {Partial<Wish> | null} */
  #waiting = null;
  /** Whether the request in flight is still waiting for the outbox, and has not left. */
  #isBehindOutbox = false;
  /** How many of the outbox's stored actions the answer to the request in flight will show. */
  #nAnswered = 0;
  /** @type {TranslatedNotice | null} The notice that the next request will hand on. */
  #nextNotice = null;
  /** @type {Pick<SkimRequest, "notice">} The notice that the request in flight hands on. */
  #handedOn = {};
  #hasReconnected = false;
  /** @type {number | undefined} */
  #resendTimer;
  /** @type {HTMLElement | undefined} A link to another page, whose click has been put off. */
  #heldLink;

  /**
   * @param {HTMLElement} root
   * @param {() => object} describeScreen Gives the fields that every request carries.
   */
  constructor(root, describeScreen = () => ({})) {
    this.#root = root;
    this.#describeScreen = describeScreen;
    whileMounted(root, document, "click", (event) => this.#holdLink(event), { capture: true });
    whileMounted(root, outbox, "settled", ({ detail: notice }) => {
      this.#nextNotice = notice ?? this.#nextNotice;
      if (!this.#isBehindOutbox) this.ask();
    });
    this.#resendOnReconnection();
  }

  get isIdle() {
    return this.#inFlight === null;
  }

  /** The actions that the latest view may not show yet, oldest first. */
  get changes() {
    return [...outbox.stored, ...outbox.pending];
  }

  /**
   * Asks for a new view, as soon as the request in flight has been answered.
   * @param {(waiting: Partial<Wish>) => Partial<Wish>} extend Adds to the request that is waiting.
   */
  ask(extend = (waiting) => waiting) {
    this.#waiting = extend(this.#waiting ?? {});
    if (this.isIdle) this.#sendWaiting();
  }

  /**
   * Takes a field out of the requests that have not been answered.
   * @param {keyof Wish} field
   */
  forget(field) {
    for (const request of [this.#inFlight, this.#waiting]) delete request?.[field];
  }

  /**
   * Takes note of a view, and returns whether to draw it. The first view of a session that has
   * replaced a lost one is not drawn, because that session knows nothing of this page. It is sent
   * `restore`, with any request that was lost, and a true view follows.
   * @param {AnsweringView & VisitorStamp} view
   * @param {SendRequest} send
   * @param {Partial<Wish>} restore
   */
  receive({ request, visitor }, send, restore = {}) {
    const isNewSession = this.#visitor !== undefined && visitor !== this.#visitor;
    this.#send = send;
    this.#visitor = visitor;
    outbox.visitor = visitor;
    this.#hasReconnected = false;
    this.#root.removeAttribute("data-stalled");
    if (isNewSession) {
      this.#inFlight = { ...this.#inFlight, ...restore, number: Math.random() };
      this.#root.ariaBusy = "true";
      this.#transmit();
    } else if (this.#inFlight && request === this.#inFlight.number) {
      outbox.stored.splice(0, this.#nAnswered);
      this.#sendWaiting();
    } else if (this.isIdle && outbox.stored.length) {
      // These actions may have been stored while the view was on its way. It is drawn first.
      queueMicrotask(() => this.ask());
    }
    return !isNewSession;
  }

  #resendOnReconnection() {
    const app = document.querySelector(`[${CONNECTION_ATTRIBUTE}]`);
    if (!app) return;
    const observer = new MutationObserver(() => {
      if (!this.#root.isConnected) {
        observer.disconnect();
      } else if (app.getAttribute(CONNECTION_ATTRIBUTE) === "CONNECTED") {
        this.#hasReconnected = true;
        this.#transmit();
      }
    });
    observer.observe(app, { attributeFilter: [CONNECTION_ATTRIBUTE] });
  }

  async #sendWaiting() {
    clearTimeout(this.#resendTimer);
    this.#inFlight = this.#waiting && { ...this.#waiting, number: Math.random() };
    this.#waiting = null;
    this.#handedOn = {};
    this.#root.ariaBusy = String(!this.isIdle);
    if (this.isIdle) {
      setTimeout(() => this.#followHeldLink());
      return;
    }
    this.#isBehindOutbox = true;
    await (outbox.holdsUpView && outbox.replied());
    this.#isBehindOutbox = false;
    if (this.#nextNotice) {
      const { text, undo } = this.#nextNotice;
      this.#handedOn = { notice: { text: text[document.documentElement.lang], undo } };
    }
    this.#nextNotice = null;
    this.#nAnswered = outbox.stored.length;
    this.#transmit();
  }

  /** Sends the request until it is answered, as Streamlit drops what is sent while it is cut off. */
  #transmit() {
    if (this.isIdle || this.#isBehindOutbox || !this.#root.isConnected) return;
    // A new session ignores a request to one of the old one's fragments. This runs the whole page.
    if (this.#hasReconnected) dispatchEvent(new PopStateEvent("popstate"));
    this.#send?.("request", { ...this.#inFlight, ...this.#handedOn, ...this.#describeScreen() });
    clearTimeout(this.#resendTimer);
    this.#resendTimer = setTimeout(() => {
      this.#root.toggleAttribute("data-stalled", true);
      this.#transmit();
    }, RESEND_MS);
  }

  /**
   * Makes a change of page wait for what is under way, so that the next page shows what was done.
   * @param {MouseEvent} event
   */
  #holdLink(event) {
    const link = closest(event.target, "a[href]");
    const isDone = this.isIdle && !outbox.pending.length;
    if (isDone || !event.isTrusted || !isPlainClick(event)) return;
    if (!link || this.#root.contains(link) || this.#root.hasAttribute("data-stalled")) return;
    event.preventDefault();
    event.stopPropagation();
    this.#heldLink = link;
    if (this.isIdle) this.#followHeldLink();
  }

  async #followHeldLink() {
    await outbox.replied();
    const link = this.#heldLink;
    this.#heldLink = undefined;
    link?.click();
  }
}
