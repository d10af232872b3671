import { composing } from "./composer.js";
import { h, iconButton } from "./dom.js";
import { put } from "./format.js";
import { words } from "./locales/en.js";

/** @param {string} key A store's own keys have no translation. */
export function factName(key) {
  return new Map(Object.entries(words.facts)).get(key) ?? key.replaceAll("_", " ");
}

/**
 * A fact's value, to correct or delete. Enter saves it, and so does leaving the box.
 * @param {string} key
 * @param {string} value
 * @param {(corrected: string | null) => unknown} save
 */
export function factEditor(key, value, save) {
  const ariaLabel = factName(key);
  const properties = {
    id: `fact-${key}`,
    ariaLabel,
    rows: 1,
    maxLength: 200,
    dir: "auto",
    enterKeyHint: "done",
  };
  const box = h("textarea", "", properties, value);
  const commit = () => {
    if (box.value === box.defaultValue) return;
    box.defaultValue = box.value;
    save(box.value.trim() || null);
  };
  box.onchange = commit;
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || composing(event)) return;
    event.preventDefault();
    commit();
  };
  const remove = iconButton("remove", put(words.remove, ariaLabel), () => save(null));
  remove.id = `remove-${key}`;
  return h("span", "fact", {}, box, remove);
}

/** @param {Element} parent Whether a fact in it has been changed and not yet saved. */
export function beingEdited(parent) {
  return [...parent.querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue);
}
