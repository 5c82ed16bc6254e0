// Builds the workbench's elements from the view that Python sent.

import { button, element, span } from "../common/dom.js";
import { keptAt, lengthSlider } from "../common/summary.js";

/** @import { AccuracyTable, CueFamilyView, CueRow, OtherCuesRow, PointView, SegmentedTextView, ToolButton, Wording } from "../generated/protocol.js" */

// A paragraph that is out of sight is not laid out, so the scroll bar goes by this estimate.
const PARAGRAPH_BASE_PX = 60;
const PX_PER_CHARACTER = 0.65;
// An amount that is nearer to zero than this is written "+0.00", and never "−0.00".
const ROUNDS_TO_ZERO = 0.005;
// The bars are scaled to the largest amount, but to no less than this, which avoids dividing by 0.
const MIN_BAR_SCALE = 0.01;

/** @param {number} amount */
const signed = (amount) => (amount < -ROUNDS_TO_ZERO ? "−" : "+") + Math.abs(amount).toFixed(2);

/** @param {Omit<ToolButton, "action"> & { action: ToolButton["action"] | "toggle" }} tool */
const actionButton = ({ action, label, is_on }) =>
  button({ "data-action": action, "data-text": label, "aria-pressed": is_on }, label);

/** @param {[className: string, label: string][]} items */
export const legendParts = (items) => items.map(([className, label]) => span(className, label));

/**
 * Puts the switches before the status, and the other buttons after it.
 * @param {ToolButton[]} tools
 */
export const toolParts = (tools) => [
  ...tools.filter(({ is_on }) => is_on !== undefined).map(actionButton),
  element("span", { class: "status", role: "status" }),
  ...tools.filter(({ is_on }) => is_on === undefined).map(actionButton),
];

/**
 * Builds the slider, and the buttons that take the text out of the page.
 * @param {Wording} words
 * @param {boolean} isReadOnly
 */
export const outputParts = (words, isReadOnly) => [
  lengthSlider(words),
  button({ "data-action": "copy", "data-text": words.copy, "aria-live": "polite" }, words.copy),
  button({ "data-action": "save" }, words.save),
  !isReadOnly && button({ "data-action": "corpus" }, words.corpus),
];

/**
 * Builds the paragraphs, with a button in the gap between each two sentences.
 * @param {Pick<SegmentedTextView, "sentences" | "steps" | "attributions" | "paragraphs" | "gaps" | "boundaries">} text
 * @param {Wording} words
 */
export function textParts({ sentences, steps, attributions, paragraphs, gaps, boundaries }, words) {
  /** @param {number} point */
  const gap = (point) =>
    button(
      {
        class: `gap ${gaps[point]}`,
        tabindex: -1,
        title: boundaries[point] ? words.remove : gaps[point] ? words.accept : words.add,
        "data-point": point,
        "aria-pressed": boundaries[point],
      },
      words[`gap_${gaps[point]}`],
    );
  return paragraphs.map(({ first, stop, heading, keywords, key_sentence, speakers, time }) => {
    const body = element("p", {});
    for (let number = first; number < stop; number++) {
      const [sentence, startsLine] = sentences[number];
      if (number > first) body.append(gap(number - 1), ...(startsLine ? [element("br", {})] : []));
      const className = number === key_sentence ? "key" : undefined;
      body.append(
        element(
          "span",
          {
            class: className,
            "data-sentence": number,
            ...keptAt(steps[number], attributions[number]),
          },
          sentence,
        ),
      );
    }
    const title = button({ class: "heading", tabindex: -1 }, heading);
    const others = span("keywords", keywords.join(" · "));
    const turns = [time, speakers.join(", ")].filter(Boolean).join(" ");
    const spoken = turns !== "" && span("turns", turns);
    const header = element("header", {}, title, spoken, others, first > 0 && gap(first - 1));
    const height = PARAGRAPH_BASE_PX + Math.round(PX_PER_CHARACTER * body.textContent.length);
    const style = `contain-intrinsic-height: auto ${height}px`;
    return element("div", { class: "paragraph", style }, header, body);
  });
}

/** @param {AccuracyTable} table */
export function accuracyParts({ caption, columns, rows }) {
  /**
   * @param {"th" | "td"} tag
   * @param {string[]} row
   */
  const tableRow = (tag, [name, ...cells]) =>
    element("tr", {}, element("th", {}, name), ...cells.map((cell) => element(tag, {}, cell)));
  const body = rows.map((row) => tableRow("td", row));
  return [
    rows.length > 0 && element("table", {}, tableRow("th", columns), ...body),
    element("small", {}, caption),
  ];
}

/**
 * Draws an amount as a bar that goes left or right from the middle.
 * @param {number} amount
 * @param {number} scale The amount that reaches the edge.
 */
function amountBar(amount, scale) {
  const style = `width: ${(50 * Math.abs(amount)) / scale}%`;
  const bar = element("i", { class: amount < 0 ? "down" : "up", style });
  return element("span", { class: "bar" }, bar);
}

/**
 * This is a text field, because a number field drops the full-width digits of an input method.
 * @param {CueRow} row
 */
const weightInput = ({ cue, label, weight }) =>
  element("input", {
    type: "text",
    inputmode: "decimal",
    autocomplete: "off",
    value: weight,
    "data-cue": cue,
    "aria-label": label,
  });

/** @param {CueRow | OtherCuesRow} row */
function cueRow(row) {
  const isCue = "cue" in row;
  const chips = row.words.map((word) => span("chip", word));
  const evidence = chips.length > 0 && element("span", { class: "chips" }, ...chips);
  return element(
    "div",
    { class: isCue && row.value === "0" ? "cue idle" : "cue" },
    element("span", { class: "name" }, row.label, evidence),
    element("span", { class: "value" }, isCue && `${row.value} ×`),
    isCue ? weightInput(row) : element("span", {}),
    span("amount", signed(row.amount)),
  );
}

/**
 * @param {CueFamilyView} family
 * @param {number} scale
 */
const familyGroup = ({ name, label, amount, is_base, is_open, cues }, scale) =>
  element(
    "details",
    { open: is_open ? "" : undefined },
    element(
      "summary",
      { "data-family": name },
      span("name", label),
      is_base ? element("span", {}) : amountBar(amount, scale),
      span("amount", signed(amount)),
    ),
    ...cues.map(cueRow),
  );

/**
 * Builds the pane that explains the selected point's score.
 * @param {PointView | null} point
 * @param {Wording} words
 */
export function pointParts(point, words) {
  if (!point) return [element("p", { class: "empty" }, words.no_points)];
  const { heading, before, after, score, standing, change, families } = point;
  const sizes = families.map(({ amount, is_base }) => (is_base ? 0 : Math.abs(amount)));
  const scale = Math.max(...sizes, MIN_BAR_SCALE);
  return [
    element("h2", {}, heading, actionButton({ action: "toggle", label: words[change] })),
    element("p", { class: "context" }, before, element("b", {}, " ／ "), after),
    element(
      "p",
      { class: "total" },
      element("b", {}, words.score),
      span("standing", standing),
      span("amount", signed(score)),
    ),
    ...families.map((family) => familyGroup(family, scale)),
    element("small", {}, words.formula),
  ];
}
