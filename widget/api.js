/** The server said no. Its status is 0 when a stream failed after it began. */
export class Refusal extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`shopmem: the request failed (${status})`);
    this.status = status;
  }
}

/**
 * @param {unknown} error
 * @param {number} status
 */
export function refused(error, status) {
  return error instanceof Refusal && error.status === status;
}

/**
 * Calls the server. No type is named for the body, which spares a call without a token its CORS preflight.
 * @param {string} method
 * @param {string} url
 * @param {{token?: string, body?: object, stream?: AbortSignal}} details
 */
export async function request(method, url, { token, body, stream }) {
  const response = await fetch(url, {
    method,
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(stream && { Accept: "text/event-stream" }),
    },
    body: JSON.stringify(body),
    credentials: "omit",
    // So that a click, a withdrawal or an erasure still arrives when the shopper leaves the page.
    keepalive: !stream && method !== "GET",
    signal: stream ?? AbortSignal.timeout(15_000),
  });
  if (!response.ok) throw new Refusal(response.status);
  return response;
}

/**
 * Reads a turn's events to their end.
 * @param {Response} response
 * @param {(part: {text?: string, products?: Product[]}) => void} onPart
 * @returns {Promise<Turn>}
 */
export async function readTurn(response, onPart) {
  const reader = /** @type {ReadableStream} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unread + chunk.value).split(/\r?\n\r?\n/);
    unread = events.pop() ?? "";
    for (const event of events) {
      // Not ".", which stops at the Unicode line separators that JSON leaves as they are.
      const [, name, data] = event.match(/event: ?(\w+)\r?\ndata:([^\n]*)/) ?? [];
      if (name === "done") return JSON.parse(data);
      if (name === "text" || name === "products") onPart(JSON.parse(data));
    }
  }
  throw new Refusal(0);
}
