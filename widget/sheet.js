import { composing } from "./composer.js";
import { focusBox } from "./dom.js";

/**
 * Places the dialog. Beside the page it leaves the page usable; on a small screen it covers the page,
 * holds the focus and stays clear of the on-screen keyboard.
 */
export class Sheet {
  small = matchMedia("(max-width: 520px), (max-height: 480px)");
  /** @type {Element | null} */
  #opener = null;

  /**
   * @param {HTMLDialogElement} dialog
   * @param {HTMLButtonElement} launcher
   * @param {() => unknown} dismiss
   */
  constructor(dialog, launcher, dismiss) {
    this.dialog = dialog;
    this.launcher = launcher;
    dialog.oncancel = dismiss;
    dialog.onkeydown = (event) => {
      if (event.key === "Escape" && !composing(event)) dismiss();
    };
    // Outside the shadow root, typing seems to come from no text box, and would set off a theme's shortcuts.
    for (const name of ["keydown", "keyup", "keypress"]) {
      dialog.addEventListener(name, (event) => event.stopPropagation());
    }
    this.small.onchange = () => {
      if (!dialog.open) return;
      dialog.close();
      this.#place();
    };
    for (const name of ["resize", "scroll"]) visualViewport?.addEventListener(name, () => this.#fit());
  }

  /** @param {HTMLElement} [target] Takes the focus. Without one, the focus stays on the page. */
  show(target) {
    if (!this.dialog.open) {
      this.#opener = document.activeElement;
      if (target) this.#place();
      else this.dialog.open = true;
    }
    this.launcher.ariaExpanded = "true";
    if (target) focusBox(target, this.dialog);
  }

  hide() {
    const hadFocus = this.dialog.matches(":focus-within");
    this.dialog.close();
    this.launcher.ariaExpanded = "false";
    if (!hadFocus) return;
    this.launcher.focus();
    // Takes it over only if the page's own button opened the dialog.
    if (this.#opener instanceof HTMLElement && this.#opener !== document.body) this.#opener.focus();
  }

  #place() {
    if (this.small.matches) this.dialog.showModal();
    else this.dialog.show();
    this.#fit();
  }

  /** A phone's keyboard shrinks only the visual viewport. So does a pinch, which must still magnify. */
  #fit() {
    const view = visualViewport?.scale === 1 ? visualViewport : undefined;
    this.dialog.style.setProperty("--visible", view ? `${view.height}px` : "100%");
    this.dialog.style.setProperty("--hidden", `${view?.offsetTop ?? 0}px`);
  }
}
