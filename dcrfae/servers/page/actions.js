// All that can be done to a sentence, by its keys and its buttons.

import { request } from "./api.js";
import { questionFor } from "./choices.js";
import { byId } from "./dom.js";
import { ask } from "./picker.js";
import { columnsOf, isDoubtful, markPlace, placeOf, TITLES } from "./sheet.js";
import { apply, draw, moveTo, open, restore, work } from "./work.js";

/** @typedef {import("./api.js").Sentence} Sentence */

/**
 * @typedef {object} Action
 * @property {string[]} keys
 * @property {string} help
 * @property {(sentence: Sentence) => unknown} run
 * @property {string} [label] Of its button.
 */

const chosenCell = () => byId(`cell-${work.place.word}-${work.place.column}`);

/**
 * @param {Sentence} sentence
 * @param {string} column
 */
export async function editCell(sentence, column) {
  const { word } = work.place;
  work.place = { word, column };
  if (!columnsOf(sentence, work.wantedColumns).includes(column)) {
    work.wantedColumns.add(column);
    draw();
  }
  moveTo(work.place);
  // If the server is gone, the edit itself will say so.
  const query = new URLSearchParams({ key: sentence.key });
  const offered = await request(`options?${query}`).catch(() => []);
  const question = questionFor(sentence, work.place, work.values, offered[word - 1]);
  if (column === "head") {
    question.preview = (option) => markPlace(work.place, option?.value ?? "");
    question.pointedAt = (event) =>
      placeOf(document.elementFromPoint(event.clientX, event.clientY))?.word.toString();
  }
  const value = await ask(chosenCell(), question);
  byId("sheet").focus();
  if (value === undefined) moveTo(work.place);
  else await apply({ kind: "set", word, column, value });
}

/**
 * @param {string} kind
 * @param {import("./picker.js").Question} question
 */
async function askAndApply(kind, question) {
  const value = await ask(chosenCell(), { isOpen: true, keepsText: true, ...question });
  byId("sheet").focus();
  if (value !== undefined) await apply({ kind, word: work.place.word, value });
}

/** @param {Sentence} sentence */
function splitWord({ words }) {
  const text = words[work.place.word - 1].cells.form;
  const letters = [...new Intl.Segmenter().segment(text)].slice(1);
  const options = letters.map(({ index }) => ({
    value: `${text.slice(0, index)} ${text.slice(index)}`,
  }));
  const hint =
    "Choose a place, or type blanks. For the words of one token, such as del, use Multiword.";
  return askAndApply("split_word", { title: "Split the word", text, options, hint });
}

/** @param {Sentence} sentence */
function multiword({ words, tokens }) {
  let end = 0;
  const token = tokens.find((own) => {
    end += own.words;
    return end >= work.place.word;
  });
  const own = words.slice(end - (token?.words ?? 1), end);
  return askAndApply("make_multiword", {
    title: `The words of the token ‘${token?.form}’`,
    text: own.map((word) => word.cells.form).join(" "),
    hint: "Type them with blanks between, as de el for del. With one word, the token is plain again.",
  });
}

/**
 * @param {Sentence} sentence
 * @param {"accept" | "skip"} kind
 */
async function leave(sentence, kind) {
  if (sentence.state === "finished" || (await apply({ kind }))) await open({ after: sentence.key });
}

/** @param {Sentence} sentence */
function nextDoubt({ words, breaches }) {
  const ids = words.filter(isDoubtful).map((word) => Number(word.cells.id));
  ids.push(...breaches.map((breach) => breach.word));
  ids.sort((a, b) => a - b);
  moveTo({
    word: ids.find((id) => id > work.place.word) ?? ids[0] ?? work.place.word,
    column: "head",
  });
}

/** @param {number} step */
const across = (step) => () => {
  const way = byId("sheet").dir === "rtl" ? -step : step;
  moveTo({ ...work.place, word: work.place.word + way });
};

/** @param {number} step */
const down = (step) => (/** @type {Sentence} */ sentence) => {
  const columns = columnsOf(sentence, work.wantedColumns);
  const column = columns[columns.indexOf(work.place.column) + step];
  moveTo({ ...work.place, column: column ?? work.place.column });
};

/** @param {string} kind */
const simply = (kind) => () => apply({ kind, ...work.place });

/** @param {Sentence} sentence */
function confirm({ words }) {
  const value = words[work.place.word - 1].cells[work.place.column];
  return apply({ kind: "set", ...work.place, value });
}

function toggleColumns() {
  work.wantedColumns = new Set(work.wantedColumns.has("deps") ? [] : Object.keys(TITLES));
  draw();
}

/** @type {Record<string, string>} */
const LETTERS = {
  h: "head",
  r: "deprel",
  t: "upos",
  l: "lemma",
  f: "feats",
  x: "xpos",
  g: "misc.Gloss",
  w: "form",
};

/** @type {Record<string, Action[]>} */
export const ACTIONS = {
  Moving: [
    { keys: ["ArrowLeft"], help: "the word on the left", run: across(-1) },
    { keys: ["ArrowRight"], help: "the word on the right", run: across(1) },
    { keys: ["ArrowUp"], help: "the row above", run: down(-1) },
    { keys: ["ArrowDown"], help: "the row below", run: down(1) },
    { keys: ["Home"], help: "the first word", run: () => moveTo({ ...work.place, word: 1 }) },
    {
      keys: ["End"],
      help: "the last word",
      run: ({ words }) => moveTo({ ...work.place, word: words.length }),
    },
    { keys: ["d"], label: "Next doubt", help: "the next doubtful arc or breach", run: nextDoubt },
    {
      keys: ["PageUp", "["],
      help: "the sentence before",
      run: ({ before: [own] }) => own && open({ key: own.key }),
    },
    {
      keys: ["PageDown", "]"],
      help: "the sentence after",
      run: ({ after: [own] }) => own && open({ key: own.key }),
    },
  ],
  Cells: [
    {
      keys: ["Enter"],
      help: "edit the cell",
      run: (sentence) => editCell(sentence, work.place.column),
    },
    ...Object.entries(LETTERS).map(([key, column]) => ({
      keys: [key],
      help: `edit the ${TITLES[column]}`,
      run: (/** @type {Sentence} */ sentence) => editCell(sentence, column),
    })),
    { keys: ["Space"], label: "Keep", help: "keep the guess, so that it stays", run: confirm },
    {
      keys: ["Delete", "Backspace"],
      label: "Unset",
      help: "leave the cell to the parser",
      run: simply("release"),
    },
    { keys: ["c"], label: "All rows", help: "show or hide the rare columns", run: toggleColumns },
  ],
  "Words and sentences": [
    { keys: ["s"], label: "Split word", help: "split the word", run: splitWord },
    {
      keys: ["j"],
      label: "Join words",
      help: "join the word with the next",
      run: simply("join_words"),
    },
    { keys: ["m"], label: "Multiword", help: "give the token several words", run: multiword },
    {
      keys: ["Shift+m"],
      label: "Group",
      help: "make one multiword token with the next",
      run: simply("group_tokens"),
    },
    {
      keys: ["Shift+s"],
      label: "Split sentence",
      help: "start a new sentence at the word",
      run: simply("split_sentence"),
    },
    {
      keys: ["Shift+j"],
      label: "Join sentences",
      help: "join the sentence with the next",
      run: simply("join_sentences"),
    },
  ],
  "The whole sentence": [
    { keys: ["z", "Ctrl+z"], label: "Undo", help: "undo", run: () => restore("undo") },
    {
      keys: ["y", "Ctrl+y", "Ctrl+Shift+z"],
      label: "Redo",
      help: "redo",
      run: () => restore("redo"),
    },
    {
      keys: ["n"],
      label: "Note",
      help: "write a note",
      run: ({ note }) => askAndApply("note", { title: "A note on this sentence", text: note }),
    },
    {
      keys: ["k"],
      label: "Skip for now",
      help: "skip it for now",
      run: (sentence) => leave(sentence, "skip"),
    },
    {
      keys: ["a", "Ctrl+Enter"],
      label: "Accept",
      help: "accept it, and go on",
      run: (sentence) => leave(sentence, "accept"),
    },
  ],
};
