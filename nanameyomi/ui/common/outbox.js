// Everything that Skim and Segment store goes through here, as actions that ui/actions.py applies.
// An action stays in the browser, across reloads and for all its tabs, until the server has stored
// it. The server knows an action again by its sender and number, so resending is always safe.

import { OutboxNotice } from "./outbox_notice.js";
import { LocalItems } from "./local_items.js";

const STALLED_AFTER_MS = 2000;
const GIVE_UP_MS = 20000;
const PREVIEW_MS = 200;
const RETRY_MS = 1000;
const RETRY_LOGGED_OUT_MS = 10000;
const MAX_BATCH = 20;
const MAX_KEEPALIVE_LENGTH = 20000; // in characters: a request can outlive its page only up to 64 KB

// Whether `later` goes on from the text that `earlier` would have stored.
const continues = (later, earlier) =>
  typeof later.seen === "string" &&
  later.seen === earlier.value &&
  ["kind", "corpus", "rows"].every((key) => String(later[key]) === String(earlier[key]));

// It fires "settled", with any notice as its detail, when a reply from the server outdates the view.
class Outbox extends EventTarget {
  visitor = ""; // the session whose private marks a read-only server changes
  stored = []; // actions that are stored, until a channel has had a view that shows them

  // Items are {sender, number, action, isPreviewed}, and gain a `refusal` in each language.
  #items = new LocalItems("nanameyomi-outbox:", ({ sender, number }) => `${sender}:${String(number).padStart(9, 0)}`);
  #sender = `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  #number = 0;
  #notice = new OutboxNotice((items) => this.#retry(items), (items) => this.#discard(items));
  #isSending = false;
  #isTyping = false;
  #trouble = ""; // or "stalled", or "logged_out"
  #timer;
  #waiters = [];

  constructor() {
    super();
    // Another tab sends its own actions, unless it is closed first.
    addEventListener("storage", () => {
      this.#sendLater(STALLED_AFTER_MS);
      this.#draw();
    });
    addEventListener("online", () => this.#send());
    addEventListener("beforeunload", (event) => this.#items.isOnlyInMemory && event.preventDefault());
  }

  // The actions that are neither stored nor refused, oldest first.
  get pending() {
    return this.#queue.map(({ action }) => action);
  }

  get holdsUpView() {
    return this.#queue.some(({ isPreviewed }) => !isPreviewed);
  }

  // Text in a field that has not yet become an action is unsaved too.
  set isTyping(isTyping) {
    this.#isTyping = isTyping;
    this.#draw();
  }

  get #queue() {
    return this.#items.all().filter(({ refusal }) => !refusal);
  }

  start(words) {
    this.#notice.words = words;
    this.#send();
  }

  // Python shows the effect of an action that `isPreviewed` before it is stored, so the view need
  // not wait for it, and goes first.
  add(action, { isPreviewed = false } = {}) {
    const refused = this.#items.all().find((item) => item.refusal && continues(action, item.action));
    const item = { ...this.#numbered(action), isPreviewed };
    if (refused) this.#supersede(refused, item);
    else this.#items.put(item);
    if (isPreviewed) this.#sendLater(PREVIEW_MS);
    else this.#send();
    this.#draw();
  }

  // Keeps text that belongs to no article, for the reader to copy.
  keepStray(text) {
    this.#items.put({ ...this.#numbered({ value: text }), refusal: "no_article" });
    this.#draw();
  }

  // Resolves once the server has replied to all the actions so far, or is slow to.
  replied() {
    return new Promise((resolve) => {
      this.#waiters.push({ number: this.#number, resolve });
      this.#release();
      if (this.#waiters.length) this.#send();
    });
  }

  // For a page that is closing, and cannot wait for its turn or for a reply.
  sendNow() {
    if (this.#queue.length) this.#post(this.#queue.slice(0, MAX_BATCH)).catch(() => {});
  }

  #numbered(action) {
    return { sender: this.#sender, number: ++this.#number, action };
  }

  // The later text includes the refused one, and must replace what that would have replaced.
  #supersede(refused, later) {
    this.#items.put({ ...later, action: { ...later.action, seen: refused.action.seen } });
    this.#items.delete(refused);
  }

  // Under new numbers, as the server would take the old ones for stored.
  #retry(items) {
    for (const { action } of items) this.#items.put(this.#numbered(action));
    this.#discard(items);
    this.#send();
  }

  #discard(items) {
    for (const item of items) this.#items.delete(item);
    this.#draw();
  }

  #sendLater(delay) {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#send();
    }, delay);
  }

  async #send() {
    if (this.#isSending) return this.#draw();
    const batch = this.#queue.slice(0, MAX_BATCH);
    if (!batch.length) return this.#trouble ? this.#settle([], []) : this.#draw();
    this.#isSending = true;
    const slow = setTimeout(() => this.#report(this.#trouble || "stalled"), STALLED_AFTER_MS);
    const posted = this.#post(batch);
    this.#draw();
    const { outcomes, isLoggedOut } = await posted.catch(() => ({}));
    clearTimeout(slow);
    this.#isSending = false;
    if (outcomes) {
      this.#settle(batch, outcomes);
      this.#send();
    } else {
      this.#report(isLoggedOut ? "logged_out" : "stalled");
      this.#sendLater(isLoggedOut ? RETRY_LOGGED_OUT_MS : RETRY_MS);
    }
  }

  async #post(batch) {
    const body = JSON.stringify(batch);
    const response = await fetch("/actions", {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Nanameyomi-Visitor": this.visitor || "none" },
      body,
      redirect: "manual",
      keepalive: body.length < MAX_KEEPALIVE_LENGTH,
      signal: AbortSignal.timeout(GIVE_UP_MS),
    });
    if (response.ok) return { outcomes: await response.json() };
    return { isLoggedOut: response.type === "opaqueredirect" || [401, 403].includes(response.status) };
  }

  // The server answers a batch up to its first refusal.
  #settle(batch, outcomes) {
    for (const [place, { refusal }] of outcomes.entries()) {
      const item = batch[place];
      if (refusal) {
        this.#refuse(item, refusal);
      } else {
        this.#items.delete(item);
        this.stored.push(item.action);
      }
    }
    const notice = outcomes.findLast(({ notice }) => notice)?.notice;
    const wasPreviewed = ({ refusal }, place) => !refusal && batch[place].isPreviewed && batch[place].sender === this.#sender;
    if (this.#trouble || !outcomes.every(wasPreviewed)) this.dispatchEvent(new CustomEvent("settled", { detail: notice }));
    this.#report("");
  }

  #refuse(item, refusal) {
    const later = this.#queue.find(
      ({ sender, number, action }) => sender === item.sender && number > item.number && continues(action, item.action),
    );
    if (later) this.#supersede(item, later);
    else this.#items.put({ ...item, refusal });
  }

  #report(trouble) {
    this.#trouble = trouble;
    this.#release();
    this.#draw();
  }

  #release() {
    const first = this.#queue.find(({ sender }) => sender === this.#sender)?.number ?? Infinity;
    const isDue = ({ number }) => this.#trouble || number < first;
    for (const { resolve } of this.#waiters.filter(isDue)) resolve();
    this.#waiters = this.#waiters.filter((waiter) => !isDue(waiter));
  }

  #draw() {
    const items = this.#items.all();
    const isPending = items.some(({ refusal }) => !refusal);
    const trouble = isPending && this.#trouble && (this.#items.isOnlyInMemory ? "not_kept" : this.#trouble);
    this.#notice.show(trouble || (isPending || this.#isTyping ? "saving" : ""), items.filter(({ refusal }) => refusal));
  }
}

export const outbox = new Outbox();
