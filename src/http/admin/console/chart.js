// Bar and line charts that fit any width. Each column tells its figures on hover, and to a reader.

import { h } from "./dom.js";

const GRID_LINES = 2;

/** The round number at which a scale up to `highest` ends. Half of it is round too. */
export function ceiling(highest) {
  const power = 10 ** Math.floor(Math.log10(highest));
  return [1, 2, 4, 6, 8, 10].map((step) => step * power).find((top) => top >= highest);
}

/**
 * `series` are { name, colour, value(row) }: stacked, unless `lines` is set. `tick` and `title` name
 * a row on the axis and on hover, and `least` is the top of the scale when there is little to show.
 */
export function chart({ rows, series, tick, title, show, lines, least, nothing }) {
  const values = (row) => series.map(({ value }) => value(row) ?? 0);
  const height = (row) => (lines ? Math.max(...values(row)) : values(row).reduce((a, b) => a + b));
  const highest = Math.max(...rows.map(height));
  const top = ceiling(Math.max(highest, least));
  const percent = (value) => `${(value / top) * 100}%`;
  const every = Math.ceil(rows.length / 5);

  const mark = (row) => ({ colour, value }) =>
    value(row) > 0 &&
    h(`i.${lines ? "dot" : "bar"}.${colour}`, { style: { [lines ? "bottom" : "height"]: percent(value(row)) } });
  const column = (row, index) => {
    const figure = ({ name, colour, value }) => h("span", h(`i.key.${colour}`), name, h("b", show(value(row))));
    return h(
      `div.column.${index > rows.length / 2 ? "late" : ""}`,
      series.map(mark(row)),
      (rows.length - 2 - index) % every === 0 && index > 0 && h("span.tick", tick(row)),
      h("div.tip", h("strong", title(row)), series.map(figure)),
    );
  };
  const rule = (_, index) => h("div", h("span", show((top * (GRID_LINES - index)) / GRID_LINES)));
  return h(
    "div.chart",
    h("div.rules", { "aria-hidden": "true" }, Array.from({ length: GRID_LINES + 1 }, rule)),
    lines && curves(rows, series, top),
    h("div.columns", rows.map(column)),
    highest === 0 && h("p.nothing", h("span", nothing)),
  );
}

/** A line breaks where a period has no figure. */
function curves(rows, series, top) {
  const path = ({ colour, value }) => {
    const point = (row, index) => {
      const joined = index > 0 && value(rows[index - 1]) != null;
      return value(row) == null ? "" : `${joined ? "L" : "M"}${index + 0.5} ${100 - (value(row) / top) * 100}`;
    };
    return h(`path.${colour}`, { d: rows.map(point).join("") });
  };
  const frame = { viewBox: `0 0 ${rows.length} 100`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return h("svg.curves", frame, series.map(path));
}

export const legend = (series) =>
  h("div.legend", series.map(({ name, colour }) => h("span", h(`i.key.${colour}`), name)));

/** A bar that is `part` of `whole` long. */
export const meter = (part, whole, colour = "teal") =>
  h("span.meter", h(`i.${colour}`, { style: { width: `${Math.min(100, whole ? (part / whole) * 100 : 0)}%` } }));
