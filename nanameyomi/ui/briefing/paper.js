// Builds the briefing as the page shows it: text that can be reworded, and each item's buttons.

import { button, element } from "../common/dom.js";

/** @import { DraftItem, DraftLine, DraftText, DraftUnread, DraftView, Wording } from "../generated/protocol.js" */

/**
 * @param {Pick<DraftView, "title" | "covers" | "items" | "unread">} briefing
 * @param {Wording} words
 */
export const paperParts = ({ title, covers, items, unread }, words) => [
  element("h1", {}, editable(title, words.title)),
  element("small", { class: "covers" }, covers),
  ...items.map((item) => itemElement(item, words)),
  !items.length && element("p", { class: "empty" }, words.empty),
  unread && unreadTable(unread),
];

/**
 * @param {DraftView["dropped"]} dropped
 * @param {Wording} words
 */
export const droppedParts = (dropped, words) => [
  dropped.length && element("small", {}, words.dropped),
  ...dropped.map(([row, headline]) =>
    element("p", {}, takeBack({ part: "dropped", rows: [row] }, words.put_back), headline),
  ),
];

/**
 * Reads from a field or a button which part of the draft it stands for.
 * @param {HTMLElement} control
 */
export const partOf = ({ dataset }) => ({
  part: dataset.part ?? "",
  rows: (dataset.rows ?? "").split(",").filter(Boolean).map(Number),
});

/** @param {Pick<DraftText, "part" | "rows">} text */
const partAttributes = ({ part, rows }) => ({ "data-part": part, "data-rows": rows.join() });

/**
 * @param {DraftText} text
 * @param {string} label
 */
function editable(text, label) {
  const role = { contenteditable: "plaintext-only", role: "textbox", "aria-label": label };
  const style = { class: text.is_edited ? "is-edited" : undefined, spellcheck: false };
  return element("span", { ...partAttributes(text), ...role, ...style }, text.text);
}

/**
 * @param {Pick<DraftText, "part" | "rows">} text
 * @param {string} label
 */
const takeBack = (text, label) =>
  button({ "data-do": "take-back", ...partAttributes(text) }, label);

/**
 * @param {DraftItem} item
 * @param {Wording} words
 */
function itemElement(item, words) {
  const { heading, headline, note } = item;
  const facts = element("small", {}, " ", item.facts, " ");
  const restore = headline.is_edited && takeBack(headline, words.restore);
  const text = element(
    "div",
    {},
    element("h3", {}, item.is_starred && "★ ", editable(headline, words.headline), facts, restore),
    element("ul", {}, ...item.lines.map((line) => lineElement(line, words))),
    note.length && element("p", { class: "note" }, element("b", {}, note[0]), " ", note[1]),
    ...item.outdated.map((old) => {
      const reason = element("small", {}, words.outdated, "\n");
      return element(
        "p",
        { class: "outdated" },
        reason,
        old.text,
        " ",
        takeBack(old, words.discard),
      );
    }),
  );
  const above = element("h2", {}, editable(heading, words.heading));
  above.hidden = !heading.text.trim();
  return element("article", { "data-row": item.row }, above, text, tools(item, words));
}

/**
 * @param {DraftLine} line
 * @param {Wording} words
 */
function lineElement(line, words) {
  const source = element(
    "small",
    {},
    " ",
    element("a", { href: line.link }, `[${line.citation}]`),
    " ",
  );
  const restore = line.is_edited && takeBack(line, words.restore);
  return element("li", {}, editable(line, words.line), source, restore);
}

/**
 * @param {DraftItem} item
 * @param {Wording} words
 */
function tools({ link }, words) {
  /** @param {string} label */
  const named = (label) => ({ title: label, "aria-label": label });
  return element(
    "div",
    { class: "tools" },
    element("a", { href: link, ...named(words.open) }, "↗\uFE0E"),
    button({ "data-do": "heading", ...named(words.add_heading) }, "＋"),
    button({ "data-do": "up", ...named(words.up) }, "↑"),
    button({ "data-do": "down", ...named(words.down) }, "↓"),
    button({ "data-do": "drop", ...named(words.drop) }, "×"),
  );
}

/** @param {DraftUnread} unread */
function unreadTable({ heading, summary, columns, rows }) {
  const header = element("tr", {}, ...columns.map((name) => element("th", {}, name)));
  const lines = rows.map(([href, [keyword, ...cells]]) => {
    const contents = [element("a", { href }, keyword), ...cells];
    return element("tr", {}, ...contents.map((content) => element("td", {}, content)));
  });
  const table = rows.length && element("table", {}, header, ...lines);
  return element("div", {}, element("h2", {}, heading), element("p", {}, summary), table);
}
