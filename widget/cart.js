import { emit } from "./dom.js";

/** The shop's cart said no. Its message is the shop's own, and is shown to the shopper. */
export class CartRefusal extends Error {}

/** Adds to the cart of the platform that the page runs on, or lets the page do it. */
export class Cart {
  /** @param {string | undefined} named The script tag's `data-cart`. */
  constructor(named) {
    this.named = named;
  }

  get platform() {
    if (this.named) return this.named;
    if (window.Shopify?.routes || window.Shopify?.actions) return "shopify";
    return document.body.matches(".woocommerce-js, .woocommerce-no-js") ? "woocommerce" : "none";
  }

  /** @param {Variant} variant */
  takes(variant) {
    return this.platform === "custom" || (this.platform !== "none" && !!platformId(variant));
  }

  /**
   * @param {Product} product
   * @param {Variant} variant
   */
  async add(product, variant) {
    /** @type {unknown[]} */
    const answers = [];
    emit("add", { product, variant, respondWith: (/** @type {unknown} */ answer) => answers.push(answer) });
    if (answers.length) {
      await Promise.all(answers).catch((error) => {
        throw new CartRefusal(error?.message);
      });
    } else if (this.platform === "shopify") await addOnShopify(variant);
    else if (this.platform === "woocommerce") await addOnWooCommerce(variant);
    else throw new Error("shopmem: no listener answered shopmem:add.");
    emit("added", { product, variant });
  }
}

/** @param {Variant} variant */
function platformId({ id }) {
  return id?.match(/^(?:gid:\/\/shopify\/ProductVariant\/)?(\d+)$/)?.[1];
}

/**
 * @param {string} url
 * @param {object} body
 * @param {Record<string, string>} [extra]
 */
async function postToCart(url, body, extra) {
  const headers = { "Content-Type": "application/json", ...extra };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  // A password page or a bot check answers 200 with HTML, which must not pass for success.
  return { ok: response.ok, answer: await response.json() };
}

/** @param {Variant} variant */
async function addOnShopify(variant) {
  const { actions, routes } = window.Shopify ?? {};
  if (actions?.updateCart) {
    const merchandiseId = `gid://shopify/ProductVariant/${platformId(variant)}`;
    const { userErrors, warnings } = await actions.updateCart({ lines: [{ merchandiseId, quantity: 1 }] });
    // Too little stock is only a warning, though nothing was added.
    const problem = userErrors?.[0] ?? warnings?.find(({ code }) => code?.startsWith("MERCHANDISE"));
    if (problem) throw new CartRefusal(problem.message);
    return;
  }
  const items = [{ id: Number(platformId(variant)), quantity: 1 }];
  const { ok, answer } = await postToCart(`${routes?.root ?? "/"}cart/add.js`, { items });
  // Also after a refusal, which may still have changed the cart.
  document.documentElement.dispatchEvent(new CustomEvent("cart:refresh", { bubbles: true }));
  if (!ok)
    throw new CartRefusal(typeof answer.description === "string" ? answer.description : answer.message);
}

/** @param {Variant} variant */
async function addOnWooCommerce(variant) {
  // WordPress names its API's root, which differs in a subfolder and with plain permalinks.
  const root = document.querySelector('link[rel="https://api.w.org/"]')?.getAttribute("href") ?? "/wp-json/";
  const cart = `${root}wc/store/v1/cart`;
  const Nonce = (await fetch(cart, { cache: "no-store" })).headers.get("Nonce") ?? "";
  /** @param {object[]} variation */
  const post = (variation) =>
    postToCart(`${cart}/add-item`, { id: Number(variant.id), quantity: 1, variation }, { Nonce });
  // The id alone is safest, since a term's name may differ from the slug that WooCommerce expects.
  let { ok, answer } = await post([]);
  if (answer.code === "woocommerce_rest_missing_variation_data") {
    ({ ok, answer } = await post(
      Object.entries(variant.options).map(([attribute, value]) => ({ attribute, value })),
    ));
  }
  if (!ok) throw new CartRefusal(withoutMarkup(answer.message ?? ""));
  document.body.dispatchEvent(new CustomEvent("wc-blocks_added_to_cart", { bubbles: true, detail: {} }));
  window.jQuery?.(document.body).trigger("wc_fragment_refresh");
}

/** @param {string} html WooCommerce's messages are HTML, and Trusted Types rules out the browser's parser. */
function withoutMarkup(html) {
  /** @type {Record<string, string>} */
  const named = { quot: '"', amp: "&", lt: "<", gt: ">", mdash: "—", ldquo: "“", rdquo: "”", nbsp: " " };
  return html
    .replace(/<[^>]*>/g, "")
    .replace(/&(?:#(\d+)|(\w+));/g, (all, code, name) =>
      code ? String.fromCodePoint(code) : (named[name] ?? all),
    );
}
