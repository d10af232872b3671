// The sample shop's cart, which is only a number. It shows how a page answers the widget's Add button.
const cart = /** @type {HTMLOutputElement} */ (document.getElementById("cart"));
cart.value = sessionStorage.getItem("demo:cart") ?? "0";

async function addToCart() {
  cart.value = `${Number(cart.value) + 1}`;
  sessionStorage.setItem("demo:cart", cart.value);
}

document.getElementById("buy")?.addEventListener("click", addToCart);
document.addEventListener("shopmem:add", (event) => {
  /** @type {CustomEvent} */ (event).detail.respondWith(addToCart());
});
