// Fits a figure from Python to the place where it is drawn: a pane, the whole screen or a file.

/** @typedef {{ font: string, text: string, background: string }} Theme */

const TRANSPARENT = "rgba(0,0,0,0)";
const DEFAULT_TEXT_SIZE = 12;

/**
 * Reads the page's theme as it applies to an element.
 * @param {HTMLElement} element
 * @returns {Theme}
 */
export function pageColours(element) {
  const style = getComputedStyle(element);
  const background = style.getPropertyValue("--st-background-color");
  return { font: style.fontFamily, text: style.color, background };
}

/**
 * Blends a translucent colour with the background, so that no line shows through a box.
 * @param {string} translucent
 * @param {string} background
 */
function opaque(translucent, background) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return translucent;
  for (const colour of [background, translucent]) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)})`;
}

/**
 * Copies a figure with a size and a theme. It is never made smaller than its `least_size`.
 * @param {PlotlyFigure} figure
 * @param {number} width
 * @param {number} height
 * @param {Theme} theme
 * @param {number} textScale
 */
export function fitted(figure, width, height, theme, textScale = 1) {
  /** @type {PlotlyFigure} */
  const { data, layout } = JSON.parse(
    JSON.stringify({ data: figure.data, layout: figure.layout }),
    (key, value) =>
      key.endsWith("font") && value.size ? { ...value, size: value.size * textScale } : value,
  );
  for (const { textfont } of data) if (textfont) textfont.color = theme.text;
  for (const box of layout.annotations ?? []) box.bgcolor &&= opaque(box.bgcolor, theme.background);
  const [leastWidth, leastHeight] = figure.least_size ?? [0, 0];
  return {
    data,
    layout: {
      ...layout,
      width: Math.max(width, leastWidth),
      height: Math.max(height, leastHeight),
      font: { family: theme.font, color: theme.text, size: DEFAULT_TEXT_SIZE * textScale },
      paper_bgcolor: TRANSPARENT,
      plot_bgcolor: TRANSPARENT,
    },
  };
}
