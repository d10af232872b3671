/**
 * A timer that fires early when asked for more than 24 days, where a plain one would fire at once.
 * @param {() => unknown} action
 * @param {number} milliseconds
 */
export function after(milliseconds, action) {
  return setTimeout(action, Math.min(milliseconds, 2 ** 31 - 1));
}

/** A queue: each piece of work starts once the one before has ended, well or badly. */
export function oneAtATime() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /**
   * @template Result
   * @param {() => Promise<Result>} work
   */
  return (work) => {
    const result = last.then(work, work);
    last = result;
    return result;
  };
}
