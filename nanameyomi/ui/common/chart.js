// Draws a Plotly figure whose tiles, boxes or marks each stand for a node, a point or a period.
// Every chart can fill the screen, where it has its title and the buttons that save it.

import { PLOTLY_PATH } from "../generated/constants.js";
import { button, element } from "./dom.js";
import { fitted, pageColours } from "./figure_styles.js";
import { FORMATS, save } from "./saving_charts.js";

/** @import { ChartCaption, Figure } from "../generated/protocol.js" */

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
// Text grows with the window in full screen, from the width for which figures are designed.
const DESIGN_WIDTH = 1000;
const MAX_TEXT_SCALE = 1.5;

/** @type {Promise<Window["Plotly"]>} Streamlit does not share its copy with components. */
const loadingPlotly = new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = `${PLOTLY_PATH}/plotly.min.js`;
  script.onload = () => resolve(window.Plotly);
  script.onerror = reject;
  document.head.append(script);
});

/** @template Mark What the figure's marks have as their `customdata`. */
export class Chart {
  #element;
  #onPick;
  /** @type {PlotlyFigure | null | undefined} */
  #figure;
  #enlarger = button({ class: "chart-enlarger", hidden: "" });
  /** @type {{ dialog: HTMLDialogElement, header: HTMLElement, area: HTMLElement } | undefined} */
  #fullScreen;

  /**
   * @param {HTMLElement} area
   * @param {(picked: Mark | number) => void} onPick Gets a clicked mark, or a tile's or box's node.
   */
  constructor(area, onPick) {
    this.#element = area;
    this.#onPick = onPick;
    area.append(this.#enlarger);
    this.#enlarger.addEventListener("click", () => this.enlarge());
    new ResizeObserver(() => this.#draw(area)).observe(area);
  }

  /** @param {Figure | null | undefined} figure With a `caption`, it can be enlarged and saved. */
  show(figure) {
    this.#figure = /** @type {PlotlyFigure | null | undefined} */ (figure);
    const caption = this.#figure?.caption;
    this.#enlarger.hidden = !caption;
    this.#enlarger.title = this.#enlarger.ariaLabel = caption?.words.enlarge ?? "";
    this.#draw(this.#element);
    if (caption) this.#drawFullScreen(caption);
    else this.#fullScreen?.dialog.close();
  }

  /** Fills the window with the chart, which goes on following `show` and reporting clicks. */
  enlarge() {
    const caption = this.#figure?.caption;
    if (!caption || this.#fullScreen) return;
    const [header, area] = [element("header", {}), element("div", { class: "chart-area" })];
    // The role is written out because that is how the pages know to ignore their keys.
    const dialog = element("dialog", { class: "chart-dialog", role: "dialog" }, header, area);
    const resizing = new ResizeObserver(() => this.#draw(area));
    dialog.addEventListener("click", (event) => event.stopPropagation());
    dialog.addEventListener("close", async () => {
      this.#fullScreen = undefined;
      resizing.disconnect();
      dialog.remove();
      (await loadingPlotly).purge(area);
    });
    this.#fullScreen = { dialog, header, area };
    this.#element.after(dialog);
    this.#drawFullScreen(caption);
    dialog.showModal();
    resizing.observe(area);
  }

  /**
   * Makes a label, and a button for each kind of file, which saves whatever figure is then shown.
   * @param {ChartCaption} caption
   */
  saveButtons({ words }) {
    const savers = FORMATS.map((format) => {
      const saver = button(
        { "data-save": format, title: words[`as_${format}`] },
        format.toUpperCase(),
      );
      saver.addEventListener("click", async (event) => {
        if (this.#figure && event.detail < 2) save(await loadingPlotly, this.#figure, format);
      });
      return saver;
    });
    return [words.save, ...savers];
  }

  /** @param {ChartCaption} caption */
  #drawFullScreen(caption) {
    if (!this.#fullScreen) return;
    const { dialog, header, area } = this.#fullScreen;
    const { title, lines, words } = caption;
    const closer = button({ autofocus: "" }, words.close);
    closer.addEventListener("click", () => dialog.close());
    dialog.ariaLabel = title;
    header.replaceChildren(
      element(
        "hgroup",
        {},
        element("b", {}, title),
        ...lines.map((line) => element("p", {}, line)),
      ),
      element("div", { class: "chart-tools" }, ...this.saveButtons(caption), closer),
    );
    this.#draw(area);
  }

  /** @param {PlotlyElement<Mark>} area */
  async #draw(area) {
    const plotly = await loadingPlotly;
    if (!this.#figure || !area.clientWidth) return;
    const [leastWidth, leastHeight] = this.#figure.least_size ?? [0, 0];
    const [width, height] = [area.clientWidth, area.clientHeight];
    const room = Math.min(width / Math.max(DESIGN_WIDTH, leastWidth), height / leastHeight);
    const textScale = area === this.#element ? 1 : Math.min(Math.max(room, 1), MAX_TEXT_SCALE);
    const { data, layout } = fitted(this.#figure, width, height, pageColours(area), textScale);
    const isFirstDrawing = !area.on;
    plotly.react(area, data, layout, CONFIG);
    if (isFirstDrawing) this.#listen(area);
  }

  /** @param {PlotlyElement<Mark>} area */
  #listen(area) {
    area.on?.("plotly_treemapclick", ({ points: [tile] }) => {
      if (/^\d+$/.test(tile.id)) this.#onPick(Number(tile.id));
      return false; // Otherwise Plotly would zoom by itself, and disagree with the tree pane.
    });
    area.on?.("plotly_click", ({ points: [mark] }) => {
      if (mark.data.type !== "treemap") this.#onPick(mark.customdata);
    });
    area.on?.("plotly_clickannotation", ({ annotation }) => {
      this.#onPick(Number(annotation.name));
    });
  }
}
