// Draws a Plotly figure whose tiles, boxes or marks each stand for a node, a point or a period.

import { PLOTLY_PATH } from "../generated/constants.js";

/** @import { Figure } from "../generated/protocol.js" */

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const TRANSPARENT = "rgba(0,0,0,0)";

/** @type {Promise<Window["Plotly"]>} Streamlit does not share its copy with components. */
const loadingPlotly = new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = `${PLOTLY_PATH}/plotly.min.js`;
  script.onload = () => resolve(window.Plotly);
  script.onerror = reject;
  document.head.append(script);
});

/**
 * Blends a translucent colour with the page's background, so that no line shows through a box.
 * @param {string} translucent
 * @param {HTMLElement} element
 */
function opaque(translucent, element) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return translucent;
  const background = getComputedStyle(element).getPropertyValue("--st-background-color");
  for (const colour of [background, translucent]) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)})`;
}

/** @template Mark What the figure's marks have as their `customdata`. */
export class Chart {
  /** @type {PlotlyElement<Mark>} */
  #element;
  /** @type {Figure | null | undefined} */
  #figure;
  #onPick;

  /**
   * @param {HTMLElement} element
   * @param {(picked: Mark | number) => void} onPick Gets a clicked mark, or a tile's or box's node.
   */
  constructor(element, onPick) {
    this.#element = element;
    this.#onPick = onPick;
    new ResizeObserver(() => this.#draw()).observe(element);
  }

  /** @param {Figure | null | undefined} figure */
  show(figure) {
    this.#figure = figure;
    this.#draw();
  }

  async #draw() {
    const plotly = await loadingPlotly;
    const element = this.#element;
    if (!this.#figure || !element.clientWidth) return;
    const { data, layout } = /** @type {PlotlyFigure} */ (structuredClone(this.#figure));
    const { fontFamily, color } = getComputedStyle(element);
    if (data[0].textfont) data[0].textfont.color = color;
    for (const box of layout.annotations ?? []) box.bgcolor &&= opaque(box.bgcolor, element);
    const isFirstDrawing = !element.on;
    const fittedLayout = {
      ...layout,
      width: element.clientWidth,
      height: element.clientHeight,
      font: { family: fontFamily, color },
      paper_bgcolor: TRANSPARENT,
      plot_bgcolor: TRANSPARENT,
    };
    plotly.react(element, data, fittedLayout, CONFIG);
    if (isFirstDrawing) this.#listen();
  }

  #listen() {
    this.#element.on?.("plotly_treemapclick", ({ points: [tile] }) => {
      if (/^\d+$/.test(tile.id)) this.#onPick(Number(tile.id));
      return false; // Otherwise Plotly would zoom by itself, and disagree with the tree pane.
    });
    this.#element.on?.("plotly_click", ({ points: [mark] }) => {
      if (mark.data.type !== "treemap") this.#onPick(mark.customdata);
    });
    this.#element.on?.("plotly_clickannotation", ({ annotation }) => {
      this.#onPick(Number(annotation.name));
    });
  }
}
