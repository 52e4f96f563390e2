// What both pages share. Users' text reaches the document only as text nodes.
"use strict";

/** @returns {unknown} What the command wrote into the page. */
function readPageData() {
  return JSON.parse(byId("data", HTMLScriptElement).text);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}.`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Spells out the characters that cannot be seen, or that would rearrange the text around them.
 * @param {string} text
 */
function visible(text) {
  return text.replace(
    /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * @param {string} text
 * @param {number} most characters
 */
function shortened(text, most) {
  const characters = [...visible(text.slice(0, 2 * most + 2))];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}

/**
 * Gives a function that shortens any of `texts`, keeping the pieces that tell it from the others.
 * @param {string[]} texts
 */
function shortenerAmong(texts) {
  /** @param {string} text as words and numbers, each with the punctuation before it */
  const piecesOf = (text) => visible(text).match(/[^\p{L}\d]{0,2}(?:\p{Lu}?\p{Ll}{1,9}|\d{1,8}|[^])/gu) ?? [];
  /** @typedef {Map<string, Trie>} Trie */
  /** @type {Trie} */
  const trie = new Map();
  /**
   * Adds a text, and says of each piece whether another text has a different one there.
   * @param {string[]} pieces
   */
  const branchings = (pieces) => {
    let node = trie;
    return pieces.map((piece) => {
      const parent = node;
      parent.set(piece, (node = parent.get(piece) ?? new Map()));
      return parent.size > 1;
    });
  };

  /**
   * @param {string} text
   * @param {number} most characters
   */
  return (text, most) => {
    if (visible(text).length <= most) return visible(text);
    if (trie.size === 0) for (const other of texts) branchings(piecesOf(other));
    const pieces = piecesOf(text);
    const differs = branchings(pieces);
    const lastFirst = pieces.map((_, i) => i).reverse();
    /** @type {number[]} */
    let kept = [];
    /** @param {number[]} places ascending */
    const spell = (places) =>
      places.map((i, k) => (i > (places[k - 1] ?? -1) + 1 ? "…" : "") + pieces[i]).join("") +
      (places.includes(pieces.length - 1) ? "" : "…");
    for (const i of [...lastFirst.filter((i) => differs[i]), ...lastFirst.filter((i) => !differs[i])]) {
      const more = [...kept, i].sort((a, b) => a - b);
      if (spell(more).length <= most) kept = more;
      else if (!differs[i]) break;
    }
    return spell(kept);
  };
}

/**
 * @template T
 * @param {T[]} items
 */
function distinct(items) {
  return [...new Set(items)];
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at least `value`.
 * @param {number} value
 */
function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => power * factor >= value) ?? 10);
}
