"""The widget's weight as served, and the time from a first press to the greeting and a reply."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from shopmem.web.assets import Widget, widget_folder
from tests.browser.chromium import launch
from tests.browser.storefront import Storefront, Tab
from tests.support.served import Spawned
from tests.support.shop import write_config

RUNS = 7
# Round trip in milliseconds, bytes a second, and how many times slower the CPU is.
DEVICES = {"Loopback": (0, -1, 1), "Slow 4G (150 ms, 1.6 Mbit/s), CPU 4x slower": (150, 200_000, 4)}
FIRST_OPEN = """async () => {
  const root = document.querySelector("shopmem-chat").shadowRoot, began = performance.now();
  const painted = async (selector, since) => {
    while (!root.querySelector(selector)) await new Promise(requestAnimationFrame);
    return performance.now() - since };
  const reply = message => {
    const sent = performance.now();
    root.querySelector("textarea").value = message;
    root.querySelector("form").requestSubmit();
    return painted("form button:not([aria-disabled])", sent) };
  root.querySelector("#launcher").click();
  return [await painted("dialog[open]", began), await painted(".bubble", began),
    await reply("Frieren"), await reply("Blue Lock")] }"""


def weigh(server):
    widget = Widget(widget_folder())
    print("| File | Bytes | Gzipped, as served | With the loader |\n|---|--:|--:|--:|")
    paths = {"Loader": "/widget.js"}
    paths |= {f"Panel, {code}": f"/widget/{widget.version}/{code}.js" for code in widget.languages}
    loader = 0
    for name, path in paths.items():
        response = server.http.get(path, headers={"Accept-Encoding": "gzip"})
        served = response.num_bytes_downloaded
        print(f"| {name} | {len(response.content):,} | {served:,} | {served + loader:,} |")
        loader = loader or served


def first_open(browser, url, latency, speed, slowdown):
    """In a new profile, so nothing is cached. Chromium does not slow CORS preflights: a real first reply
    takes one round trip more.
    """
    with browser.new_context() as context:
        page = Tab(context.new_page()).go(url).page
        devtools = context.new_cdp_session(page)
        network = {
            "offline": False,
            "latency": latency,
            "downloadThroughput": speed,
            "uploadThroughput": speed,
        }
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", network)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        return page.evaluate(FIRST_OPEN)


def main():
    chromium = shutil.which("chromium") or sys.exit("This benchmark needs chromium on PATH.")
    with (
        tempfile.TemporaryDirectory() as folder,
        Storefront() as site,
        Spawned(write_config(Path(folder), store={"origins": [site.url]})) as server,
        launch(chromium) as browser,
    ):
        weigh(server)
        site.embed(server.url)
        print(f"\n| Median of {RUNS}, in ms | Panel | Greeting | First reply | Second reply |")
        print("|---|--:|--:|--:|--:|")
        for name, device in DEVICES.items():
            columns = zip(*(first_open(browser, site.url, *device) for _ in range(RUNS)), strict=True)
            print("|", " | ".join([name, *(f"{statistics.median(times):.0f}" for times in columns)]), "|")


if __name__ == "__main__":
    main()
