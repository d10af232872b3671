import { h, icon } from "./dom.js";
import { words } from "./locales/en.js";

export const LONGEST_MESSAGE = 2000;

/** The text box and its button. */
export class Composer {
  /** @param {(text: string) => boolean} send Returns whether it took the text. */
  constructor(send) {
    const { placeholder } = words;
    const properties = {
      placeholder,
      ariaLabel: placeholder,
      rows: 1,
      maxLength: LONGEST_MESSAGE,
      enterKeyHint: "send",
    };
    this.input = h("textarea", "", { ...properties, dir: "auto", oninput: () => this.#fit() });
    this.button = h("button", "icon solid", { ariaLabel: words.send }, icon("send"));
    this.node = h("form", "composer", {}, this.input, this.button);
    this.node.onsubmit = (event) => {
      event.preventDefault();
      const text = this.input.value.trim();
      if (!text || !send(text)) return;
      this.input.value = "";
      this.#fit();
    };
    this.input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || composing(event)) return;
      event.preventDefault();
      this.node.requestSubmit();
    };
  }

  /** @param {boolean} waiting The shopper can type meanwhile. */
  wait(waiting) {
    this.button.ariaDisabled = waiting ? "true" : null;
  }

  #fit() {
    this.input.style.height = "";
    if (this.input.value) this.input.style.height = `${this.input.scrollHeight}px`;
  }
}

/**
 * Whether a key belongs to an input method. Safari ends composition first, and leaves only the key code.
 * @param {KeyboardEvent} event
 */
export function composing(event) {
  return event.isComposing || event.keyCode === 229;
}
