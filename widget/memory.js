import { fill, h, iconButton, safeUrl } from "./dom.js";
import { put } from "./format.js";
import { words } from "./locales/en.js";

/** Shows what the server holds about the shopper and until when, and lets them change or erase it. */
export class MemoryView {
  /** @type {Shop | undefined} */
  shop;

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
    this.node = h("div", "scroll", properties, this.notice, this.body);
  }

  /**
   * Makes a change, if given one, and then draws what the server says is true.
   * @param {() => Promise<unknown>} [change]
   * @param {string} [success]
   */
  async refresh(change, success = "") {
    let [notice, failed] = [success, false];
    const fail = (/** @type {unknown} */ error) => {
      console.warn(error);
      [notice, failed] = [change ? words.notSaved : words.unavailable, true];
    };
    await change?.().catch(fail);
    await this.context.session.memory().then((memory) => this.#draw(memory), fail);
    if (!change && !failed) return;
    fill(this.notice, notice).className = failed ? "notice problem" : "notice";
    if (notice) this.node.scrollTop = 0;
    this.context.announce(notice);
  }

  /** @param {Memory | undefined} memory */
  #draw(memory) {
    const { shop, body } = this;
    if (!shop) return;
    const focused = body.querySelector(":focus")?.id;
    const privacy = safeUrl(shop.privacy_url);
    const onclick = () => this.refresh(this.forget, words.forgotten);
    fill(
      body,
      this.#switches(shop, memory),
      memory ? this.#held(shop, memory) : h("p", "box empty", {}, words.nothing),
      memory && h("button", "pill danger", { id: "forget", onclick }, words.forget),
      privacy && h("a", "", { id: "privacy", href: privacy }, words.privacy),
    );
    /** @type {HTMLElement | null} */
    const same = body.querySelector(`[id="${focused}"]`);
    if (focused) (same ?? this.node).focus();
  }

  /**
   * @param {Shop} shop
   * @param {Memory | undefined} memory
   */
  #switches(shop, memory) {
    const { session, format } = this.context;
    const lifetime = format.duration(shop.clocks.session);
    const checked = memory?.remember ?? session.wanted;
    const disabled = !checked && !session.consent.allows;
    const why = disabled ? words.noConsent : checked ? put(words.rememberOn, lifetime) : words.rememberOff;
    return h(
      "div",
      "box",
      {},
      this.#switch(words.remember, why, { id: "remember", checked, disabled }, (on) => session.choose(on)),
      shop.memory === "layered" &&
        memory &&
        this.#switch(
          words.keepFacts,
          put(words.keepFactsWhy, lifetime),
          { id: "keep", checked: checked && memory.keep_facts, disabled: !checked },
          (keep_facts) => session.memory({ keep_facts }),
        ),
    );
  }

  /**
   * @param {string} label
   * @param {string} why
   * @param {Partial<HTMLInputElement>} state
   * @param {(on: boolean) => Promise<unknown>} change
   */
  #switch(label, why, state, change) {
    const input = h("input", "", { type: "checkbox", role: "switch", ...state });
    input.onchange = () => {
      // It moves only once the server agrees.
      const on = input.checked;
      input.checked = !on;
      this.refresh(() => change(on));
    };
    return h("label", "row", {}, h("span", "", {}, h("b", "", {}, label), h("small", "", {}, why)), input);
  }

  /**
   * @param {Shop} shop
   * @param {Memory} memory
   */
  #held(shop, { subject, transcript, facts, keep_facts, expires_at, reference }) {
    const { format } = this.context;
    const until = (/** @type {string | undefined} */ end) => end && put(words.until, format.date(end));
    const chatEnds = until(transcript.at(-1)?.expires_at);
    const chat = shop.memory === "layered" && chatEnds ? `${chatEnds} · ${words.earlier}` : chatEnds;
    return h(
      "dl",
      "box",
      {},
      entry(words.subject, subject?.text ?? words.none, until(subject?.expires_at)),
      entry(words.messages, transcript.length ? `${transcript.length}` : words.none, chat),
      ...Object.entries(facts).map(([key, value], index) =>
        entry(
          key.replaceAll("_", " "),
          this.#fact(key, value, index),
          keep_facts ? until(expires_at) : chatEnds,
        ),
      ),
      entry(words.record, "", put(words.recordWhy, format.duration(shop.clocks.anonymise))),
      entry(words.reference, h("code", "", {}, reference), words.referenceWhy),
    );
  }

  /**
   * @param {string} key
   * @param {string} value
   * @param {number} index
   */
  #fact(key, value, index) {
    /** @param {string | null} corrected */
    const save = (corrected) =>
      this.refresh(() => this.context.session.memory({ facts: { [key]: corrected } }), words.saved);
    const input = h("input", "", { id: `fact${index}`, value, ariaLabel: key, dir: "auto", maxLength: 200 });
    input.onchange = () => save(input.value.trim() || null);
    const remove = iconButton("close", put(words.remove, key), () => save(null));
    remove.id = `remove${index}`;
    return h("span", "fact", {}, input, remove);
  }
}

/**
 * @param {string} name
 * @param {Node | string} value
 * @param {string | undefined} note
 */
function entry(name, value, note) {
  return h(
    "div",
    "entry",
    {},
    h("dt", "", {}, name),
    value && h("dd", "value", { dir: "auto" }, value),
    note && h("dd", "note", {}, note),
  );
}
