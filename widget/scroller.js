/**
 * Keeps the log at rest: as far down as it goes while the last message stays in view. It follows replies,
 * a growing text box and a phone's keyboard, unless the shopper has scrolled elsewhere.
 */
export class Scroller {
  #height = 0;

  /**
   * @param {HTMLElement} log
   * @param {HTMLElement} list Its last child is the one to keep in view.
   */
  constructor(log, list) {
    this.log = log;
    this.list = list;
    new ResizeObserver(() => {
      // A hidden log has no height, and cannot be scrolled until it is shown.
      if (!this.#height || this.#resting(Math.max(this.#height, log.clientHeight))) this.rest();
      this.#height = log.clientHeight;
    }).observe(log);
  }

  rest() {
    this.log.scrollTop = this.#restingPlace(this.log.clientHeight);
  }

  /** @param {() => unknown} change */
  follow(change) {
    const resting = this.#resting(this.log.clientHeight);
    change();
    if (resting) this.rest();
  }

  /** @param {number} height */
  #resting(height) {
    return Math.abs(this.log.scrollTop - this.#restingPlace(height)) < 40;
  }

  /** @param {number} height */
  #restingPlace(height) {
    const last = /** @type {HTMLElement | null} */ (this.list.lastElementChild);
    return Math.max(0, Math.min((last?.offsetTop ?? 0) - 12, this.log.scrollHeight - height));
  }
}
