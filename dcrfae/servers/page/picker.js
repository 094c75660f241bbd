// A small box beside a cell, in which a value is typed or chosen.

import { byId, html, inputById, percent } from "./dom.js";

/** @typedef {{value: string, label?: string, about?: string, chance?: number}} Option */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Option[]} [options] The likeliest first.
 * @property {string} [text] What the field starts with.
 * @property {boolean} [isOpen] Whether what is typed counts as it is, and not as a search.
 * @property {boolean} [keepsText] Whether typing adds to the text, and does not replace it.
 * @property {string} [hint]
 * @property {(option?: Option) => void} [preview]
 * @property {(event: MouseEvent) => string | undefined} [pointedAt] The answer that a click gives.
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("picker"));
const input = inputById("picker-input");

/** @param {string} text */
function plain(text) {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/**
 * @param {Option[]} options
 * @param {string} typed
 */
function matching(options, typed) {
  const query = plain(typed.trim());
  /** @param {Option} option */
  const rank = ({ value, label = "" }) => {
    const texts = [plain(value), plain(label)];
    if (texts.includes(query)) return 0;
    if (texts.some((text) => text.startsWith(query))) return 1;
    return texts.some((text) => text.includes(query)) ? 2 : 3;
  };
  return query ? options.filter((own) => rank(own) < 3).sort((a, b) => rank(a) - rank(b)) : options;
}

/** @param {Element} anchor */
function placeBeside(anchor) {
  const [cell, own] = [anchor.getBoundingClientRect(), dialog.getBoundingClientRect()];
  const left = Math.min(cell.left, innerWidth - own.width - 8);
  const top = Math.min(cell.bottom + 4, innerHeight - own.height - 8);
  dialog.style.left = `${Math.max(left, 8)}px`;
  dialog.style.top = `${Math.max(top, 8)}px`;
}

/**
 * Returns the answer, or nothing if the user cancels.
 * @param {Element} anchor
 * @param {Question} question
 * @returns {Promise<string | undefined>}
 */
export function ask(anchor, question) {
  const { options = [], isOpen = false, preview } = question;
  const listening = new AbortController();
  const signal = { signal: listening.signal };
  let [shown, active] = [options, isOpen ? -1 : 0];

  return new Promise((resolve) => {
    /** @param {string | undefined} answer */
    function finish(answer) {
      listening.abort();
      dialog.close();
      resolve(answer);
    }

    function draw() {
      const rows = shown.slice(0, 120).map((option, place) =>
        html(
          "div",
          {
            role: "option",
            "aria-selected": String(place === active),
            click: () => finish(option.value),
          },
          html("bdi", {}, option.label ?? option.value),
          html("small", {}, option.about),
          html("span", {}, option.chance ? percent(option.chance) : ""),
        ),
      );
      byId("picker-options").replaceChildren(...rows);
      rows[active]?.scrollIntoView({ block: "nearest" });
      preview?.(shown[active]);
    }

    /** @param {KeyboardEvent} event */
    function onKey(event) {
      if (event.isComposing) return;
      if (event.key === "Enter") finish(shown[active]?.value ?? input.value);
      else if (event.key === "Escape") finish(undefined);
      else if (event.key === "Tab" && isOpen && shown.length) {
        input.value = shown[Math.max(active, 0)].value;
        active = -1;
      } else if (event.key === "ArrowDown") active = Math.min(active + 1, shown.length - 1);
      else if (event.key === "ArrowUp") active = Math.max(active - 1, isOpen ? -1 : 0);
      else return;
      event.preventDefault();
      event.stopPropagation();
      if (dialog.open) draw();
    }

    function onInput() {
      [shown, active] = [matching(options, input.value), isOpen ? -1 : 0];
      draw();
    }

    /** @param {MouseEvent} event */
    function onPointer(event) {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      const { clientX: x, clientY: y } = event;
      if (x >= left && x <= right && y >= top && y <= bottom) return;
      dialog.close(); // while it is open, nothing under it can be found
      finish(question.pointedAt?.(event));
    }

    input.addEventListener("keydown", onKey, signal);
    input.addEventListener("input", onInput, signal);
    dialog.addEventListener("click", onPointer, signal);
    dialog.addEventListener("cancel", () => finish(undefined), signal);
    byId("picker-title").textContent = question.title;
    byId("picker-hint").textContent = question.hint ?? "";
    input.value = question.text ?? "";
    dialog.showModal();
    draw();
    placeBeside(anchor);
    input.focus();
    input.setSelectionRange(question.keepsText ? input.value.length : 0, input.value.length);
    dispatchEvent(new Event("ready"));
  });
}

/**
 * Gives the box a key that was pressed before it opened.
 * @param {string} key
 */
export function typeAhead(key) {
  if ([...key].length > 1) input.dispatchEvent(new KeyboardEvent("keydown", { key }));
  else {
    input.setRangeText(key, input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
    input.dispatchEvent(new Event("input"));
  }
}

export const isAsking = () => dialog.open;
