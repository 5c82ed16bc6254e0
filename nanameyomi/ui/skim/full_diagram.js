// Builds what stands beside the full-screen diagram of a `variance` tree: the paper's Table 2.

import { element } from "../common/dom.js";

/** @import { FullDiagramView, Wording } from "../generated/protocol.js" */

/**
 * @param {FullDiagramView["effort"]} effort
 * @param {Wording} words
 */
export function effortParts(effort, words) {
  if (!effort.length) return [];
  const rows = effort.map(([label, figure]) =>
    element("tr", {}, element("th", { scope: "row" }, label), element("td", {}, figure)),
  );
  return [
    element("table", {}, element("caption", {}, words.effort), element("tbody", {}, ...rows)),
    element("p", {}, words.gain_help),
  ];
}
