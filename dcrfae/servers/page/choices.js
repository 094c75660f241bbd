// What is offered for a cell.

import { nameOfHead, TITLES } from "./sheet.js";

/** @typedef {import("./picker.js").Option} Option */

const ANALYSIS = ["lemma", "upos", "xpos", "feats"];

/** @type {Record<string, string>} */
const MEANINGS = {
  ADJ: "adjective",
  ADP: "preposition or postposition",
  ADV: "adverb",
  AUX: "auxiliary or copula",
  CCONJ: "and, or, but",
  DET: "determiner",
  INTJ: "interjection",
  NOUN: "noun",
  NUM: "numeral",
  PART: "particle",
  PRON: "pronoun",
  PROPN: "name",
  PUNCT: "punctuation",
  SCONJ: "that, if, because",
  SYM: "symbol",
  VERB: "verb",
  X: "other",
  acl: "clause that modifies a noun",
  advcl: "adverbial clause",
  advmod: "adverb that modifies",
  amod: "adjective that modifies",
  appos: "apposition",
  aux: "auxiliary",
  case: "adposition or case marker",
  cc: "coordinating conjunction",
  ccomp: "complement clause",
  clf: "classifier",
  compound: "part of a compound",
  conj: "later conjunct",
  cop: "copula",
  csubj: "clause as subject",
  dep: "unspecified",
  det: "determiner",
  discourse: "interjection or filler",
  dislocated: "phrase set apart",
  expl: "dummy pronoun",
  fixed: "part of a fixed expression",
  flat: "part of a name",
  goeswith: "part of a word cut by a slip",
  iobj: "indirect object",
  list: "item of a list",
  mark: "subordinator",
  nmod: "nominal that modifies a noun",
  nsubj: "subject",
  nummod: "numeral that modifies",
  obj: "object",
  obl: "oblique nominal",
  orphan: "left by an ellipsis",
  parataxis: "clause set side by side",
  punct: "punctuation",
  reparandum: "false start",
  root: "head of the sentence",
  vocative: "one who is addressed",
  xcomp: "complement with no subject of its own",
};

/** @type {Record<string, string>} */
const HINTS = {
  head: "Type its number or its first letters, or click it. 0 is the root.",
  deprel: "A subtype, such as nmod:poss, can be typed.",
  feats: "Such as Case=Nom|Number=Plur. Tab takes a suggestion to edit.",
  deps: "Such as 2:nsubj|4:nsubj.",
};

/**
 * @param {import("./api.js").Sentence} sentence
 * @param {import("./sheet.js").Place} place
 * @param {Record<string, string[]>} values What the treebank has, by column.
 * @param {import("./api.js").Options} [offered]
 * @returns {import("./picker.js").Question}
 */
export function questionFor(sentence, { word: number, column }, values, offered) {
  const word = sentence.words[number - 1];
  const chances = new Map(offered?.likely[column] ?? []);
  const seen = (offered?.analyses ?? []).map((analysis) => analysis[ANALYSIS.indexOf(column)]);
  const isChoice = ["head", "deprel", "upos"].includes(column);
  let others = values[column] ?? [];
  if (column === "head") {
    const ids = sentence.words.map((own) => own.cells.id).filter((id) => id !== word.cells.id);
    others = ["0", ...ids.sort((a, b) => Math.abs(+a - number) - Math.abs(+b - number))];
  } else if (column === "lemma") others = [word.cells.form.toLowerCase()];

  // The user has come to change the value, so the likeliest other one is first.
  const present = word.cells[column];
  const likely = [...chances.keys(), ...seen].filter((value) => value !== present);
  const all = new Set([...likely, ...(isChoice ? [present] : []), ...others]);
  /** @type {Option[]} */
  const options = [...all]
    .filter((value) => value && value !== "_")
    .map((value) => ({
      value,
      label: column === "head" ? nameOfHead(sentence, value) : value,
      about: aboutOf(column, value, value === present, seen.includes(value)),
      chance: chances.get(value),
    }));
  return {
    title: `The ${TITLES[column]} of ‘\u2068${word.cells.form}\u2069’`,
    options,
    text: isChoice || present === "_" ? "" : present,
    isOpen: !isChoice,
    hint: HINTS[column],
  };
}

/**
 * @param {string} column
 * @param {string} value
 * @param {boolean} isPresent
 * @param {boolean} isSeen
 */
function aboutOf(column, value, isPresent, isSeen) {
  const hasMeaning = ["deprel", "upos"].includes(column) && Object.hasOwn(MEANINGS, value);
  const parts = [
    column === "head" && value !== "0" && `word ${value}`,
    hasMeaning && MEANINGS[value],
    isPresent ? "as it is now" : isSeen && "as elsewhere",
  ];
  return parts.filter(Boolean).join(", ");
}
