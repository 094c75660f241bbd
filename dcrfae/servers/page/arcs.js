// Draws a tree's arcs over its words.

import { classes, svg } from "./dom.js";

/**
 * @typedef {object} Arc
 * @property {number} word From 1.
 * @property {number} head 0 for the root.
 * @property {string} label
 * @property {Record<string, unknown>} kinds Its classes.
 */

const STEP = 27; // pixels between two levels, if there is room
const LEAST_STEP = 15;

/**
 * Gives each arc the lowest level at which it clears the shorter arcs that it overlaps.
 * @param {Arc[]} arcs
 */
function levelsOf(arcs) {
  const spans = arcs
    .filter((arc) => arc.head > 0)
    .map((arc) => ({ arc, from: Math.min(arc.word, arc.head), to: Math.max(arc.word, arc.head) }))
    .sort((a, b) => a.to - a.from - (b.to - b.from));
  /** @type {Map<Arc, number>} */
  const levels = new Map();
  for (const { arc, from, to } of spans) {
    const under = spans.filter((other) => other.from < to && from < other.to);
    levels.set(arc, 1 + Math.max(0, ...under.map((other) => levels.get(other.arc) ?? 0)));
  }
  return levels;
}

/**
 * @param {Arc[]} arcs
 * @param {number[]} centres Of the words, in pixels.
 * @param {number} width
 * @param {number} room The height that it should not pass.
 */
export function drawArcs(arcs, centres, width, room) {
  const levels = levelsOf(arcs);
  const top = 1 + Math.max(1, ...levels.values());
  const step = Math.max(LEAST_STEP, Math.min(STEP, (room - 14) / top));
  const height = Math.round(top * step + 14);
  const lines = svg("g");
  const labels = svg("g");
  for (const arc of arcs) {
    const level = levels.get(arc) ?? top;
    const [end, y] = [centres[arc.word - 1], height - level * step];
    let [path, middle] = [`M${end} ${y}`, end];
    if (arc.head > 0) {
      const side = Math.sign(end - centres[arc.head - 1]);
      // The arcs of one head leave it side by side, with the lowest outermost.
      const start = centres[arc.head - 1] + side * (4 + 12 / level);
      const bend = side * Math.min(12, step / 2, Math.abs(end - start) / 2);
      const corner = y + Math.abs(bend);
      path = `M${start} ${height}V${corner}Q${start} ${y} ${start + bend} ${y}`;
      path += `H${end - bend}Q${end} ${y} ${end} ${corner}`;
      // A long arc has its label near its word, so that both are in view together.
      middle = end - side * Math.min(Math.abs(end - start) / 2, 110);
    }
    const own = { class: classes({ arc: true, ...arc.kinds }), "data-word": arc.word };
    const arrow = svg("path", { class: "arrow", d: `M${end - 4} ${height - 8}h8l-4 8z` });
    lines.append(svg("g", own, svg("path", { d: `${path}V${height - 6}` }), arrow));
    const label = svg("text", { x: middle, y: y + 4, "data-column": "deprel" }, arc.label);
    labels.append(svg("g", own, label));
  }
  return svg("svg", { width, height, "aria-hidden": "true" }, lines, labels);
}
