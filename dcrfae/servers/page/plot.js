// The plot of how much of each draft was right.

import { request } from "./api.js";
import { byId, html, percent, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [960, 320, 48, 12, 44];
const WINDOW = 20; // sentences in a mean

export async function showPlot() {
  /** @type {import("./api.js").Corrections[]} */
  const turns = await request("progress");
  if (!turns.length) {
    byId("plot").replaceChildren(
      html("p", {}, "The plot starts once you have accepted a sentence."),
    );
    return;
  }
  const most = Math.max(turns.length, 10);
  const x = (/** @type {number} */ turn) => LEFT + ((WIDTH - LEFT - 50) * turn) / most;
  const y = (/** @type {number} */ share) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - share);
  const means = turns.map((_, place) => {
    const own = turns.slice(Math.max(place + 1 - WINDOW, 0), place + 1);
    return (
      own.reduce((sum, { right }) => sum + right, 0) /
      own.reduce((sum, { words }) => sum + words, 0)
    );
  });
  const last = means[means.length - 1];
  const tick = 10 ** Math.floor(Math.log10(most / 1.5));
  const ticks = Array.from({ length: Math.floor(most / tick) }, (_, n) => (n + 1) * tick);
  const plot = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `Lately ${percent(last)} of the words were right`,
    },
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
      svg("line", { x1: LEFT, x2: x(most), y1: y(share), y2: y(share) }),
      svg("text", { x: LEFT - 24, y: y(share) + 4 }, percent(share)),
    ]),
    ...ticks.map((turn) => svg("text", { x: x(turn), y: y(0) + 18 }, String(turn))),
    svg("text", { x: x(most / 2), y: HEIGHT - 4 }, "sentences that you have accepted"),
    ...turns.map(({ right, words }, place) =>
      svg(
        "circle",
        { cx: x(place + 1), cy: y(right / words), r: 3 },
        svg("title", {}, `${right} of ${words}`),
      ),
    ),
    svg("polyline", { points: means.map((mean, place) => `${x(place + 1)},${y(mean)}`).join(" ") }),
    svg("text", { class: "last", x: x(turns.length) + 24, y: y(last) + 4 }, percent(last)),
  );
  byId("plot").replaceChildren(plot);
}
