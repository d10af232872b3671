// Nothing in the widget parses HTML, so whatever a shopper, catalog or model writes stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Partial<NoInfer<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Child[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function h(tag, className = "", properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, className && { className }, properties);
  return fill(element, ...children);
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return parent;
}

const ICONS = {
  add: "M12 6v12M6 12h12",
  back: "m14 6-6 6 6 6",
  bag: "M6 8h12l1 12H5zM9 11V7a3 3 0 0 1 6 0v4",
  close: "m6 6 12 12M18 6 6 18",
  done: "m5 13 4 4L19 7",
  link: "M8 16 16 8M9 8h7v7",
  memory: "M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6zM12 8v4l2.5 1.5",
  remove: "M4 7h16M10 4h4M6.5 7l1 13h9l1-13M10.5 11v5m3-5v5",
  send: "M12 19V5m-6 6 6-6 6 6",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  return fill(svg, path);
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return h("button", "icon", { type: "button", ariaLabel: label, title: label, onclick }, icon(name));
}

/**
 * Focuses a text box, except on a touch screen, where the keyboard would cover what there is to read.
 * @param {HTMLElement} box
 * @param {HTMLElement} instead
 */
export function focusBox(box, instead) {
  (matchMedia("(pointer: coarse)").matches ? instead : box).focus();
}

/**
 * Tells the page, and returns false if it called `preventDefault`.
 * @param {string} name
 * @param {object} [detail]
 */
export function emit(name, detail) {
  return document.dispatchEvent(
    new CustomEvent(`shopmem:${name}`, { detail, bubbles: true, cancelable: true }),
  );
}
