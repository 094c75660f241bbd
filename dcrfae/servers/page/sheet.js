// The sentence as a table of words, with its tree above.

import { drawArcs } from "./arcs.js";
import { byId, classes, directionOf, html, percent } from "./dom.js";

/** @typedef {import("./api.js").Sentence} Sentence */
/** @typedef {import("./api.js").Word} Word */
/** @typedef {{word: number, column: string}} Place */

export const DOUBTFUL = 0.55; // the confidence under which an arc stands out

/** @type {Record<string, string>} */
export const TITLES = {
  form: "word",
  "misc.Gloss": "gloss",
  head: "head",
  deprel: "relation",
  upos: "tag",
  lemma: "lemma",
  feats: "features",
  xpos: "own tag",
  deps: "DEPS",
  misc: "MISC",
};

/** @param {Word} word */
export function isDoubtful(word) {
  return word.confidence !== null && word.confidence < DOUBTFUL;
}

/**
 * Lists the rows. A rare column is there only if it has something, or the user asks for it.
 * @param {Sentence} sentence
 * @param {Set<string>} wanted
 */
export function columnsOf(sentence, wanted) {
  const isUsed = (/** @type {string} */ name) => sentence.words.some((w) => w.cells[name] !== "_");
  return Object.keys(TITLES).filter((name) => {
    if (wanted.has(name)) return true;
    return name !== "misc" && (!["misc.Gloss", "xpos", "deps"].includes(name) || isUsed(name));
  });
}

/**
 * @param {Sentence} sentence
 * @param {string} head
 */
export function nameOfHead(sentence, head) {
  return head === "0" ? "root" : (sentence.words[Number(head) - 1]?.cells.form ?? "");
}

/**
 * @param {Sentence} sentence
 * @param {Word} word
 * @param {string} column
 */
function contentOf(sentence, word, column) {
  const value = word.cells[column];
  if (column === "form") {
    const hasParts = /.[-=]./.test(word.morphemes);
    const parts = hasParts ? html("small", { dir: "auto" }, word.morphemes) : "";
    return [html("sup", {}, word.cells.id), html("bdi", {}, value), parts];
  }
  if (value === "_") return [html("span", { class: "blank" }, "–")];
  if (column === "head") return [html("bdi", {}, nameOfHead(sentence, value))];
  if (column === "misc.Gloss" && ![value, "_"].includes(word.morphemeGlosses)) {
    return [html("bdi", {}, value), html("small", {}, word.morphemeGlosses)];
  }
  const lines = ["feats", "misc", "deps"].includes(column) ? value.split("|") : [value];
  return lines.map((line) => html("div", { dir: "auto" }, line));
}

/**
 * @param {Sentence} sentence
 * @param {string[]} columns
 * @param {Set<string>} moved The cells that the parser has just changed, as `word column`.
 */
export function drawSheet(sentence, columns, moved) {
  const breached = new Set(sentence.breaches.map((breach) => breach.word));
  /** @type {(word: Word, column: string) => Record<string, unknown>} */
  const kindsOf = (word, column) => ({
    [word.open.includes(column) ? "guess" : "given"]: column !== "form",
    doubt: column === "head" && isDoubtful(word),
    moved: moved.has(`${word.cells.id} ${column}`),
    breach: column === "deprel" && breached.has(Number(word.cells.id)),
  });
  const rows = columns.map((column) => {
    const cells = sentence.words.map((word) => {
      const sure = column === "head" && word.confidence !== null && percent(word.confidence);
      const attributes = {
        id: `cell-${word.cells.id}-${column}`,
        class: classes(kindsOf(word, column)),
        title: sure && `The parser is ${sure} sure`,
        "data-word": word.cells.id,
        "data-column": column,
      };
      return html("td", attributes, ...contentOf(sentence, word, column));
    });
    return html("tr", { class: column }, html("th", { scope: "row" }, TITLES[column]), ...cells);
  });
  if (sentence.tokens.some((token) => token.words > 1)) {
    const cells = sentence.tokens.map(({ form, words }) =>
      html("td", { colspan: words }, words > 1 && html("div", { dir: "auto" }, form)),
    );
    rows.splice(1, 0, html("tr", { class: "tokens" }, html("th", {}, "token"), ...cells));
  }

  const [sheet, table] = [byId("sheet"), html("table", {}, html("tbody", {}, ...rows))];
  const [page, scrolled] = [html("div", {}, table), sheet.scrollLeft];
  sheet.dir = directionOf(sentence.text);
  sheet.replaceChildren(page);
  const bounds = table.getBoundingClientRect();
  const centres = [...rows[0].querySelectorAll("td")].map((cell) => {
    const { left, width } = cell.getBoundingClientRect();
    return Math.round(left + width / 2 - bounds.left);
  });
  const arcs = sentence.words
    .filter((word) => /^\d+$/.test(word.cells.head) && Number(word.cells.head) <= centres.length)
    .map((word) => ({
      word: Number(word.cells.id),
      head: Number(word.cells.head),
      label: word.cells.deprel,
      kinds: {
        ...kindsOf(word, "head"),
        named: !word.open.includes("deprel"),
        breach: breached.has(Number(word.cells.id)),
        mark: word.cells.deprel === "punct",
      },
    }));
  const room = sheet.clientHeight - bounds.height - 28;
  page.prepend(drawArcs(arcs, centres, bounds.width, room));
  sheet.scrollLeft = scrolled;
}

/**
 * Marks the chosen cell, its word's arc and its head.
 * @param {Place} place
 * @param {string} head
 * @param {boolean} scrolls
 */
export function markPlace({ word, column }, head, scrolls = true) {
  for (const own of document.querySelectorAll(
    "#correct .chosen, #correct .current, #correct .above",
  )) {
    own.classList.remove("chosen", "current", "above");
  }
  for (const own of document.querySelectorAll(`#correct [data-word="${word}"]`)) {
    own.classList.add("current");
  }
  document.getElementById(`cell-${head}-form`)?.classList.add("above");
  const cell = byId(`cell-${word}-${column}`);
  cell.classList.add("chosen");
  if (scrolls) cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("sheet").setAttribute("aria-activedescendant", cell.id);
}

/**
 * Finds the word and the column that an element belongs to.
 * @param {EventTarget | null} target
 * @returns {Place | undefined}
 */
export function placeOf(target) {
  const word = target instanceof Element && target.closest("#correct [data-word]");
  if (!word) return undefined;
  const column = target.closest("[data-column]")?.getAttribute("data-column") ?? "head";
  return { word: Number(word.getAttribute("data-word")), column };
}
