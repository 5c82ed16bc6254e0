// Sends everything that the pages store, as actions, to ui/server/saving.py.
// An action stays in the browser, across reloads and for all its tabs, until the server has stored
// it. The server recognises an action by its sender and number, so resending is always safe.

import { ACTIONS_PATH, VISITOR_HEADER } from "../generated/constants.js";
import { LocalItems } from "./local_items.js";
import { OutboxNotice } from "./outbox_notice.js";

/** @import { Action, ActionOutcome, DraftTextAction, SentAction, Translations, TypingAction, Wording } from "../generated/protocol.js" */

/** @typedef {SentAction & { isPreviewed?: boolean, refusal?: Translations }} ActionItem */
/**
 * Text that was typed for an article that never arrived. It is only kept for the reader to copy.
 * @typedef {{ sender: string, number: number, action: { value: string }, refusal: "no_article" }} StrayItem
 */
/** @typedef {ActionItem | StrayItem} OutboxItem */
/** @typedef {"" | "stalled" | "logged_out"} Trouble */
/** @typedef {{ outcomes?: ActionOutcome[], isLoggedOut?: boolean }} Reply */

// After this long without a reply, the reader is told and the view no longer waits.
const STALLED_AFTER_MS = 2000;
// After this long the request is dropped and sent again.
const GIVE_UP_MS = 20000;
// A previewed action waits this long, so that the server can draw the view first.
const PREVIEW_MS = 200;
const RETRY_MS = 1000;
// Logging in again takes the reader a while, so there is no hurry.
const RETRY_LOGGED_OUT_MS = 10000;
// A correction carries its whole text, and a batch must stay under the server's limit on size.
const MAX_BATCH = 20;
// A request can outlive its page only up to 64 KB, and a Japanese character takes three bytes.
const MAX_KEEPALIVE_CHARACTERS = 20000;
// Numbers are padded to this length, so that the items' names sort in the order of their making.
const NUMBER_DIGITS = 9;
const LOGGED_OUT_STATUSES = [401, 403];

/**
 * @param {OutboxItem} item
 * @returns {item is ActionItem}
 */
const hasAction = (item) => "kind" in item.action;

/**
 * @param {Action} action
 * @returns {action is TypingAction | DraftTextAction}
 */
const isTyped = (action) => ["tags", "note", "draft_text"].includes(action.kind);

/** @param {TypingAction | DraftTextAction} action */
const fieldOf = (action) =>
  String([
    action.kind,
    action.corpus,
    action.rows,
    "part" in action && [action.draft, action.part],
  ]);

/**
 * Tells whether the later action goes on from the text that the earlier one would have stored.
 * @param {Action} later
 * @param {Action} earlier
 */
const continues = (later, earlier) =>
  isTyped(later) &&
  isTyped(earlier) &&
  later.seen === earlier.value &&
  fieldOf(later) === fieldOf(earlier);

/** Fires "settled", with any notice as its detail, when a reply makes the view out of date. */
class Outbox extends EventTarget {
  /** The session whose private marks a read-only server changes. */
  visitor = "";
  /** @type {Action[]} Stored actions stay here until a channel has had a view that shows them. */
  stored = [];

  /** @type {LocalItems<OutboxItem>} */
  #items = new LocalItems(
    "nanameyomi-outbox:",
    ({ sender, number }) => `${sender}:${String(number).padStart(NUMBER_DIGITS, "0")}`,
  );
  #sender = `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  #lastNumber = 0;
  #notice = new OutboxNotice(
    (items) => this.#retry(items),
    (items) => this.#discard(items),
  );
  #isSending = false;
  #isTyping = false;
  /** @type {Trouble} */
  #trouble = "";
  /** @type {number | undefined} */
  #sendTimer;
  /** @type {{ number: number, resolve: () => void }[]} Each waits for the actions up to a number. */
  #waiters = [];

  constructor() {
    super();
    // Another tab sends the actions that it makes, unless it is closed first.
    addEventListener("storage", () => {
      this.#sendLater(STALLED_AFTER_MS);
      this.#draw();
    });
    addEventListener("online", () => this.#send());
    addEventListener("beforeunload", (event) => {
      if (this.#items.isOnlyInMemory) event.preventDefault();
    });
  }

  /** The actions that are neither stored nor refused, oldest first. */
  get pending() {
    return this.#queue.map(({ action }) => action);
  }

  /** Whether a new view would miss the effect of an action, unless it waited. */
  get holdsUpView() {
    return this.#queue.some(({ isPreviewed }) => !isPreviewed);
  }

  /** @param {boolean} isTyping Whether a field has text that has not become an action yet. */
  set isTyping(isTyping) {
    this.#isTyping = isTyping;
    this.#draw();
  }

  get #actionItems() {
    return this.#items.all().filter(hasAction);
  }

  get #queue() {
    return this.#actionItems.filter(({ refusal }) => !refusal);
  }

  /**
   * Sends whatever an earlier page has left. Every page calls this: see component.py.
   * @param {Wording} words
   */
  start(words) {
    this.#notice.words = words;
    this.#send();
  }

  /**
   * Keeps an action and sends it. Python shows the effect of one that `isPreviewed` before it is
   * stored, so the view need not wait for it.
   * @param {Action} action
   */
  add(action, { isPreviewed = false } = {}) {
    const refused = this.#actionItems.find(
      (item) => item.refusal && continues(action, item.action),
    );
    const item = { ...this.#nextId(), action, isPreviewed };
    if (refused) this.#supersede(refused, item);
    else this.#items.put(item);
    if (isPreviewed) this.#sendLater(PREVIEW_MS);
    else this.#send();
    this.#draw();
  }

  /**
   * Keeps text that belongs to no article, for the reader to copy.
   * @param {string} text
   */
  keepStray(text) {
    this.#items.put({ ...this.#nextId(), action: { value: text }, refusal: "no_article" });
    this.#draw();
  }

  /**
   * Resolves once the server has replied to all the actions so far, or has proved slow to.
   * @returns {Promise<void>}
   */
  replied() {
    return new Promise((resolve) => {
      this.#waiters.push({ number: this.#lastNumber, resolve });
      this.#releaseWaiters();
      if (this.#waiters.length) this.#send();
    });
  }

  /** Sends for a page that is closing, and cannot wait for its turn or for a reply. */
  sendNow() {
    if (this.#queue.length) this.#post(this.#queue.slice(0, MAX_BATCH));
  }

  #nextId() {
    this.#lastNumber += 1;
    return { sender: this.#sender, number: this.#lastNumber };
  }

  /**
   * Drops a refused text for a later one, which includes it and must replace what it would have.
   * @param {ActionItem} refused
   * @param {ActionItem} later
   */
  #supersede(refused, later) {
    if (!isTyped(refused.action) || !isTyped(later.action)) return;
    this.#items.put({ ...later, action: { ...later.action, seen: refused.action.seen } });
    this.#items.delete(refused);
  }

  /**
   * Sends refused actions under new numbers, because the server would take the old for stored.
   * @param {OutboxItem[]} items
   */
  #retry(items) {
    for (const { action } of items.filter(hasAction))
      this.#items.put({ ...this.#nextId(), action });
    this.#discard(items);
    this.#send();
  }

  /** @param {OutboxItem[]} items */
  #discard(items) {
    for (const item of items) this.#items.delete(item);
    this.#draw();
  }

  /** @param {number} delayMs */
  #sendLater(delayMs) {
    this.#sendTimer ??= setTimeout(() => {
      this.#sendTimer = undefined;
      this.#send();
    }, delayMs);
  }

  /** @returns {Promise<void>} */
  async #send() {
    if (this.#isSending) return this.#draw();
    const batch = this.#queue.slice(0, MAX_BATCH);
    if (!batch.length) return this.#trouble ? this.#settle([], []) : this.#draw();
    this.#isSending = true;
    const slowTimer = setTimeout(() => this.#report(this.#trouble || "stalled"), STALLED_AFTER_MS);
    const reply = this.#post(batch);
    this.#draw();
    const { outcomes, isLoggedOut } = await reply;
    clearTimeout(slowTimer);
    this.#isSending = false;
    if (outcomes) {
      this.#settle(batch, outcomes);
      this.#send();
    } else {
      this.#report(isLoggedOut ? "logged_out" : "stalled");
      this.#sendLater(isLoggedOut ? RETRY_LOGGED_OUT_MS : RETRY_MS);
    }
  }

  /**
   * Posts a batch. The reply has no outcomes if the server could not be reached or turned it away.
   * @param {SentAction[]} batch
   * @returns {Promise<Reply>}
   */
  async #post(batch) {
    const body = JSON.stringify(batch);
    try {
      const response = await fetch(ACTIONS_PATH, {
        method: "POST",
        headers: { "Content-Type": "application/json", [VISITOR_HEADER]: this.visitor || "none" },
        body,
        redirect: "manual",
        keepalive: body.length < MAX_KEEPALIVE_CHARACTERS,
        signal: AbortSignal.timeout(GIVE_UP_MS),
      });
      if (response.ok) return { outcomes: await response.json() };
      const isRedirected = response.type === "opaqueredirect";
      return { isLoggedOut: isRedirected || LOGGED_OUT_STATUSES.includes(response.status) };
    } catch {
      return {};
    }
  }

  /**
   * Acts on the outcomes, which the server gives for a batch up to its first refusal.
   * @param {ActionItem[]} batch
   * @param {ActionOutcome[]} outcomes
   */
  #settle(batch, outcomes) {
    for (const [index, { refusal }] of outcomes.entries()) {
      const item = batch[index];
      if (refusal) {
        this.#refuse(item, refusal);
      } else {
        this.#items.delete(item);
        this.stored.push(item.action);
      }
    }
    const wereAllPreviewed = outcomes.every(
      ({ refusal }, index) =>
        !refusal && batch[index].isPreviewed && batch[index].sender === this.#sender,
    );
    if (this.#trouble || !wereAllPreviewed) {
      const detail = outcomes.findLast(({ notice }) => notice)?.notice;
      this.dispatchEvent(new CustomEvent("settled", { detail }));
    }
    this.#report("");
  }

  /**
   * @param {ActionItem} item
   * @param {Translations} refusal
   */
  #refuse(item, refusal) {
    const later = this.#queue.find(
      ({ sender, number, action }) =>
        sender === item.sender && number > item.number && continues(action, item.action),
    );
    if (later) this.#supersede(item, later);
    else this.#items.put({ ...item, refusal });
  }

  /** @param {Trouble} trouble */
  #report(trouble) {
    this.#trouble = trouble;
    this.#releaseWaiters();
    this.#draw();
  }

  #releaseWaiters() {
    const oldest = this.#queue.find(({ sender }) => sender === this.#sender)?.number ?? Infinity;
    const due = this.#waiters.filter(({ number }) => this.#trouble || number < oldest);
    for (const { resolve } of due) resolve();
    this.#waiters = this.#waiters.filter((waiter) => !due.includes(waiter));
  }

  #draw() {
    const items = this.#items.all();
    const refused = items.filter(({ refusal }) => refusal);
    const isPending = refused.length < items.length;
    if (isPending && this.#trouble) {
      this.#notice.show(this.#items.isOnlyInMemory ? "not_kept" : this.#trouble, refused);
    } else {
      this.#notice.show(isPending || this.#isTyping ? "saving" : "", refused);
    }
  }
}

export const outbox = new Outbox();
