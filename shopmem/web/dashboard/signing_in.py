"""Trading the admin token for a cookie, and giving the cookie up."""

import re

from starlette.responses import Response

from shopmem.web.dashboard.visits import Visit, redirect
from shopmem.web.gate import COOKIE, SIGNED_IN_FOR, TokenGate


async def sign_in(visit: Visit) -> Response:
    gate, request = visit.gate, visit.request
    if request.method != "POST" or not isinstance(gate, TokenGate):
        return redirect("/admin")
    gate.check(request, visit.form.get("token", "").strip())
    wanted = visit.form.get("next", "")
    response = redirect(wanted if re.fullmatch(r"/admin/stores/[\w/-]+", wanted) else "/admin")
    # A browser's Origin says https even when the proxy that ended TLS is not among `trusted_proxies`.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    cookie = await gate.new_cookie()
    response.set_cookie(COOKIE, cookie, SIGNED_IN_FOR, path="/admin", secure=secure, httponly=True)
    return response


async def sign_out(visit: Visit) -> Response:
    if isinstance(visit.gate, TokenGate):
        await visit.gate.sign_out()
    response = redirect("/admin")
    response.delete_cookie(COOKIE, path="/admin")
    return response
