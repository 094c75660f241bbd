// The server's requests, and the shapes of its answers.

/** @typedef {[value: string, chance: number]} Ranked */
/** @typedef {{word: number, head: number, relation: string, confidence: number}} Slip */
/** @typedef {{key: string, number: number, state: string, text: string}} Entry */
/** @typedef {Entry & {forms: string[], note: string, marked: number[], slips?: Slip[]}} Listed */
/** @typedef {{total: number, sentences: Listed[], isChecking?: boolean}} List */
/** @typedef {{keys: string[], versions: string[], texts: string[]}} Change */
/** @typedef {{kind: string, word?: number, column?: string, value?: string, force?: boolean}} Edit */
/** @typedef {{turn: number, right: number, words: number}} Corrections */

/**
 * @typedef {object} Word
 * @property {Record<string, string>} cells By column, with `_` for a blank.
 * @property {string[]} open The columns that the user has not set.
 * @property {number | null} confidence Of a guessed head.
 * @property {string} morphemes
 * @property {string} morphemeGlosses
 */

/**
 * @typedef {object} Options What is offered for a word.
 * @property {Record<string, Ranked[]>} likely The parser's likeliest values, by column.
 * @property {string[][]} analyses The lemma, tag, XPOS and features that it has elsewhere.
 */

/**
 * @typedef {object} Details
 * @property {string} version
 * @property {Word[]} words
 * @property {{form: string, words: number, hasSpace: boolean}[]} tokens
 * @property {string[]} translations
 * @property {string} note
 * @property {Entry[]} before
 * @property {Entry[]} after
 * @property {{word: number, message: string}[]} breaches
 * @property {Slip[]} slips
 * @property {Change | null} undo
 */

/** @typedef {Entry & Details} Sentence */

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {Record<string, number>} counts Of the sentences, by state.
 * @property {boolean} isLearning
 * @property {number} learnedFrom
 * @property {string | null} error
 */

export class Refusal extends Error {
  /**
   * @param {"offline" | "disk" | "conflict" | "clash" | "refused"} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/**
 * @param {string} name
 * @param {unknown} [body] With one, the request may change the file.
 * @returns {Promise<any>}
 */
export async function request(name, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  let response;
  let text;
  try {
    response = await fetch(`api/${name}`, { ...options, signal: AbortSignal.timeout(30_000) });
    text = await response.text();
  } catch {
    throw new Refusal("offline", "The server does not answer. Start dcrfae annotate again.");
  }
  if (!response.headers.get("Content-Type")?.includes("json")) throw new Refusal("refused", text);
  const answer = JSON.parse(text);
  if (!response.ok) throw new Refusal(answer.kind, answer.message);
  return answer;
}
