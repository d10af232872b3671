import { CartRefusal } from "./cart.js";
import { emit, fill, h, icon } from "./dom.js";
import { put } from "./format.js";
import { words } from "./locales/en.js";
import { safeUrl, thumbnail } from "./urls.js";

/** @typedef {import("./panel.js").Context} Context */

/** One product: its picture, price and stock, a variant picker, and a way to buy it. */
export class Card {
  /**
   * @param {Product} product
   * @param {Context} context
   */
  constructor(product, context) {
    this.product = product;
    this.context = context;
    const { title, variants } = product;
    this.url = safeUrl(product.url);
    this.buyable = variants.some((variant) => context.cart.takes(variant));
    /** @type {Variant | undefined} With several, none until the shopper picks: a guessed size gets returned. */
    this.variant = variants.length === 1 ? variants[0] : undefined;
    this.picker = variants.length > 1 ? this.#picker() : undefined;
    this.offer = h("p", "offer");
    this.action = h("div", "action");
    this.problem = h("p", "problem");
    const name = this.url ? this.#link("title", title) : h("span", "title", {}, title);
    name.dir = "auto";
    const about = h("div", "about", {}, name, this.offer, this.picker);
    this.node = h("li", "card", {}, this.#picture(), about, this.action, this.problem);
    this.#show();
    context.embed.shop().then((shop) => this.#nameBrand(name, shop), console.warn);
  }

  /**
   * Only where it tells something: many catalogs give the shop itself as every product's brand.
   * @param {Element} name
   * @param {Shop} shop
   */
  #nameBrand(name, shop) {
    const brand = this.product.brand ?? "";
    const holds = (/** @type {string} */ text, /** @type {string} */ part) =>
      text.toLowerCase().includes(part.toLowerCase());
    if (!holds(this.product.title, brand) && !holds(brand, shop.name))
      name.before(h("p", "brand", { dir: "auto" }, brand));
  }

  #picture() {
    const src = safeUrl(this.product.image);
    const box = h("div", "picture", { onclick: () => this.node.querySelector("a")?.click() });
    const onerror = () => fill(box, icon("bag"));
    return fill(
      box,
      src ? h("img", "", { alt: "", loading: "lazy", onerror, src: thumbnail(src) }) : icon("bag"),
    );
  }

  /**
   * @param {string} className
   * @param {string} text
   */
  #link(className, text) {
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      this.context.session.count("click");
      if (!emit("product", { product: this.product, variant: this.variant })) event.preventDefault();
    };
    return h("a", className, { href: this.url, onclick }, text);
  }

  #picker() {
    const { variants, title } = this.product;
    const prompt = Object.keys(variants[0].options).join(" / ") || words.choose;
    const choices = variants.map(({ options, sku, in_stock }, index) => {
      const name = Object.values(options).join(" / ") || sku || index + 1;
      return h("option", "", {}, in_stock === false ? `${name} (${words.soldOut})` : `${name}`);
    });
    const properties = { ariaLabel: `${prompt}: ${title}`, dir: "auto" };
    const picker = h("select", "", properties, h("option", "", {}, prompt), ...choices);
    picker.onchange = () => {
      this.variant = variants[picker.selectedIndex - 1];
      this.#show();
    };
    return picker;
  }

  #show() {
    const { product, variant } = this;
    const { price, was_price, in_stock } = variant ?? product;
    const money = (/** @type {string} */ amount) => this.context.format.money(amount, product.currency);
    const varies = !variant && new Set(product.variants.map((each) => Number(each.price ?? price))).size > 1;
    fill(
      this.offer,
      price && h("b", "", {}, put(varies ? words.from : "{}", money(price))),
      was_price && h("s", "", {}, h("span", "unseen", {}, `${words.was} `), money(was_price)),
      in_stock !== null &&
        h("span", in_stock ? "stock in" : "stock", {}, in_stock ? words.inStock : words.soldOut),
    );
    fill(this.problem);
    if (this.buyable && in_stock !== false && (!variant || this.context.cart.takes(variant))) {
      const button = this.#label(h("button"), false);
      button.onclick = () => this.#add(button);
      fill(this.action, button);
    } else {
      const link = this.url && this.#link("pill", words.view);
      if (link) link.ariaLabel = `${words.view}: ${product.title}`;
      fill(this.action, link);
    }
  }

  /** @param {HTMLButtonElement} button */
  async #add(button) {
    const { cart, session, announce } = this.context;
    if (button.ariaDisabled) return;
    if (!this.variant) {
      this.picker?.focus();
      return this.#refuse(words.chooseFirst);
    }
    // Not `disabled`, which would drop the keyboard's focus.
    button.ariaDisabled = "true";
    fill(this.problem);
    try {
      await cart.add(this.product, this.variant);
      session.count("cart");
      announce(`${this.#label(button, true).ariaLabel}`);
    } catch (error) {
      console.warn(error);
      this.#label(button, false);
      this.#refuse((error instanceof CartRefusal && error.message) || words.notAdded);
    }
    button.ariaDisabled = null;
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {boolean} added
   */
  #label(button, added) {
    const text = added ? words.added : words.add;
    button.className = added ? "pill added" : "pill solid";
    button.ariaLabel = `${text}: ${this.product.title}`;
    return fill(button, icon(added ? "done" : "add"), text);
  }

  /** @param {string} reason */
  #refuse(reason) {
    fill(this.problem, reason);
    this.context.announce(reason);
  }
}
