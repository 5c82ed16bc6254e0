// Makes keys act in the order in which they were pressed, even when typing runs ahead of the server.

/** @import { MarksBar } from "./marks.js" */

export class KeyQueue {
  #marks;
  #isIdle;
  /** @type {{ act: () => void, needsAnswer: () => boolean }[]} */
  #held = [];
  /** @type {Element | null} Where held keys act, while a field has taken the focus ahead of them. */
  paneBehindField = null;

  /**
   * @param {MarksBar} marks
   * @param {() => boolean} isIdle Tells whether every request has been answered.
   */
  constructor(marks, isIdle) {
    this.#marks = marks;
    this.#isIdle = isIdle;
  }

  /** The element that has the focus, as far as the next key in the queue is concerned. */
  get focused() {
    return this.#marks.isAheadOfArticle ? this.paneBehindField : document.activeElement;
  }

  /**
   * Moves the focus for the keys in the queue, without taking it from a field that is typed in.
   * @param {HTMLElement} pane
   */
  focus(pane) {
    if (this.#marks.isAheadOfArticle) this.paneBehindField = pane;
    else pane.focus();
  }

  /**
   * Queues what a key does. While it `needsAnswer` from the server, it and all later keys wait.
   * @param {() => void} act
   * @param {() => boolean} needsAnswer
   */
  press(act, needsAnswer) {
    this.#held.push({ act, needsAnswer });
    this.release();
  }

  /** Lets the keys act that no longer have to wait. */
  release() {
    while (this.#held.length && (this.#isIdle() || !this.#held[0].needsAnswer())) {
      this.#held.shift()?.act();
    }
  }

  clear() {
    this.#held = [];
  }
}
