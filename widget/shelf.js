/** One value in the browser's storage. Where that is blocked or full, it lasts as long as the page. */
export class Shelf {
  /** @type {any} */
  #spare;

  /**
   * @param {"localStorage" | "sessionStorage"} area
   * @param {string} key
   */
  constructor(area, key) {
    this.area = area;
    this.key = key;
  }

  get() {
    try {
      return this.#spare ?? JSON.parse(window[this.area][this.key]);
    } catch {
      return undefined;
    }
  }

  /** @param {unknown} [value] Left out, it clears the shelf. */
  set(value) {
    this.#spare = undefined;
    try {
      if (value) window[this.area].setItem(this.key, JSON.stringify(value));
      else window[this.area].removeItem(this.key);
    } catch {
      this.#spare = value;
    }
  }
}

export function canStore() {
  try {
    return !!localStorage;
  } catch {
    return false;
  }
}
