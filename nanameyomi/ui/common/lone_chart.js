// A component that is only a chart, for the pages that Streamlit's own widgets make up.

import { Chart } from "./chart.js";
import { mounted, Panes } from "./dom.js";

/** @import { LoneChartView } from "../generated/protocol.js" */

class LoneChart {
  #panes;
  #chart;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#panes = new Panes(root);
    this.#chart = new Chart(root, () => {});
  }

  /** @param {LoneChartView} view */
  update({ figure }) {
    this.#panes.ifChanged("chart", figure, () => this.#chart.show(figure));
  }
}

export const show = mounted(".lone-chart .chart", LoneChart);
