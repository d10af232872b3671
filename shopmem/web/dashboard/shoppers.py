"""One shopper's records, by reference. Every store is searched, even one that has left the config."""

from starlette.responses import Response

from shopmem.errors import ShopmemError, StorageUnavailable
from shopmem.memory.layered.notebook import SUMMARY
from shopmem.memory.recall import FACT
from shopmem.memory.rights import Export, NothingKept, as_json, find, forget
from shopmem.memory.tokens import parse_reference
from shopmem.web.dashboard.downloads import attachment
from shopmem.web.dashboard.pages import titles_in
from shopmem.web.dashboard.visits import Page, Visit, redirect


def _asking_again(page: Page) -> Page:
    """Shows the look-up form again when a reference is mistyped or leads nowhere."""

    async def answer(visit: Visit) -> Response:
        try:
            return await page(visit)
        except StorageUnavailable:
            raise
        except ShopmemError as error:
            status, typed = 404 if isinstance(error, NothingKept) else 422, visit.query("reference")[:40]
            return visit.store_page("no_shopper.html", status, typed=typed, problem=str(error))

    return answer


@_asking_again
async def look_up(visit: Visit) -> Response:
    found = await _find(visit)
    worded = [note for note in found["notes"] if note["name"].startswith((FACT, SUMMARY))]
    titles = titles_in(visit.app.stores.get(found["store"]))
    return visit.store_page("shopper.html", found=found, worded=worded, titles=titles)


@_asking_again
async def download(visit: Visit) -> Response:
    found = await _find(visit)
    return attachment(f"{found['reference']}.json", as_json(found), "application/json")


@_asking_again
async def erase(visit: Visit) -> Response:
    done = redirect(f"{visit.base}/privacy?erased")
    await forget(await visit.app.memories(), parse_reference(visit.form.get("reference", "")))
    return done


async def _find(visit: Visit) -> Export:
    return await find(await visit.app.memories(), parse_reference(visit.query("reference")))
