// The script that a shop embeds. It draws the button, and fetches nothing until the shopper engages.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const options = script.dataset;
  if (window.shopmem) return;
  if (!options.store) return console.error('shopmem: add data-store="ID" to the script tag.');

  /** @type {Record<string, string>} */
  const labels = {
    en: "Shopping assistant",
    th: "ผู้ช่วยช้อปปิ้ง",
    ja: "お買い物アシスタント",
    zh: "购物助手",
    es: "Asistente de compras",
    de: "Einkaufsassistent",
    fr: "Assistant d’achat",
    pt: "Assistente de compras",
  };
  const locale = (options.lang || document.documentElement.lang || navigator.language).replace(/_/g, "-");
  const code = locale.toLowerCase().split("-")[0];
  const language = labels[code] ? code : "en";

  const host = document.createElement("shopmem-chat");
  const root = host.attachShadow({ mode: "open" });
  const frame = root.appendChild(document.createElement("div"));
  const launcher = frame.appendChild(document.createElement("button"));
  const icon = launcher.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
  const path = icon.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.ariaHidden = "true";
  path.setAttribute(
    "d",
    "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4M8 9h8m-8 3.5h5",
  );
  Object.assign(launcher, { id: "launcher", ariaLabel: labels[language], ariaExpanded: "false" });
  Object.assign(frame, { id: "frame", lang: language });
  Object.assign(frame.dataset, { position: options.position, theme: options.theme });
  if (CSS.supports("color", options.accent ?? ""))
    host.style.setProperty("--shopmem-accent", options.accent ?? "");
  // A constructed sheet needs nothing from the page's CSP.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("@include loader.css");
  root.adoptedStyleSheets = [sheet];

  /**
   * Makes a request at most once, unless it fails.
   * @template Result
   * @param {(failures: number) => Promise<Result>} request
   */
  function once(request) {
    /** @type {Promise<Result> | undefined} */
    let result;
    let failures = 0;
    return () =>
      (result ??= request(failures).catch((error) => {
        result = undefined;
        failures++;
        throw error;
      }));
  }

  const server = new URL(".", script.src).href;
  const api = `${server}v1/stores/${encodeURIComponent(options.store)}`;
  const key = `shopmem:${options.store}`;
  const shop = once(async () => {
    const signal = AbortSignal.timeout(15_000);
    const response = await fetch(`${api}?locale=${encodeURIComponent(locale)}`, {
      credentials: "omit",
      signal,
    });
    if (!response.ok) throw new Error(`shopmem: the request failed (${response.status})`);
    return response.json();
  });
  /** @type {Embed} */
  const embed = { api, key, locale, options, frame, launcher, shop };
  let wanted = false;
  /** @type {() => Promise<Shopmem>} */
  const panel = once(async (failures) => {
    wanted = true;
    // Browsers remember a failed import, so another try needs another address.
    return (await import(`${server}widget/@version/${language}.js${failures ? `?${failures}` : ""}`)).start(
      embed,
    );
  });

  /** The greeting and the panel's code travel together. The panel reports a greeting that fails. */
  function prepare() {
    shop().catch(console.warn);
    return panel();
  }

  function engaged() {
    try {
      return localStorage[key] || sessionStorage[key] || sessionStorage[`${key}:open`];
    } catch {
      return false;
    }
  }

  window.shopmem = {
    open: async () => (await prepare()).open(),
    async close() {
      if (wanted) await (await panel()).close();
    },
    send: async (text) => (await prepare()).send(text),
    forget: async () => (await panel()).forget(),
    async consent(granted) {
      embed.granted = granted === true;
      if (wanted || engaged()) await (await panel()).consent(granted);
    },
  };
  launcher.onpointerdown = () => prepare().catch(console.warn);
  launcher.onclick = async () => {
    launcher.className = "loading";
    try {
      await window.shopmem?.open();
      launcher.className = "";
    } catch (error) {
      console.warn(error);
      launcher.className = "failed";
    }
  };

  function mount() {
    // Outside the body, where a theme's transforms and page transitions cannot move or remove it.
    document.documentElement.append(host);
    // A shopper who has a session needs the panel's code to follow consent and drop the token on time.
    if (engaged()) panel().catch(console.warn);
    document.dispatchEvent(new CustomEvent("shopmem:ready", { bubbles: true }));
  }
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mount);
  else mount();
})();
