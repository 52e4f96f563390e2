// Decides whether a key is the page's, or belongs to the control that has the focus.
"use strict";

/**
 * @param {EventTarget | null} target
 * @returns {target is HTMLElement}
 */
function isTextBox(target) {
  return target instanceof HTMLInputElement && target.type !== "range" && target.type !== "checkbox";
}

class Keyboard {
  constructor() {
    /** @type {EventTarget | null} the control that the pointer used last */
    this.clicked = null;
    addEventListener("pointerdown", ({ target }) => {
      this.clicked = (target instanceof Element && target.closest("label")?.control) || target;
    });
    addEventListener("keydown", ({ key }) => {
      if (key === "Tab") this.clicked = null;
    });
  }

  /**
   * A menu, box or slider keeps the focus after a click, but only one that was reached by keys keeps those.
   * @param {KeyboardEvent} event
   */
  isForControl({ target, key }) {
    if (isTextBox(target)) return true;
    if (target === this.clicked) return false;
    const navigates = /^(Arrow|Home|End)/.test(key);
    if (target instanceof HTMLSelectElement) return navigates || key === " ";
    return target instanceof HTMLInputElement && (target.type === "checkbox" ? key === " " : navigates);
  }
}
