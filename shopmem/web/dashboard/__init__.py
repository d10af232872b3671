"""The owner's dashboard: pages rendered on the server, with no script."""

from starlette.routing import Route, Router

from shopmem.app import App
from shopmem.web.dashboard import downloads, pages, shoppers, signing_in
from shopmem.web.dashboard.rendering import static_file
from shopmem.web.dashboard.visits import Guard
from shopmem.web.gate import Gate

STORE = "/admin/stores/{store}"


def build_dashboard(app: App, gate: Gate) -> Router:
    guard = Guard(app, gate)
    return Router(
        [
            Route("/admin", guard(pages.home)),
            Route("/admin/static/{name}", static_file),
            Route("/admin/sign-in", guard(signing_in.sign_in, public=True), methods=["GET", "POST"]),
            Route("/admin/sign-out", guard(signing_in.sign_out), methods=["POST"]),
            Route(STORE, guard(pages.overview)),
            Route(f"{STORE}/conversations", guard(pages.conversations)),
            Route(f"{STORE}/privacy", guard(pages.privacy)),
            Route(f"{STORE}/setup", guard(pages.setup)),
            Route(f"{STORE}/sync", guard(pages.sync), methods=["POST"]),
            Route(f"{STORE}/shopper", guard(shoppers.look_up)),
            Route(f"{STORE}/shopper.json", guard(shoppers.download)),
            Route(f"{STORE}/erase", guard(shoppers.erase), methods=["POST"]),
            Route(f"{STORE}/totals.csv", guard(downloads.totals)),
            Route(f"{STORE}/subjects.csv", guard(downloads.subjects)),
        ]
    )
