// Shows a page that Python made from an escaping template, and hands back its links to Skim.

import { Panes, isPlainClick, mounted } from "./dom.js";

class Report {
  #root;
  #panes;
  #send;

  constructor(root) {
    this.#root = root;
    this.#panes = new Panes(root);
    root.addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='/?']");
      if (!link || !isPlainClick(event)) return;
      event.preventDefault();
      this.#send("request", { query: link.search });
    });
  }

  update({ html }, send) {
    this.#send = send;
    this.#panes.ifChanged("html", html, () => (this.#root.innerHTML = html));
  }
}

export const show = mounted(".report", Report);
