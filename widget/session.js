import { refused, request } from "./api.js";
import { Consent } from "./consent.js";
import { emit } from "./dom.js";
import { Shelf } from "./shelf.js";
import { after, oneAtATime } from "./timing.js";

/**
 * The shopper's token and all that is done with it. With consent it is kept for every tab until the
 * server's date; without, for this tab only. It fires "change" when what is on screen may be out of date,
 * and "forget" when the shopper has asked for that in another tab.
 */
export class Session extends EventTarget {
  #timer = 0;
  #inTurn = oneAtATime();

  /** @param {Embed} embed */
  constructor(embed) {
    super();
    this.api = embed.api;
    this.shared = new Shelf("localStorage", embed.key);
    this.own = new Shelf("sessionStorage", embed.key);
    this.declined = new Shelf("localStorage", `${embed.key}:declined`);
    // A failure leaves the token as it was, so the next page or message tries again.
    const follow = () => this.followConsent().catch(console.warn);
    this.consent = new Consent(embed, follow);
    this.tabs = new BroadcastChannel(embed.key);
    this.tabs.onmessage = ({ data }) => this.dispatchEvent(new Event(data));
    addEventListener("storage", ({ key }) => (key ?? embed.key).startsWith(embed.key) && this.#changed());
    follow();
  }

  /** @returns {Pass | undefined} */
  get pass() {
    clearTimeout(this.#timer);
    for (const shelf of [this.own, this.shared]) {
      const pass = shelf.get();
      const left = pass ? Date.parse(pass.expires_at) - pass.ahead - Date.now() : 0;
      if (left > 0) {
        this.#timer = after(left, () => this.pass ?? this.#changed());
        return pass;
      }
      shelf.set();
    }
    return undefined;
  }

  get wanted() {
    return this.consent.allows && !this.declined.get();
  }

  /** Makes sure that there is a session, and that it keeps no more than is allowed. */
  async ensure() {
    await this.followConsent();
    if (this.pass) return;
    const response = await request("POST", `${this.api}/sessions`, { body: { remember: this.wanted } });
    const opened = await response.json();
    this.#keep(opened.token, opened);
  }

  /**
   * Calls the API with the token, and drops a token that the server no longer knows.
   * @param {string} method
   * @param {string} path
   * @param {{body?: object, stream?: AbortSignal}} [details]
   */
  async call(method, path, details) {
    const token = this.pass?.token;
    try {
      return await request(method, this.api + path, { ...details, token });
    } catch (error) {
      if (refused(error, 401)) this.#drop(token);
      throw error;
    }
  }

  /**
   * What the server holds, after `change` if one is given. Undefined without a session.
   * @param {object} [change]
   * @returns {Promise<Memory | undefined>}
   */
  async memory(change) {
    const token = this.pass?.token;
    if (!token) return undefined;
    try {
      const memory = await (await this.call(change ? "PATCH" : "GET", "/memory", { body: change })).json();
      if (this.pass?.token !== token) return undefined; // forgotten while the answer was on its way
      this.#keep(token, memory);
      if (change) this.announce();
      return memory;
    } catch (error) {
      if (refused(error, 401)) return undefined;
      throw error;
    }
  }

  /** @param {boolean} remember The shopper's own switch, which outlasts the session. */
  choose(remember) {
    this.declined.set(!remember);
    return this.memory({ remember });
  }

  /** Brings the session in line with consent, one change at a time. */
  followConsent() {
    return this.#inTurn(async () => {
      await this.consent.ready;
      const { pass, consent } = this;
      const withdrawn = pass?.remember && (consent.answer === "no" || this.declined.get());
      // Another tab's lasting session is never replaced: the shopper could no longer erase it.
      const given = pass && !this.shared.get() && consent.answer === "yes" && this.wanted;
      if (withdrawn || given) await this.memory({ remember: !withdrawn });
      this.dispatchEvent(new Event("consent"));
    });
  }

  async forget() {
    // A tab can have its own session beside the one that the others share.
    while (this.pass) await this.#erase();
    this.tabs.postMessage("forget");
  }

  /** Without consent each tab has a session of its own, which only that tab can erase. */
  async forgetOwn() {
    if (this.pass?.remember === false) await this.#erase();
    else this.#changed();
  }

  async #erase() {
    const token = this.pass?.token;
    await this.call("DELETE", "/memory").catch((error) => {
      if (!refused(error, 401)) throw error;
    });
    this.#drop(token);
  }

  /** @param {"click" | "cart"} type Counted for the shop's dashboard, so a lost one is no matter. */
  count(type) {
    if (this.pass) this.call("POST", "/events", { body: { type } }).catch(console.warn);
  }

  /** Tells other tabs, and the page, that the server now holds something else. */
  announce() {
    this.tabs.postMessage("change");
    emit("memory", { reference: this.pass?.reference ?? null });
  }

  /**
   * @param {string} token
   * @param {Pick<Memory, "reference" | "remember" | "expires_at" | "now">} from
   */
  #keep(token, { reference, remember, expires_at, now }) {
    const [shelf, other] = remember ? [this.shared, this.own] : [this.own, this.shared];
    // Latency is ignored, or each read would rewrite the pass and wake the other tabs.
    const measured = Date.parse(now) - Date.now() || 0;
    const known = shelf.get()?.ahead;
    const ahead = Math.abs(measured - known) < 20_000 ? known : measured;
    shelf.set({ token, reference, remember, expires_at, ahead });
    if (other.get()?.token === token) other.set();
  }

  /** @param {string | undefined} token */
  #drop(token) {
    for (const shelf of [this.own, this.shared]) if (shelf.get()?.token === token) shelf.set();
    this.announce();
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
