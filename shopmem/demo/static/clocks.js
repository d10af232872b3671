// The side panel: what the server holds about this visitor, the three clocks, and what to try next.

/**
 * @typedef {"transcript" | "session" | "anonymise"} Clock
 * @typedef {object} Held
 * @property {string} run
 * @property {number} now
 * @property {Record<Clock, number>} clocks
 * @property {Record<Clock, number | null>} ends
 * @property {string[]} transcript
 * @property {string | null} subject
 * @property {{intent: string, outcome: string, hint: string}[]} record
 */

const DAY = 86400;
/** @type {Record<Clock, number>} */
const SKIPS_TO_DAY = { transcript: 1, session: 31, anonymise: 91 };
const all = (/** @type {string} */ selector) => [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector)),
];
const base = `/demo/${all("#clocks")[0].dataset.store}`;

/** @type {{run?: string, reference?: string, began?: number}} */
let visitor = JSON.parse(localStorage.getItem("demo:visitor") ?? "{}");
/** @type {Held} */
let held;
let readAt = 0;

const now = () => held.now + (Date.now() - readAt) / 1000;
const day = () => Math.floor((now() - (visitor.began ?? now())) / DAY);

async function read() {
  held = await (await fetch(`${base}/held?reference=${visitor.reference ?? ""}`)).json();
  readAt = Date.now();
  if (held.ends.session) visitor = { began: held.now, ...visitor, run: held.run };
  else if (visitor.run && visitor.run !== held.run) visitor = {};
  localStorage.setItem("demo:visitor", JSON.stringify(visitor));
  list("transcript", held.transcript.slice(-4));
  list("session", held.subject ? [held.subject] : []);
  list("anonymise", held.record.slice(-3).map(describe));
  const step = nextStep();
  for (const node of all("[data-step]")) node.hidden = node.dataset.step !== step;
  const due = { leave: "transcript", helped: "session", ended: "anonymise" }[step];
  for (const button of all("[data-skip]")) {
    const clock = /** @type {Clock} */ (button.dataset.skip);
    button.classList.toggle("due", clock === due);
    const past = clock !== "transcript" && day() >= SKIPS_TO_DAY[clock] && !held.ends[clock];
    button.toggleAttribute("disabled", past || !visitor.began);
  }
  tick();
}

/** @returns {string} */
function nextStep() {
  if (!held.ends.session) return held.record.length ? "ended" : day() ? "gone" : "ask";
  if (!held.subject) return "ask";
  if (!day()) return "leave";
  return held.record.at(-1)?.hint === "used" && held.transcript.length ? "helped" : "return";
}

/** @param {Held["record"][number]} entry */
function describe({ intent, outcome, hint }) {
  const parts = [
    intent.replace("_", "-"),
    outcome !== "none" && outcome,
    hint !== "none" && `subject ${hint}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {Clock} clock
 * @param {string[]} lines
 */
function list(clock, lines) {
  const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  all(`#${clock} ul`)[0].replaceChildren(...items);
}

function tick() {
  all("#day")[0].textContent = ["Today", "The next morning"][day()] ?? `Day ${day()}`;
  for (const section of all(".clock")) {
    const clock = /** @type {Clock} */ (section.id);
    const left = Math.max(0, (held.ends[clock] ?? 0) - now());
    const days = left >= DAY ? `${Math.floor(left / DAY)}d ` : "";
    const time = days + new Date(left * 1000).toISOString().slice(11, 19);
    all(`#${clock} .left`)[0].textContent = left ? time : visitor.began ? "Deleted" : "Nothing yet";
    all(`#${clock} progress`)[0].setAttribute("value", `${left / held.clocks[clock]}`);
    section.classList.toggle("running", left > 0);
  }
}

/** @param {Clock} clock */
async function skip(clock) {
  // A double click would skip twice.
  for (const button of all("[data-skip]")) button.toggleAttribute("disabled", true);
  const onTheDay = (visitor.began ?? now()) + SKIPS_TO_DAY[clock] * DAY;
  const target = clock === "transcript" ? now() + DAY : Math.max(onTheDay, held.ends[clock] ?? 0);
  await fetch(`${base}/skip`, { method: "POST", body: JSON.stringify({ seconds: target - now() + 1 }) });
  // A shopper who comes back loads the page again.
  location.reload();
}

document.addEventListener("shopmem:memory", (event) => {
  const { reference } = /** @type {CustomEvent} */ (event).detail;
  // An ended session's reference is kept, to show its usage record running out.
  if (reference && reference !== visitor.reference) visitor = { reference };
  read();
});
for (const button of all("[data-say]")) button.onclick = () => window.shopmem?.send(button.textContent);
for (const button of all("[data-skip]"))
  button.onclick = () => skip(/** @type {Clock} */ (button.dataset.skip));
read().then(() => setInterval(tick, 1000));
