// The sentence that is shown, and the changes to it. They reach the server one at a time.

import { Refusal, request } from "./api.js";
import { button, byId, html, percent } from "./dom.js";
import { drawPassage } from "./passage.js";
import { columnsOf, drawSheet, markPlace, nameOfHead, TITLES } from "./sheet.js";
import { showSaved, showTrouble, updateStatus } from "./status.js";

/** @typedef {import("./api.js").Sentence} Sentence */
/** @typedef {import("./api.js").Edit} Edit */

export const work = {
  sentence: /** @type {Sentence | undefined} */ (undefined),
  place: { word: 1, column: "head" },
  wantedColumns: /** @type {Set<string>} */ (new Set()),
  values: /** @type {Record<string, string[]>} */ ({}),
  undone: /** @type {import("./api.js").Change[]} */ ([]),
  done: /** @type {import("./api.js").Change[]} */ ([]),
};

/** @type {Set<string>} */
let moved = new Set();
let last = Promise.resolve();
let waiting = 0; // tasks

export const isBusy = () => waiting > 0;

/**
 * Runs a task once those before it have ended, so that it sees their results.
 * @param {(sentence: Sentence) => unknown} task
 */
export function inTurn(task) {
  waiting += 1;
  last = last.then(async () => {
    try {
      await task(/** @type {Sentence} */ (work.sentence));
    } catch (error) {
      if (error instanceof Refusal) showTrouble(error.message);
      else reportError(error);
    }
    waiting -= 1;
    dispatchEvent(new Event("ready"));
  });
  return last;
}

/** @param {(Node | string)[]} notice What to say before the sentence's own messages. */
export function draw(...notice) {
  const { sentence, place } = work;
  if (!sentence) return;
  drawPassage(sentence, (key) => inTurn(() => open({ key })));
  /** @type {(kind: string, word: number, text: string) => HTMLElement} */
  const message = (kind, word, text) =>
    html("p", { class: kind, click: () => moveTo({ word, column: "deprel" }) }, text);
  byId("messages").replaceChildren(
    ...notice,
    ...sentence.breaches.map((own) => message("breach", own.word, own.message)),
    ...sentence.slips.map(({ word, head, relation, confidence }) => {
      const [name, above] = [word, head].map((id) => `‘${nameOfHead(sentence, String(id))}’`);
      const guess = head ? `${relation} of ${above}` : "the root";
      return message(
        "doubt",
        word,
        `The parser is ${percent(confidence)} sure that ${name} is ${guess}.`,
      );
    }),
  );
  const columns = columnsOf(sentence, work.wantedColumns);
  drawSheet(sentence, columns, moved);
  moveTo({ word: place.word, column: columns.includes(place.column) ? place.column : "head" });
}

/** @param {import("./sheet.js").Place} place */
export function moveTo({ word, column }) {
  const words = work.sentence?.words ?? [];
  work.place = { word: Math.max(1, Math.min(word, words.length)), column };
  markPlace(work.place, words[work.place.word - 1].cells.head);
}

/**
 * Shows the sentence of a key or, with none, the one that is most worth correcting.
 * @param {{key?: string, after?: string}} wanted
 * @param {(Node | string)[]} notice
 */
export async function open(wanted, ...notice) {
  const [sentence, values] = await Promise.all([request("show", wanted), request("values")]);
  if (sentence.key !== work.sentence?.key) {
    work.place = { word: sentence.slips[0]?.word ?? 1, column: "head" };
    byId("sheet").scrollLeft = 0;
  }
  Object.assign(work, { sentence, values });
  moved = new Set();
  history.replaceState(null, "", `${location.pathname}#${encodeURIComponent(sentence.key)}`);
  const isAllDone = !wanted.key && sentence.state === "finished";
  draw(
    ...notice,
    isAllDone ? html("p", {}, "Every sentence is finished. Add more with input=.") : "",
  );
}

/**
 * Saves an edit, and says whether that worked.
 * @param {Edit} edit
 */
export async function apply(edit) {
  const { key, version } = /** @type {Sentence} */ (work.sentence);
  const undo = await save("edit", { key, version, edit }, edit);
  if (undo) Object.assign(work, { done: [...work.done, undo], undone: [] });
  return Boolean(undo);
}

/** @param {"undo" | "redo"} way */
export async function restore(way) {
  const [from, to] = way === "undo" ? [work.done, work.undone] : [work.undone, work.done];
  if (!from.length) return draw(html("p", {}, `There is nothing to ${way}.`));
  const back = await save("restore", from.at(-1));
  if (back) to.push(back);
  if (back !== undefined) from.pop();
}

/**
 * Returns the change that takes it back: null if it was refused, and nothing if it may yet work.
 * @param {string} name
 * @param {unknown} body
 * @param {Edit} [edit]
 */
async function save(name, body, edit) {
  const before = /** @type {Sentence} */ (work.sentence);
  showSaved("saving");
  try {
    work.sentence = /** @type {Sentence} */ (await request(name, body));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return await refused(error, before, edit);
  }
  showSaved("saved");
  moved = movedBetween(before, work.sentence, edit);
  draw(edit ? movedNotice(work.sentence) : "");
  history.replaceState(null, "", `${location.pathname}#${encodeURIComponent(work.sentence.key)}`);
  updateStatus();
  return work.sentence.undo;
}

/**
 * @param {Refusal} refusal
 * @param {Sentence} sentence
 * @param {Edit} [edit]
 */
async function refused({ kind, message }, sentence, edit) {
  /** @param {Edit} own */
  const again = (own) => () => inTurn((now) => now.key === sentence.key && apply(own));
  if (kind === "offline" || kind === "disk") {
    showSaved("not saved");
    showTrouble(`Your last edit is not saved. ${message}`, edit && again(edit));
    return undefined;
  }
  showSaved("saved");
  const notice = html("p", { class: "refused", role: "alert" }, message, " ");
  if (kind === "conflict") await open({ key: sentence.key }, notice).catch(() => open({}, notice));
  else if (kind === "clash" && edit) {
    const force = button(
      "Leave that to the parser, and go on",
      "Enter",
      again({ ...edit, force: true }),
    );
    notice.append(force);
    draw(notice);
    force.focus();
  } else draw(notice);
  return null;
}

/**
 * @param {Sentence} before
 * @param {Sentence} after
 * @param {Edit} [edit] With none, the user's own cells count too.
 */
function movedBetween(before, after, edit) {
  if (before.key !== after.key || before.words.length !== after.words.length) return new Set();
  const cells = after.words.flatMap((word, place) =>
    Object.keys(TITLES)
      .filter((name) => !edit || word.open.includes(name))
      .filter((name) => word.cells[name] !== before.words[place].cells[name])
      .map((name) => `${word.cells.id} ${name}`),
  );
  return new Set(cells);
}

/** @param {Sentence} sentence */
function movedNotice(sentence) {
  const words = new Set([...moved].map((cell) => nameOfHead(sentence, cell.split(" ")[0])));
  const names = [...words].map((name) => `‘\u2068${name}\u2069’`).join(", ");
  return moved.size
    ? html("p", { class: "moved" }, `The parser has changed its guess for ${names}.`)
    : "";
}
