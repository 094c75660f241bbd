// The list of all sentences, and that of the likely slips.

import { request } from "./api.js";
import { button, byId, directionOf, html, inputById, percent } from "./dom.js";

/** @typedef {import("./api.js").List} List */
/** @typedef {(key: string) => unknown} Open */

let latest = 0; // an answer to an earlier search is dropped

/**
 * @param {import("./api.js").Listed} sentence
 * @param {Open} open
 */
function row({ key, number, state, text, forms, note, marked, slips = [] }, open) {
  const words = forms.flatMap((form, place) => [
    marked.includes(place + 1) ? html("mark", {}, form) : form,
    " ",
  ]);
  const doubts = slips.map(({ word, head, relation, confidence }) => {
    const guess = head ? `${relation} of ‘${forms[head - 1]}’` : "the root";
    return html(
      "small",
      { class: "doubt" },
      `‘${forms[word - 1]}’ may be ${guess} (${percent(confidence)})`,
    );
  });
  const line = html("div", { dir: directionOf(text) }, ...(marked.length ? words : [text]));
  return html(
    "button",
    { type: "button", class: "row", click: () => open(key) },
    html("span", { class: "number" }, String(number)),
    html("span", { class: `state ${state}` }, state),
    html("div", {}, line, ...doubts, note && html("small", { class: "note", dir: "auto" }, note)),
  );
}

/**
 * @param {Open} open
 * @param {number} start With one above 0, it adds to the list.
 */
export async function showSentences(open, start = 0) {
  const [query, column, state] = ["query", "column", "state"].map((id) => inputById(id).value);
  const own = ++latest;
  /** @type {List} */
  const found = await request(
    `sentences?${new URLSearchParams({ query, column, state, start: `${start}` })}`,
  );
  if (own !== latest) return;
  const list = byId("sentence-list");
  const rows = found.sentences.map((sentence) => row(sentence, open));
  if (start) list.lastChild?.remove();
  else list.replaceChildren();
  list.append(...rows);
  if (start) rows[0]?.focus();
  const end = start + rows.length;
  if (end < found.total)
    list.append(button("Show more", "", () => showSentences(open, end), { class: "row more" }));
  byId("found").textContent = found.total === 1 ? "1 sentence" : `${found.total} sentences`;
}

let slipsShown = "";

/** @param {Open} open */
export async function showSlips(open) {
  /** @type {List} */
  const found = await request("slips");
  const waiting = found.isChecking ? " It is still checking, so more may come." : "";
  byId("about-slips").textContent = found.total
    ? `A parser that had not seen these finished sentences is sure of another arc. Often it is wrong, but your slips are likely to be among them.${waiting}`
    : `The parser doubts none of the finished sentences. It starts to check once there are eight.${waiting}`;
  if (slipsShown === JSON.stringify(found)) return;
  slipsShown = JSON.stringify(found);
  byId("slip-list").replaceChildren(...found.sentences.map((sentence) => row(sentence, open)));
}

/**
 * Moves the focus through the rows of the list that is shown.
 * @param {number} step
 */
export function moveInList(step) {
  const rows = [...document.querySelectorAll("section:not([hidden]) :is(#query, .row)")];
  const next = rows[rows.indexOf(/** @type {Element} */ (document.activeElement)) + step];
  if (next instanceof HTMLElement) next.focus();
}
