// Draws a Plotly figure whose tiles, boxes or marks each stand for a node, a point or a period.

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };

// Loaded beside Streamlit's own copy, which it does not share with components.
const plotly = new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = "/plotly/plotly.min.js";
  script.onload = () => resolve(window.Plotly);
  script.onerror = reject;
  document.head.append(script);
});

// A wash as the solid colour that it makes on the page, so that no line shows through its box.
function overPage(wash, element) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  for (const colour of [getComputedStyle(element).getPropertyValue("--st-background-color"), wash]) {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
  }
  return `rgb(${pen.getImageData(0, 0, 1, 1).data.slice(0, 3)})`;
}

export class Chart {
  #element;
  #figure;
  #onPick;

  constructor(element, onPick) {
    this.#element = element;
    this.#onPick = onPick;
    new ResizeObserver(() => this.#draw()).observe(element);
  }

  show(figure) {
    this.#figure = figure;
    this.#draw();
  }

  async #draw() {
    const Plotly = await plotly;
    const element = this.#element;
    if (!this.#figure || !element.clientWidth) return;
    const { data, layout } = structuredClone(this.#figure);
    const { fontFamily, color } = getComputedStyle(element);
    if (data[0].textfont) data[0].textfont.color = color;
    for (const box of layout.annotations ?? []) box.bgcolor &&= overPage(box.bgcolor, element);
    const isFirst = !element.on;
    Plotly.react(
      element,
      data,
      {
        ...layout,
        width: element.clientWidth,
        height: element.clientHeight,
        font: { family: fontFamily, color },
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
      },
      CONFIG,
    );
    if (!isFirst) return;
    element.on("plotly_treemapclick", ({ points: [tile] }) => {
      if (/^\d+$/.test(tile.id)) this.#onPick(Number(tile.id));
      return false; // Plotly would zoom by itself, and then disagree with the tree
    });
    element.on("plotly_click", ({ points: [mark] }) => {
      if (mark.data.type !== "treemap") this.#onPick(mark.customdata);
    });
    element.on("plotly_clickannotation", ({ annotation }) => this.#onPick(Number(annotation.name)));
  }
}
