// What stands in for an answer that has not come.
import { h } from "./dom.js";
import { words } from "./locales/en.js";

/** @param {Partial<HTMLSpanElement>} [properties] */
export function dots(properties) {
  return h("span", "typing", properties, h("i"), h("i"), h("i"));
}

/** @param {() => unknown} onclick Tries again. */
export function outage(onclick) {
  const again = h("button", "pill", { id: "retry", onclick }, words.retry);
  return h("div", "outage", {}, h("p", "", {}, words.unavailable), again);
}
