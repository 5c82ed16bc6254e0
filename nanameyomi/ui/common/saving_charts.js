// Saves a chart as a picture for a slide, with its title and scope, or saves its numbers.

import { element } from "./dom.js";
import { fitted } from "./figure_styles.js";

/** @import { ChartCaption } from "../generated/protocol.js" */

export const FORMATS = /** @type {const} */ (["svg", "png", "csv"]);

// A file is always dark on white. It names the Japanese fonts of Windows, macOS and Linux, since
// a program that is left to choose may take a Chinese one.
const PAPER = {
  font: "Meiryo, 'Yu Gothic', 'Hiragino Sans', 'Noto Sans CJK JP', sans-serif",
  text: "#22252b",
  background: "#ffffff",
};
// A slide's shape, at a size where 12-pixel text is still legible when it fills the slide.
const [WIDTH, HEIGHT, PADDING] = [960, 540, 20];
const [TITLE_SIZE, LINE_SIZE, LINE_SPACING] = [20, 12, 1.5];
const PNG_SCALE = 2;
const MAX_NAME_LENGTH = 80;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * Breaks a text into lines that fit a width, between words where it can.
 * @param {string} text
 * @param {string} font
 * @param {number} width
 */
function wrapped(text, font, width) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (!canvas) return [text];
  canvas.font = font;
  const lines = [""];
  for (const piece of text.match(/[!-~]{1,30}\s*|.[。、」）]?/gu) ?? []) {
    if (canvas.measureText(lines.at(-1) + piece).width > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svgElement(tag, attributes, text = "") {
  const node = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  // XML cannot hold control characters.
  node.textContent = text.replace(/\p{Cc}/gu, " ");
  return node;
}

/**
 * Sets the title and the lines under it as SVG text, and says how far down they reach.
 * @param {ChartCaption} caption
 * @param {number} width
 */
function heading({ title, lines }, width) {
  let bottom = PADDING / 2;
  const texts = [title, ...lines].flatMap((paragraph, place) => {
    const [size, weight] = place ? [LINE_SIZE, 400] : [TITLE_SIZE, 700];
    const style = { "font-family": PAPER.font, "font-size": size, "font-weight": weight };
    return wrapped(paragraph, `${weight} ${size}px ${PAPER.font}`, width).map((line) => {
      bottom += size * LINE_SPACING;
      return svgElement("text", { ...style, x: PADDING, y: bottom - 4, fill: PAPER.text }, line);
    });
  });
  return { texts, top: bottom + PADDING / 2 };
}

/**
 * Draws the figure under its heading, as the text of an SVG file.
 * @param {Window["Plotly"]} plotly
 * @param {PlotlyFigure} figure
 * @param {ChartCaption} caption
 */
async function toSvg(plotly, figure, caption) {
  const innerWidth = Math.max(WIDTH - 2 * PADDING, figure.least_size?.[0] ?? 0);
  const { texts, top } = heading(caption, innerWidth);
  const drawn = fitted(figure, innerWidth, Math.max(HEIGHT - top - PADDING, HEIGHT / 2), PAPER);
  const size = { width: drawn.layout.width, height: drawn.layout.height };
  const markup = await plotly.toImage(drawn, { format: "svg", imageDataOnly: true, ...size });
  const chart = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  const [width, height] = [size.width + 2 * PADDING, top + size.height + PADDING];
  const page = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  // A group, because office programs misplace an SVG element inside another.
  const body = svgElement("g", { transform: `translate(${PADDING},${top})` });
  body.append(...chart.children);
  page.append(svgElement("rect", { width, height, fill: PAPER.background }), ...texts, body);
  return new Blob([new XMLSerializer().serializeToString(page)], { type: "image/svg+xml" });
}

/** @param {Blob} svg */
async function toPng(svg) {
  const picture = element("img", { src: URL.createObjectURL(svg) });
  await picture.decode();
  const canvas = new OffscreenCanvas(picture.width * PNG_SCALE, picture.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(picture.src);
  return canvas.convertToBlob();
}

/**
 * Hands the browser a file that is named after the figure's title.
 * @param {Window["Plotly"]} plotly
 * @param {PlotlyFigure} figure
 * @param {(typeof FORMATS)[number]} format
 */
export async function save(plotly, figure, format) {
  const { caption } = figure;
  if (!caption) return;
  const source =
    format === "csv"
      ? new Blob([caption.csv], { type: "text/csv" })
      : await toSvg(plotly, figure, caption);
  download(format === "png" ? await toPng(source) : source, caption.title, format);
}

/**
 * Hands the browser a file that is named after a title.
 * @param {Blob} content
 * @param {string} title
 * @param {string} suffix
 */
export function download(content, title, suffix) {
  const href = URL.createObjectURL(content);
  const name = [...title.replace(/[\\/:*?"<>|\s]+/g, " ")].slice(0, MAX_NAME_LENGTH);
  element("a", { href, download: `${name.join("").trim()}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
