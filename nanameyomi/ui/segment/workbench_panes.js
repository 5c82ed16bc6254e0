// Builds the workbench's elements from data.

import { element, span } from "../common/dom.js";

const MAX_WEIGHT = 1000;
const signed = (number) => (number < -0.005 ? "−" : "+") + Math.abs(number).toFixed(2);
const button = (action, label, isPressed) =>
  element("button", { type: "button", "data-action": action, "data-text": label, "aria-pressed": isPressed }, label);

export const legend = (items) => items.map(([kind, label]) => span(kind, label));

export const tools = (buttons) => [
  ...buttons.filter(({ is_on }) => is_on !== undefined).map(({ action, label, is_on }) => button(action, label, is_on)),
  element("span", { class: "status", role: "status" }),
  ...buttons.filter(({ is_on }) => is_on === undefined).map(({ action, label }) => button(action, label)),
];

// `gaps` has for each point "", "cut", "missed", "wrong" or "right".
export function text(sentences, paragraphs, gaps, boundaries, words) {
  const gap = (point) =>
    element(
      "button",
      {
        type: "button",
        class: `gap ${gaps[point]}`,
        tabindex: -1,
        title: boundaries[point] ? words.remove : gaps[point] ? words.accept : words.add,
        "data-point": point,
        "aria-pressed": boundaries[point],
      },
      words[`gap_${gaps[point]}`],
    );
  return paragraphs.map(({ first, stop, keywords, key_sentence }) => {
    const body = element("p", {});
    for (let number = first; number < stop; number++) {
      const [sentence, startsLine] = sentences[number];
      if (number > first) body.append(gap(number - 1), ...(startsLine ? [element("br", {})] : []));
      const kind = number === key_sentence ? "key" : undefined;
      body.append(element("span", { class: kind, "data-sentence": number }, sentence));
    }
    const heading = element("header", {}, span("keywords", keywords.join(" · ")), first && gap(first - 1));
    const style = `contain-intrinsic-height: auto ${60 + Math.round(0.65 * body.textContent.length)}px`;
    return element("div", { class: "paragraph", style }, heading, body);
  });
}

export function figures({ caption, columns, rows }) {
  const line = (tag, [name, ...cells]) =>
    element("tr", {}, element("th", {}, name), ...cells.map((cell) => element(tag, {}, cell)));
  return [
    rows.length && element("table", {}, line("th", columns), ...rows.map((row) => line("td", row))),
    element("small", {}, caption),
  ];
}

function bar(amount, scale) {
  const width = `width: ${(50 * Math.abs(amount)) / scale}%`;
  return element("span", { class: "bar" }, element("i", { class: amount < 0 ? "down" : "up", style: width }));
}

function cueRow({ cue, label, words, value, weight, amount }) {
  const input =
    cue &&
    element("input", {
      type: "number",
      step: "any",
      min: -MAX_WEIGHT,
      max: MAX_WEIGHT,
      value: weight,
      "data-cue": cue,
      "aria-label": label,
    });
  const chips = words.length && element("span", { class: "chips" }, ...words.map((word) => span("chip", word)));
  return element(
    "div",
    { class: value === "0" ? "cue idle" : "cue" },
    element("span", { class: "name" }, label, chips),
    element("span", { class: "value" }, cue && `${value} ×`),
    input || element("span", {}),
    span("amount", signed(amount)),
  );
}

export function point(shown, words) {
  if (!shown) return [element("p", { class: "empty" }, words.no_points)];
  const { heading, before, after, score, standing, change, families } = shown;
  const scale = Math.max(...families.map(({ amount, is_base }) => (is_base ? 0 : Math.abs(amount))), 0.01);
  const family = ({ name, label, amount, is_base, is_open, cues }) =>
    element(
      "details",
      { open: is_open ? "" : undefined },
      element(
        "summary",
        { "data-family": name },
        span("name", label),
        is_base ? element("span", {}) : bar(amount, scale),
        span("amount", signed(amount)),
      ),
      ...cues.map(cueRow),
    );
  return [
    element("h2", {}, heading, button("toggle", words[change])),
    element("p", { class: "context" }, before, element("b", {}, " ／ "), after),
    element("p", { class: "total" }, element("b", {}, words.score), span("standing", standing), span("amount", signed(score))),
    ...families.map(family),
    element("small", {}, words.formula),
  ];
}
