// The header: whether the work is saved, and what the parser is doing.

import { Refusal, request } from "./api.js";
import { button, byId } from "./dom.js";

let hasUnsavedEdit = false;

/** @param {"saving" | "saved" | "not saved"} state */
export function showSaved(state) {
  const labels = { saving: "Saving…", saved: "Saved", "not saved": "Not saved" };
  byId("saved").textContent = labels[state];
  byId("saved").className = state.replace(" ", "-");
  hasUnsavedEdit = state !== "saved";
  if (state === "saved") byId("trouble").hidden = true;
}

/**
 * Shows a fault that stays until it is put right.
 * @param {string} message
 * @param {() => unknown} [retry]
 */
export function showTrouble(message, retry) {
  byId("trouble").replaceChildren(message, " ", retry ? button("Try again", "", retry) : "");
  byId("trouble").hidden = false;
}

export async function updateStatus() {
  let status;
  try {
    status = /** @type {import("./api.js").Status} */ (await request("status"));
  } catch (error) {
    if (error instanceof Refusal && !hasUnsavedEdit) showTrouble(error.message);
    return;
  }
  const { name, counts, isLearning, learnedFrom, error } = status;
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  document.title = `${name} · dcrfae`;
  byId("name").textContent = name;
  byId("counts").textContent = `${counts.finished} of ${total} finished`;
  byId("learning").textContent = isLearning ? "Learning…" : `Learned from ${learnedFrom}`;
  byId("learning").className = isLearning ? "busy" : "";
  if (hasUnsavedEdit) return;
  if (error) showTrouble(`Your edits are saved, but the parser cannot learn: ${error}.`);
  else byId("trouble").hidden = true;
}

addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdit) event.preventDefault();
});
