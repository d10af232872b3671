import { refused } from "./api.js";
import { fill, h } from "./dom.js";
import { beingEdited, factEditor, factName } from "./fact.js";
import { put } from "./format.js";
import { words } from "./locales/en.js";
import { after, oneAtATime } from "./timing.js";
import { safeUrl } from "./urls.js";
import { dots, outage } from "./waiting.js";

/** @typedef {() => Promise<Memory | undefined>} Change Resolves to what the server holds afterwards. */

/** Shows what the server holds about the shopper and until when, and lets them change or erase it. */
export class MemoryView {
  #inTurn = oneAtATime();
  #timer = 0;

  /**
   * @param {import("./panel.js").Context} context
   * @param {() => Promise<void>} forget
   */
  constructor(context, forget) {
    this.context = context;
    this.forget = forget;
    this.body = h("div", "memory");
    this.notice = h("p");
    const properties = { role: "region", ariaLabel: words.memory, tabIndex: 0, hidden: true };
    this.node = h("div", "scroll", properties, this.body, this.notice);
  }

  /** Starts empty, since what was drawn last time may have ended. */
  open() {
    fill(this.body, h("div", "outage", {}, dots()));
    fill(this.notice);
    return this.refresh();
  }

  async refresh() {
    const { session, announce } = this.context;
    try {
      await this.#show(() => session.memory());
    } catch (error) {
      console.warn(error);
      announce(words.unavailable);
      if (beingEdited(this.body)) return;
      // With the reference, the shopper can still ask the shop.
      const reference = session.pass?.reference;
      this.#draw(
        outage(() => this.refresh()),
        reference && h("dl", "box", {}, referenceEntry(reference)),
      );
    }
  }

  /**
   * Whether or not it goes through, what is drawn next is what the server says is true.
   * @param {Change} change
   */
  async #apply(change, success = "") {
    try {
      await this.#show(change);
      this.#tell(success);
    } catch (error) {
      console.warn(error);
      await this.refresh();
      this.#tell(refused(error, 422) ? words.notKept : words.notSaved, "problem");
    }
  }

  /** @param {string} text A problem stays on screen; a success goes by itself. */
  #tell(text, kind = "") {
    fill(this.notice, text).className = `notice ${kind}`;
    this.context.announce(text);
    clearTimeout(this.#timer);
    if (!kind) this.#timer = after(6000, () => fill(this.notice));
  }

  /** @param {Change} change */
  async #show(change) {
    const [shop, memory] = await Promise.all([this.context.embed.shop(), this.#inTurn(change)]);
    if (memory && beingEdited(this.body)) return;
    const privacy = safeUrl(shop.privacy_url);
    const onclick = () => this.#apply(() => this.forget().then(() => undefined), words.forgotten);
    this.#draw(
      h("div", "box", {}, this.#remember(shop, memory)),
      memory?.remember && shop.memory === "layered" && this.#facts(shop, memory),
      memory ? this.#held(shop, memory) : h("p", "box empty", {}, words.nothing),
      memory && h("button", "pill danger", { id: "forget", onclick }, words.forget),
      privacy && h("a", "", { id: "privacy", href: privacy }, words.privacy),
    );
  }

  /** @param {import("./dom.js").Child[]} parts The focus stays on the control that had it. */
  #draw(...parts) {
    const { body } = this;
    const focused = body.querySelector(":focus")?.id;
    fill(body, ...parts);
    /** @type {HTMLElement | null} */
    const same = body.querySelector(`[id="${CSS.escape(focused ?? "")}"]`);
    if (focused) (same ?? this.node).focus();
  }

  /**
   * @param {Shop} shop
   * @param {Memory | undefined} memory
   */
  #remember(shop, memory) {
    const { session, format } = this.context;
    const checked = memory?.remember ?? session.wanted;
    const disabled = !checked && !session.consent.allows;
    const on = put(words.rememberOn, format.duration(shop.clocks.session));
    const why = disabled ? words.noConsent : checked ? on : words.rememberOff;
    return this.#switch(words.remember, why, { id: "remember", checked, disabled }, () =>
      session.choose(!checked),
    );
  }

  /**
   * @param {Shop} shop
   * @param {Memory} memory
   */
  #facts(shop, { facts, facts_expire_at, keep_facts }) {
    const { session, format } = this.context;
    const why = put(words.keepFactsWhy, format.duration(shop.clocks.session));
    const keep = this.#switch(words.keepFacts, why, { id: "keep", checked: keep_facts }, () =>
      session.memory({ keep_facts: !keep_facts }),
    );
    const entries = Object.entries(facts).map(([key, value]) => {
      const editor = factEditor(key, value, (corrected) =>
        this.#apply(() => session.memory({ facts: { [key]: corrected } }), words.saved),
      );
      return entry(factName(key), editor, this.#until(facts_expire_at[key]), "long");
    });
    return h("div", "box", {}, keep, entries.length > 0 && h("dl", "", {}, ...entries));
  }

  /**
   * @param {Shop} shop
   * @param {Memory} memory
   */
  #held(shop, { subject, transcript, summary, reference }) {
    return h(
      "dl",
      "box",
      {},
      entry(words.subject, subject?.text ?? words.none, this.#until(subject?.expires_at)),
      entry(words.messages, `${transcript.length || words.none}`, this.#until(transcript.at(-1)?.expires_at)),
      summary && entry(words.summary, summary.text, this.#until(summary.expires_at), "long"),
      entry(words.record, "", put(words.recordWhy, this.context.format.duration(shop.clocks.anonymise))),
      referenceEntry(reference),
    );
  }

  /**
   * @param {string} label
   * @param {string} why
   * @param {Partial<HTMLInputElement>} state
   * @param {Change} toggle
   */
  #switch(label, why, state, toggle) {
    const input = h("input", "", { type: "checkbox", role: "switch", ...state });
    input.onclick = (event) => {
      // It moves only once the server agrees.
      event.preventDefault();
      this.#apply(toggle);
    };
    return h("label", "row", {}, h("span", "", {}, h("b", "", {}, label), h("small", "", {}, why)), input);
  }

  /** @param {string | undefined} end */
  #until(end) {
    return end && put(words.until, this.context.format.date(end));
  }
}

/** @param {string} reference */
function referenceEntry(reference) {
  return entry(words.reference, h("code", "", {}, reference), words.referenceWhy);
}

/**
 * @param {string} name
 * @param {Node | string} value
 * @param {string | undefined} note
 */
function entry(name, value, note, kind = "") {
  return h(
    "div",
    `entry ${kind}`,
    {},
    h("dt", "", {}, name),
    value && h("dd", "value", { dir: "auto" }, value),
    note && h("dd", "note", {}, note),
  );
}
