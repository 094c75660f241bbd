// Connects the keyboard, the mouse and the views.

import { ACTIONS, editCell } from "./actions.js";
import { button, byId, html } from "./dom.js";
import { moveInList, showSentences, showSlips } from "./lists.js";
import { isAsking, typeAhead } from "./picker.js";
import { showPlot } from "./plot.js";
import { markPlace, placeOf } from "./sheet.js";
import { updateStatus } from "./status.js";
import { apply, draw, inTurn, isBusy, moveTo, open, work } from "./work.js";

/** @type {Record<string, string>} */
const VIEWS = {
  correct: "Correct",
  sentences: "Sentences",
  slips: "Likely slips",
  progress: "Progress",
};
/** @type {Record<string, string>} */
const SYMBOLS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Delete: "Del" };
const help = /** @type {HTMLDialogElement} */ (byId("help"));
let view = "correct";
/** @type {KeyboardEvent[]} */
const typedAhead = [];

/** @param {string} key */
function shown(key) {
  const name = SYMBOLS[key] ?? key.replace("Shift+", "⇧");
  return name.replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

/** @param {string} key */
function openFromList(key) {
  return inTurn(() => showView("correct").then(() => open({ key })));
}

/** @param {string} name */
async function showView(name) {
  view = name;
  for (const [place, own] of Object.keys(VIEWS).entries()) {
    byId(own).hidden = own !== name;
    byId("views").children[place].setAttribute("aria-current", String(own === name));
  }
  if (name === "correct") {
    draw();
    byId("sheet").focus();
  } else if (name === "sentences") {
    byId("query").focus();
    await showSentences(openFromList);
  } else await (name === "slips" ? showSlips(openFromList) : showPlot());
}

/**
 * Names a key as ACTIONS do. On a keyboard of another script, a letter goes by its place.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key) || (code.startsWith("Key") && /^[^!-~]\p{M}*$/u.test(key));
  const letter = /^[a-z]$/i.test(key) ? key : code.slice(3);
  const name = isLetter
    ? (shiftKey ? "Shift+" : "") + letter.toLowerCase()
    : key.replace(" ", "Space");
  return (ctrlKey || metaKey ? "Ctrl+" : "") + name;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (document.querySelector("dialog[open]")) return;
  const isOfBrowser = event.ctrlKey || event.metaKey || /^(F\d+|Tab|Shift|Alt)$/.test(event.key);
  if (view === "correct" && isBusy() && !isOfBrowser) {
    if (!event.repeat) typedAhead.push(event);
    event.preventDefault();
  } else if (!event.altKey) obey(event, /** @type {Element} */ (event.target));
}

/** A quick typist's letters are for the box that is about to open, and are no commands. */
function catchUp() {
  while (isAsking() || !isBusy()) {
    const event = typedAhead.shift();
    if (!event) return;
    if (isAsking()) typeAhead(event.key);
    else obey(event, byId("sheet"));
  }
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} target
 */
function obey(event, target) {
  const name = nameOf(event);
  const isTyping = target.matches("input, select");
  const isPressing = target.matches("button, a") && ["Enter", "Space"].includes(name);
  const action = Object.values(ACTIONS)
    .flat()
    .find(({ keys }) => keys.includes(name));
  const wanted = name === "/" ? "sentences" : Object.keys(VIEWS)[Number(name) - 1];
  if (name === "Escape") inTurn(() => showView("correct"));
  else if (view !== "correct" && /^Arrow(Up|Down)$/.test(name) && !target.matches("select")) {
    moveInList(name === "ArrowUp" ? -1 : 1);
  } else if (isTyping || isPressing) return;
  else if (wanted) inTurn(() => showView(wanted));
  else if (name === "?") help.showModal();
  else if (view === "correct" && action && work.sentence) {
    // A key that is held down must not accept one sentence after another.
    if (!event.repeat || name.startsWith("Arrow")) inTurn(action.run);
  } else return;
  event.preventDefault();
}

/** A click edits a cell, and dragging a word onto another makes that its head. */
function listenToMouse() {
  /** @type {import("./sheet.js").Place | undefined} */
  let from;
  let isDragging = false;
  byId("correct").addEventListener("pointerdown", (event) => {
    [from, isDragging] = [event.button === 0 ? placeOf(event.target) : undefined, false];
  });
  byId("correct").addEventListener("pointermove", (event) => {
    const over = placeOf(event.target)?.word;
    if (!from || !event.buttons || !over || (over === from.word && !isDragging)) return;
    isDragging = true;
    markPlace({ word: from.word, column: "head" }, String(over), false);
  });
  byId("correct").addEventListener("pointerup", (event) => {
    const [start, end] = [from, placeOf(event.target)];
    from = undefined;
    if (!start || !isDragging) return;
    inTurn(async () => {
      moveTo({ word: start.word, column: "head" });
      if (end && end.word !== start.word)
        await apply({ kind: "set", ...work.place, value: `${end.word}` });
    });
  });
  byId("correct").addEventListener("click", (event) => {
    const place = placeOf(event.target);
    if (!place || isDragging) return;
    inTurn((sentence) => {
      // A word is chosen by the first click, for the buttons, and edited by the second.
      const isChosen = work.place.word === place.word && work.place.column === "form";
      moveTo({ word: place.word, column: place.column === "text" ? "head" : place.column });
      byId("sheet").focus();
      if (place.column !== "text" && (place.column !== "form" || isChosen))
        return editCell(sentence, place.column);
    });
  });
}

function drawControls() {
  const tabs = Object.entries(VIEWS).map(([name, label], place) =>
    button(label, String(place + 1), () => inTurn(() => showView(name))),
  );
  byId("views").replaceChildren(...tabs);
  for (const [title, actions] of Object.entries(ACTIONS)) {
    const buttons = actions.flatMap(({ keys, label, help, run }) => {
      const action = () => {
        byId("sheet").focus();
        inTurn(run);
      };
      const title = help[0].toUpperCase() + help.slice(1);
      return label
        ? [
            button(label, shown(keys[0]), action, {
              title,
              id: label.toLowerCase().replaceAll(" ", "-"),
            }),
          ]
        : [];
    });
    byId("actions").append(html("div", { class: "buttons" }, ...buttons));
    const lines = actions.map((own) =>
      html("p", {}, html("kbd", {}, shown(own.keys[0])), ` ${own.help}`),
    );
    byId("help-keys").append(html("div", {}, html("h3", {}, title), ...lines));
  }
}

drawControls();
listenToMouse();
addEventListener("keydown", onKey);
addEventListener("ready", catchUp);
addEventListener("resize", () => view === "correct" && draw());
byId("open-help").addEventListener("click", () => help.showModal());
for (const id of ["query", "column", "state"]) {
  byId(id).addEventListener("input", () => showSentences(openFromList).catch(updateStatus));
}
setInterval(async () => {
  await updateStatus();
  if (view === "slips") await showSlips(openFromList).catch(updateStatus);
}, 2000);

inTurn(async () => {
  await Promise.all([showView("correct"), updateStatus()]);
  const key = decodeURIComponent(location.hash.slice(1));
  const welcome = html(
    "p",
    { class: "welcome" },
    "Grey is the parser’s guess, and orange is what it doubts. Click what is wrong, or drag a word onto its head. When all is right, accept the sentence.",
  );
  await open(key ? { key } : {}, welcome).catch(() => open({}, welcome));
});
