// Builds the rows of the tree, and the box with the open branch's rule.

import { element, span } from "../common/dom.js";
import { chips, emptyPane, link } from "./elements.js";

/** @import { BranchRow, PlaceQuery, RuleView, TreeRow } from "../generated/protocol.js" */

// The closed box has one line, which holds no more keywords than this.
const N_PREVIEW_KEYWORDS = 14;
// Rows that are deeper than this list is long have its last class.
const CLASS_BY_DEPTH = ["root", "main", "sub"];

/**
 * @param {TreeRow[]} rows
 * @param {PlaceQuery} base The corpus and the scope, which every link keeps.
 * @param {string} nothingFound
 */
export function treeRows(rows, base, nothingFound) {
  if (!rows.length) return emptyPane(nothingFound);
  return rows.map((row) => {
    const branch = "gap" in row ? undefined : row;
    return link(
      { ...base, node: row.node },
      {
        id: `node-${row.node}`,
        "data-node": row.node,
        class: branch ? classOf(branch) : "gap",
        role: "treeitem",
        tabindex: -1,
        title: branch && `${branch.name}  ${branch.more}\n${branch.help}`,
        style: `--depth: ${row.depth}; --colour: ${branch?.colour ?? "transparent"}`,
        "aria-level": row.depth + 1,
        "aria-expanded": branch?.opens ? false : undefined,
      },
      span("under", branch?.under),
      span("name", row.name),
      span("loose", branch?.loose),
      element("span", { class: "more" }, branch?.more),
      span("new", branch?.new),
      span("read", branch?.read),
      span("count", branch?.count),
    );
  });
}

/** @param {BranchRow} row */
const classOf = ({ under, depth }) =>
  under ? "found" : CLASS_BY_DEPTH[Math.min(depth, CLASS_BY_DEPTH.length - 1)];

/** @param {RuleView} rule */
export function ruleBox({ summary, keywords }) {
  if (!keywords.length) return [element("p", {}, summary)];
  const preview = chips(keywords.slice(0, N_PREVIEW_KEYWORDS), "preview");
  return [element("details", {}, element("summary", {}, summary, preview), chips(keywords))];
}
