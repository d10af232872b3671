"""The routes behind the demo's side panel: what is held about a visitor, and skipping time."""

import secrets
from typing import Annotated

from pydantic import BaseModel, Field
from starlette.responses import Response
from starlette.routing import Route

from shopmem import retention
from shopmem.app import App
from shopmem.demo.activity import pass_time
from shopmem.times import DAY, SkippableTime
from shopmem.web.guards import Call, Guarded
from shopmem.web.refusals import Json

RUN = secrets.token_hex(4)  # tells the page that the visitor it knows is from an earlier demo


class Skip(BaseModel):
    seconds: Annotated[float, Field(gt=0, le=366 * DAY)]


async def held(call: Call) -> Response:
    """Read as the owner would, by reference, since the conversation record outlasts the token."""
    memory, reference = call.store.memory, call.request.query_params.get("reference", "")
    recall, entries = await memory.look_up(reference), await memory.entries(reference)
    turns = recall.turns if recall else ()
    return Json(
        {
            "run": RUN,
            "now": call.app.now(),
            "clocks": call.store.config.retention.model_dump(),
            "transcript": [text for turn in turns for text in (turn.message, turn.reply)],
            "subject": recall and recall.session.subject,
            "record": [{"intent": e.intent, "outcome": e.outcome, "hint": e.hint} for e in entries],
            "ends": {
                "transcript": memory.clocks.turn_end(recall.session, turns[-1]) if recall and turns else None,
                "session": recall and recall.expires_at,
                "anonymise": memory.clocks.anonymise.end(entries[-1].at) if entries else None,
            },
        }
    )


def routes(app: App, now: SkippableTime) -> list[Route]:
    async def skip(call: Call) -> Response:
        await pass_time(app, now, (await call.body(Skip)).seconds)
        await app.reconcile()
        await retention.scrub(app.storage, app.now())
        return Response(status_code=204)

    return [
        Route("/demo/{store}/held", Guarded(app, {"GET": held})),
        Route("/demo/{store}/skip", Guarded(app, {"POST": skip})),
    ]
