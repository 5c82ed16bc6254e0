// Builds what stands under a branch's trend: its rising keywords, and its make-up by a column.

import { element, span } from "../common/dom.js";
import { chip, choiceList, link } from "./elements.js";

/** @import { MakeUpView, PlaceQuery, RisingView, TrendView, Wording } from "../generated/protocol.js" */

/**
 * @param {TrendView} trend
 * @param {PlaceQuery} place The place that a click on a keyword or a bar narrows.
 * @param {Wording} words
 */
export const trendParts = ({ rising, make_up }, place, words) => [
  risingKeywords(rising, place),
  make_up && makeUp(make_up, place, words),
];

/**
 * @param {RisingView} rising
 * @param {PlaceQuery} place
 */
function risingKeywords(rising, place) {
  const links = rising.words.map((keyword) => {
    const query = `${place.q ?? ""} "${keyword.term}"`.trim();
    return link({ ...place, since: rising.since ?? undefined, q: query }, {}, chip(keyword));
  });
  const heading = element("h3", {}, rising.heading);
  return element("div", {}, heading, element("div", { class: "chips rising" }, ...links));
}

/**
 * @param {MakeUpView} makeUp
 * @param {PlaceQuery} place
 * @param {Wording} words
 */
function makeUp({ column, columns, bars }, place, words) {
  const columnList = choiceList("column", words.make_up, columns, column);
  const links = bars.map(({ value, count, share, filter }) =>
    link(
      { ...place, ...filter },
      { class: "share", title: value, style: `--share: ${share}` },
      span("name", value),
      span("count", count),
    ),
  );
  return element("div", {}, element("h3", {}, words.make_up, columnList), ...links);
}
