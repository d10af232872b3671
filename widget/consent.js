import { canStore } from "./shelf.js";

/** What the page's consent tool says about remembering a shopper between visits. */
export class Consent {
  /**
   * @param {Embed} embed
   * @param {() => unknown} onChange
   */
  constructor(embed, onChange) {
    this.embed = embed;
    for (const name of [
      "visitorConsentCollected",
      "wp_listen_for_consent_change",
      "wp_consent_type_defined",
    ]) {
      document.addEventListener(name, onChange);
    }
    this.ready = new Promise((resolve) => {
      if (!window.Shopify?.loadFeatures) return resolve(true);
      setTimeout(resolve, 2000);
      window.Shopify.loadFeatures([{ name: "consent-tracking-api", version: "0.1" }], () => {
        resolve(true);
        setTimeout(onChange);
      });
    });
  }

  /**
   * "waiting" is no reason to start remembering, and no reason to erase. "unasked" means the page has no tool.
   * @returns {"yes" | "no" | "waiting" | "unasked"}
   */
  get answer() {
    const { Shopify, wp_has_consent, waitfor_consent_hook, wp_consent_type } = window;
    // WordPress says yes to everything until a banner has set the type.
    const bannerDue = waitfor_consent_hook && wp_consent_type === undefined;
    const granted =
      this.embed.granted ??
      Shopify?.customerPrivacy?.preferencesProcessingAllowed?.() ??
      (bannerDue ? undefined : wp_has_consent?.("preferences"));
    if (granted !== undefined) return granted ? "yes" : "no";
    return bannerDue || Shopify?.loadFeatures || this.embed.options.consent === "required"
      ? "waiting"
      : "unasked";
  }

  /** A browser that blocks storage could not come back for a subject, nor to erase it. */
  get allows() {
    return canStore() && (this.answer === "yes" || this.answer === "unasked");
  }
}
