import { Card } from "./card.js";
import { fill, h, icon } from "./dom.js";
import { words } from "./locales/en.js";
import { safeUrl } from "./urls.js";
import { dots } from "./waiting.js";

/** One message and its reply on screen, from sent through streaming to answered or failed. */
export class Exchange {
  /** @type {Turn | undefined} */
  turn;
  #cardsShown = "[]";

  /**
   * @param {string} id
   * @param {string} message
   * @param {import("./panel.js").Context} context
   */
  constructor(id, message, context) {
    this.id = id;
    this.message = message;
    this.context = context;
    this.text = h("p", "bubble", { dir: "auto" });
    this.cards = h("ul", "cards");
    this.foot = h("div", "chips");
    this.node = h(
      "div",
      "exchange",
      {},
      h("span", "unseen", {}, words.you),
      h("p", "bubble mine", { dir: "auto" }, message),
      h("span", "unseen", {}, words.assistant),
      this.text,
      this.cards,
      this.foot,
    );
  }

  wait() {
    fill(this.text, dots({ role: "img", ariaLabel: words.typing }));
    fill(this.foot);
  }

  /** @param {{text?: string, products?: Product[]}} part */
  grow({ text, products }) {
    if (products) this.#showCards(products);
    if (!text) return;
    this.text.querySelector(".typing")?.remove();
    this.text.append(text);
  }

  /** @param {Turn} turn */
  finish(turn) {
    this.turn = turn;
    fill(this.text, turn.reply).lang = turn.language;
    this.#showCards(turn.products);
    const links = turn.links.map(({ label, url }) => {
      const href = safeUrl(url, /^(https?|mailto|tel):/);
      return href && h("a", "pill", { href, dir: "auto" }, label, icon("link"));
    });
    fill(this.foot, ...links);
  }

  /**
   * @param {string} reason
   * @param {() => unknown} retry
   */
  fail(reason, retry) {
    fill(this.text);
    this.#showCards([]);
    fill(this.foot, h("p", "problem", {}, reason), h("button", "pill", { onclick: retry }, words.retry));
  }

  /** @param {Product[]} products */
  #showCards(products) {
    // Drawing the same cards again would lose a picked variant and the focus.
    const wanted = JSON.stringify(products);
    if (wanted === this.#cardsShown) return;
    this.#cardsShown = wanted;
    fill(this.cards, ...products.map((product) => new Card(product, this.context).node));
  }
}
