/** The query parameters by which shops name a product, as in shopmem/catalog/search/pages.py. */
const PRODUCT_PARAMETERS = "id id_product p pid product product_id productid products_id".split(" ");

/** Which page is open. The rest of its query stays here: it can hold a search, an email address or an ad's id. */
export function pageAddress() {
  const { origin, pathname, search, hash } = location;
  const named = [...new URLSearchParams(search)].filter(([key]) => PRODUCT_PARAMETERS.includes(key));
  const query = named.length ? `?${new URLSearchParams(named)}` : "";
  const route = hash.match(/^#[/!][^?]*/)?.[0] ?? "";
  return (origin + pathname + query + route).slice(0, 2000);
}

/**
 * The address if it is safe to link to or load, which `javascript:` and `data:` are not.
 * @param {string | null} url
 */
export function safeUrl(url, schemes = /^https?:/) {
  try {
    const { href } = new URL(url ?? "", location.href);
    return url && schemes.test(href) ? href : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} url Shopify's catalogs name the original photo, often megabytes, which its CDN can shrink. */
export function thumbnail(url) {
  const address = new URL(url);
  if (address.host === "cdn.shopify.com" || address.pathname.startsWith("/cdn/shop/"))
    address.searchParams.set("width", "200");
  return address.href;
}
