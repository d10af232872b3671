import { readTurn, refused } from "./api.js";
import { Composer } from "./composer.js";
import { emit, fill, focusBox, h, icon } from "./dom.js";
import { Exchange } from "./exchange.js";
import { put } from "./format.js";
import { words } from "./locales/en.js";
import { Scroller } from "./scroller.js";
import { Shelf } from "./shelf.js";
import { after, oneAtATime } from "./timing.js";
import { pageAddress } from "./urls.js";
import { outage } from "./waiting.js";

const TURN_TIMEOUT = 90_000;

/** The chat. The server's transcript is the truth, so every page and tab draws the same thing from it. */
export class Conversation {
  /** @type {Exchange[]} */
  #exchanges = [];
  /** Reads and sends take turns, so an old read never undoes a new reply. */
  #inTurn = oneAtATime();
  #stop = new AbortController();
  #waiting = 0;
  #timer = 0;
  /** @type {Shop | undefined} */
  #shop;
  /** @type {(() => unknown) | undefined} Set while the outage is on screen. */
  #reconnect;
  /** @type {{id: string, message: string, at: number} | undefined} */
  #cutOff;

  /** @param {import("./panel.js").Context} context */
  constructor(context) {
    this.context = context;
    this.unanswered = new Shelf("sessionStorage", `${context.embed.key}:unanswered`);
    // Taken at once, so that the shopper's words leave the browser's storage even if the panel stays closed.
    this.#cutOff = this.unanswered.get();
    this.unanswered.set();
    this.welcome = h("div", "exchange");
    this.list = h("div", "exchanges");
    this.suggestions = h("div", "chips suggestions");
    const properties = { role: "region", ariaLabel: words.conversation, tabIndex: 0 };
    this.log = h("div", "scroll log", properties, this.welcome, this.list, this.suggestions);
    this.scroller = new Scroller(this.log, this.list);
    this.composer = new Composer((text) => !this.#waiting && !!this.send(text));
    this.node = h("div", "view", {}, this.log, this.composer.node);
  }

  /** @param {Shop} shop */
  greet(shop) {
    this.#shop = shop;
    this.#reconnect = undefined;
    const lifetime = put(words.lifetime, this.context.format.duration(shop.clocks.transcript));
    const parts = [
      h("p", "caption", {}, icon("memory"), lifetime),
      h("p", "bubble", { dir: "auto" }, shop.greeting),
    ];
    this.scroller.follow(() => fill(this.welcome, ...parts));
    this.#draw();
  }

  /** @param {() => unknown} retry */
  unavailable(retry) {
    this.#reconnect = retry;
    fill(this.welcome, outage(this.#keepingFocus(retry)));
    this.context.announce(words.unavailable);
  }

  /** Draws what the server holds, and keeps messages that have had no answer yet. */
  refresh() {
    return this.#inTurn(async () => {
      const memory = await this.context.session.memory();
      const transcript = memory?.transcript ?? [];
      const saved = transcript.flatMap((said, index) => {
        if (said.role === "user") return [];
        const known = this.#exchanges.find(({ id }) => id === said.id);
        const exchange = known ?? new Exchange(said.id, transcript[index - 1].text, this.context);
        exchange.finish({ ...said, reply: said.text });
        return exchange;
      });
      this.#keep([...saved, ...this.#exchanges.filter(({ turn }) => !turn)]);
      clearTimeout(this.#timer);
      this.#timer = 0;
      if (memory && saved.length)
        this.#expireIn(Date.parse(transcript[0].expires_at) - Date.parse(memory.now));
    });
  }

  /** Picks up a message that the last page sent but saw no answer to. Its id keeps it from counting twice. */
  resume() {
    if (!this.#cutOff) return;
    const { id, message, at } = this.#cutOff;
    this.#cutOff = undefined;
    const fresh = Date.now() - at < TURN_TIMEOUT && this.context.session.pass;
    if (fresh && !this.#exchanges.some((each) => each.id === id))
      this.#ask(new Exchange(id, message, this.context));
  }

  /** @param {string} message */
  send(message) {
    // `randomUUID` is missing on plain HTTP pages.
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    return this.#ask(new Exchange(id, message, this.context));
  }

  /**
   * Stops what is in flight, so that nothing is sent again to a new session, then erases.
   * @param {() => Promise<void>} erase
   */
  forget(erase) {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.#cutOff = undefined;
    return this.#inTurn(async () => {
      this.unanswered.set();
      await erase();
      this.#keep([]);
    });
  }

  /** @param {Exchange[]} exchanges Once the last reply is gone, so is the copy that was announced. */
  #keep(exchanges) {
    const last = this.#exchanges.at(-1);
    if (last && !exchanges.includes(last)) this.context.announce("");
    this.#exchanges = exchanges;
    this.#draw();
  }

  /** @param {Exchange} exchange */
  #ask(exchange) {
    const { signal } = this.#stop;
    this.#waiting++;
    exchange.wait();
    this.#exchanges = [...this.#exchanges.filter((each) => each !== exchange), exchange];
    this.#draw();
    this.scroller.rest();
    return this.#inTurn(async () => {
      try {
        this.#answered(exchange, await this.#fetchTurn(exchange, signal));
      } catch (error) {
        this.#failed(exchange, error);
      }
      this.#waiting--;
      this.#draw();
      return exchange.turn;
    });
  }

  /**
   * @param {Exchange} exchange
   * @param {AbortSignal} stopped
   */
  async #fetchTurn(exchange, stopped) {
    const { session, embed } = this.context;
    const { id, message } = exchange;
    const body = { id, message, locale: embed.locale, page: pageAddress() };
    const stream = AbortSignal.any([stopped, AbortSignal.timeout(TURN_TIMEOUT)]);
    const post = async () => {
      stream.throwIfAborted();
      await session.ensure();
      this.unanswered.set({ id, message, at: Date.now() });
      return session.call("POST", "/chat", { body, stream });
    };
    const response = await post().catch((error) => (refused(error, 401) ? post() : Promise.reject(error)));
    return readTurn(response, (part) => this.scroller.follow(() => exchange.grow(part)));
  }

  /**
   * @param {Exchange} exchange
   * @param {Turn} turn
   */
  #answered(exchange, turn) {
    this.unanswered.set();
    this.scroller.follow(() => exchange.finish(turn));
    // Once and whole: a live region on the stream itself would stutter.
    this.context.announce([turn.reply, ...turn.products.map(({ title }) => title)].join("\n"));
    this.context.session.announce();
    if (!this.#timer && this.#shop) this.#expireIn(this.#shop.clocks.transcript * 1000);
    this.#reconnect?.();
    emit("reply", turn);
  }

  /**
   * @param {Exchange} exchange
   * @param {unknown} error
   */
  #failed(exchange, error) {
    console.warn(error);
    const reason = refused(error, 429) ? words.tooFast : words.failed;
    const retry = this.#keepingFocus(() => this.#ask(exchange));
    this.scroller.follow(() => exchange.fail(reason, retry));
    this.context.announce(reason);
  }

  #draw() {
    const nodes = this.#exchanges.map(({ node }) => node);
    const last = this.#exchanges.at(-1);
    if (
      nodes.length !== this.list.children.length ||
      nodes.some((node, at) => node !== this.list.children[at])
    ) {
      fill(this.list, ...nodes);
      this.scroller.rest();
    }
    this.composer.wait(this.#waiting > 0);
    const offered = (last ? last.turn : this.#shop)?.suggestions ?? [];
    if (offered.join("") === this.suggestions.textContent) return;
    const chips = offered.map((text) => {
      const onclick = this.#keepingFocus(() => this.send(text));
      return h("button", "pill", { onclick, dir: "auto" }, text);
    });
    this.scroller.follow(() => fill(this.suggestions, ...chips));
  }

  /** @param {() => unknown} action Of a button that goes when it is pressed. */
  #keepingFocus(action) {
    return () => {
      focusBox(this.composer.input, this.log);
      action();
    };
  }

  /** @param {number} milliseconds */
  #expireIn(milliseconds) {
    this.#timer = after(milliseconds + 250, () => this.refresh().catch(console.warn));
  }
}
