// Shows a page that Python made from an escaping template, and hands back its links to Skim.

import { closest, isPlainClick, mounted, Panes } from "./dom.js";

/** @import { ReportRequest, ReportView } from "../generated/protocol.js" */

class ReportPage {
  #root;
  #panes;
  /** @type {SendRequest | undefined} */
  #send;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#panes = new Panes(root);
    root.addEventListener("click", (event) => {
      const link = closest(event.target, "a[href^='/?']");
      if (!(link instanceof HTMLAnchorElement) || !isPlainClick(event)) return;
      event.preventDefault();
      /** @type {ReportRequest} */
      const request = { query: link.search };
      this.#send?.("request", request);
    });
  }

  /**
   * @param {ReportView} view
   * @param {SendRequest} send
   */
  update({ html }, send) {
    this.#send = send;
    this.#panes.ifChanged("html", html, () => {
      this.#root.innerHTML = html;
    });
  }
}

export const show = mounted(".report", ReportPage);
