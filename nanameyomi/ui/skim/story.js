// Builds what stands above the open article: its story's timeline, and the buttons that change it.

import { button, element, span } from "../common/dom.js";
import { link } from "./elements.js";

/** @import { PlaceQuery, StoryChoices, StoryView, TimelineGap, TimelineRow, Wording } from "../generated/protocol.js" */

/** @typedef {{ corpus: string, article: number, title: string }} HeldStory One set aside to be joined. */

/**
 * @param {StoryView["timeline"]} reports
 * @param {PlaceQuery} base The corpus and the scope.
 * @param {Wording} words
 */
export const timelineRows = (reports, base, words) =>
  reports.map((report) => {
    const { article, node } = report;
    // A report that the search or a filter leaves out opens without them.
    const place = node === null ? { corpus: base.corpus, node: 0 } : { ...base, node };
    const kinds =
      "gap" in report ? ["gap"] : [report.is_read && "is-read", node === null && "outside"];
    return link(
      { ...place, article },
      {
        id: `report-${article}`,
        "data-report": article,
        class: kinds.filter(Boolean).join(" "),
        title: node === null ? words.outside : undefined,
      },
      ...reportParts(report, words),
    );
  });

/**
 * @param {TimelineRow | TimelineGap} report
 * @param {Wording} words
 */
const reportParts = (report, words) =>
  "gap" in report
    ? [report.gap]
    : [
        element("time", {}, report.date),
        element(
          "span",
          { class: "title" },
          span("new", report.is_new && words.new),
          span("star", report.is_starred && "★ "),
          report.title,
        ),
        span("sentence", report.sentence),
      ];

/**
 * Fills the menu that changes a story. Each button's value is the row or the edit that it names.
 * @param {StoryChoices | null} choices
 * @param {boolean} hasOthers Whether the story has other reports.
 * @param {HeldStory | null} held
 * @param {Wording} words
 */
export function storyMenu(choices, hasOthers, held, words) {
  const joins = [...(held ? [[held.article, held.title]] : []), ...(choices?.joins ?? [])];
  return [
    hasOthers && button({ "data-story": "take_out" }, words.take_out),
    button({ "data-story": "hold" }, words.hold),
    joins.length && element("small", {}, words.join),
    ...joins.map(([row, title]) => button({ "data-story": "join", value: row }, String(title))),
    ...(choices?.edits ?? []).map(([value, label]) =>
      button({ "data-story": "undo_story_edit", value }, label),
    ),
  ];
}
