import { Cart } from "./cart.js";
import { LONGEST_MESSAGE } from "./composer.js";
import { Conversation } from "./conversation.js";
import { emit, fill, h, icon, iconButton } from "./dom.js";
import { Format } from "./format.js";
import { words } from "./locales/en.js";
import { MemoryView } from "./memory.js";
import { Session } from "./session.js";
import { Sheet } from "./sheet.js";
import { Shelf } from "./shelf.js";

/**
 * @typedef {object} Context What the parts of the panel share.
 * @property {Embed} embed
 * @property {Session} session
 * @property {Cart} cart
 * @property {Format} format
 * @property {(text: string) => void} announce Has a screen reader say it. An empty text clears the last one.
 */

/**
 * The loader's one way in.
 * @param {Embed} embed
 * @returns {Shopmem}
 */
export function start(embed) {
  const styles = new CSSStyleSheet();
  styles.replaceSync(["@include panel.css", "@include chat.css", "@include memory.css"].join(""));
  const root = /** @type {ShadowRoot} */ (embed.frame.getRootNode());
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];
  return new Panel(embed);
}

/** The dialog: a header over either the conversation or the memory view. */
class Panel {
  #name = words.assistant;

  /** @param {Embed} embed */
  constructor(embed) {
    const status = h("div", "unseen", { role: "status" });
    this.embed = embed;
    this.session = new Session(embed);
    this.wasOpen = new Shelf("sessionStorage", `${embed.key}:open`);
    /** @type {Context} */
    const context = {
      embed,
      session: this.session,
      cart: new Cart(embed.options.cart),
      format: new Format(embed.locale, embed.frame.lang),
      // A new node each time, so that the same words twice are said twice.
      announce: (text) => fill(status, h("p", "", {}, text)),
    };
    this.conversation = new Conversation(context);
    this.memory = new MemoryView(context, () => this.forget());

    this.title = h("h2", "", { dir: "auto" }, words.assistant);
    this.back = iconButton("back", words.back, () => this.#turnTo("chat"));
    this.toMemory = iconButton("memory", words.memory, () => this.#turnTo("memory"));
    this.back.hidden = true;
    const names = h("div", "names", {}, this.title, h("p", "", {}, words.automated));
    const close = iconButton("close", words.close, () => this.close());
    this.head = h(
      "div",
      "head",
      {},
      this.back,
      h("div", "avatar solid", {}, icon("bag")),
      names,
      this.toMemory,
      close,
    );
    const properties = { ariaLabel: embed.launcher.ariaLabel, tabIndex: -1 };
    this.dialog = h("dialog", "", properties, this.head, this.conversation.node, this.memory.node, status);
    this.sheet = new Sheet(this.dialog, embed.launcher, () => this.close());
    embed.frame.append(this.dialog);
    this.#watch();
    // On a phone it would cover the page that the shopper has just asked for.
    if (this.wasOpen.get() && !this.sheet.small.matches) this.#show();
  }

  async open() {
    this.#turnTo("chat");
    await this.#show(this.conversation.composer.input);
  }

  async close() {
    if (!this.dialog.open) return;
    this.sheet.hide();
    this.wasOpen.set();
    emit("close");
  }

  /** @param {string} text */
  async send(text) {
    const message = [...`${text ?? ""}`.trim()].slice(0, LONGEST_MESSAGE).join("");
    await this.open();
    return message ? this.conversation.send(message) : undefined;
  }

  async consent() {
    await this.session.followConsent();
  }

  forget() {
    return this.conversation.forget(() => this.session.forget());
  }

  /** @param {HTMLElement} [focus] */
  async #show(focus) {
    const already = this.dialog.open;
    this.sheet.show(focus);
    if (already) return;
    this.wasOpen.set(true);
    emit("open");
    await this.#load();
    this.conversation.resume();
  }

  async #load() {
    if (!this.dialog.open) return;
    try {
      const [shop] = await Promise.all([this.#meetShop(), this.conversation.refresh()]);
      this.conversation.greet(shop);
      if (!this.memory.node.hidden) await this.memory.refresh();
    } catch (error) {
      console.warn(`shopmem: is the server up, and ${location.origin} in this store's origins?`, error);
      this.conversation.unavailable(() => this.#load());
    }
  }

  async #meetShop() {
    const shop = await this.embed.shop();
    this.#name = shop.name;
    if (this.memory.node.hidden) fill(this.title, shop.name);
    return shop;
  }

  /** @param {"chat" | "memory"} view */
  #turnTo(view) {
    const chat = view === "chat";
    if (chat === this.memory.node.hidden) return;
    this.memory.node.hidden = this.back.hidden = chat;
    this.conversation.node.hidden = this.toMemory.hidden = !chat;
    fill(this.title, chat ? this.#name : words.memory);
    this.head.classList.toggle("inner", !chat);
    (chat ? this.toMemory : this.back).focus();
    if (!chat) this.memory.open();
  }

  #watch() {
    const reload = () => document.hidden || this.#load();
    this.session.addEventListener("change", () => this.#load());
    this.session.addEventListener("forget", () =>
      this.conversation.forget(() => this.session.forgetOwn()).catch(console.warn),
    );
    this.session.addEventListener("consent", () => this.memory.node.hidden || this.memory.refresh());
    // Timers sleep in a hidden tab and in the back-forward cache.
    document.addEventListener("visibilitychange", reload);
  }
}
