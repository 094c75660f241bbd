// The sentence as running text, between its neighbours and over its translation.

import { byId, classes, directionOf, html } from "./dom.js";
import { isDoubtful } from "./sheet.js";

/**
 * @param {import("./api.js").Sentence} sentence
 * @param {(key: string) => unknown} open
 */
export function drawPassage(sentence, open) {
  /** @param {import("./api.js").Entry} entry */
  const neighbour = ({ key, text }) =>
    html(
      "p",
      { class: "neighbour", dir: directionOf(text), title: text, click: () => open(key) },
      text,
    );
  let first = 0;
  const tokens = sentence.tokens.flatMap(({ form, words, hasSpace }) => {
    const doubt = sentence.words.slice(first, first + words).some(isDoubtful);
    const attributes = { class: classes({ doubt }), "data-word": first + 1, "data-column": "text" };
    first += words;
    return [html("span", attributes, form), hasSpace ? " " : ""];
  });
  const about = html(
    "div",
    { class: "about" },
    html("span", { id: "state-now", class: `state ${sentence.state}` }, sentence.state),
    html("span", { title: sentence.key }, `No. ${sentence.number}`),
  );
  const size = sentence.text.length > 220 ? "long" : "";
  const lines = html(
    "div",
    { class: "lines" },
    ...sentence.before.map(neighbour),
    html("p", { id: "text", class: size, dir: directionOf(sentence.text) }, ...tokens),
    ...sentence.translations.map((text) => html("p", { class: "translation", dir: "auto" }, text)),
    sentence.note && html("p", { class: "note", dir: "auto" }, sentence.note),
    ...sentence.after.map(neighbour),
  );
  byId("passage").replaceChildren(about, lines);
}
