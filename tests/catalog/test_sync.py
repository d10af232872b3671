import asyncio
import contextlib

import pytest

from shopmem.app import open_app
from shopmem.catalog import live, sync
from shopmem.errors import SyncError
from shopmem.times import DAY, HOUR, MINUTE
from tests.support.shop import PRODUCTS, make_config

pytestmark = pytest.mark.anyio
START = 1_800_000_000
ONE_MORE = PRODUCTS + "n1,Naruto Vol. 1,Manga,,95.00,1,,\n"


class Shop:
    """A store's catalog, its file and its time. Imports are counted, and run without a child to be quick."""

    def __init__(self, folder):
        self.config, self.file = make_config(folder), folder / "products.csv"
        self.now, self.imports = START, 0

    @contextlib.asynccontextmanager
    async def opened(self):
        async with open_app(self.config, lambda: self.now) as app:
            yield app.stores["manga"].catalog

    async def run(self, job, progress):
        self.imports += 1
        return sync.run(job, progress)

    async def after(self, seconds):
        self.now += seconds
        await self.catalog.tick()
        return self.catalog.status().products


@pytest.fixture
async def shop(tmp_path, monkeypatch):
    shop = Shop(tmp_path)
    monkeypatch.setattr(live, "run_in_child", shop.run)
    monkeypatch.setattr(live, "LOOK_EVERY", 0)
    async with shop.opened() as shop.catalog:
        await shop.catalog.start()
        yield shop


async def test_a_start_imports_only_what_changed(shop):
    for text, imports in ((None, 1), (ONE_MORE, 2)):
        if text:
            shop.file.write_text(text)
        async with shop.opened() as restarted:
            await restarted.start()
        assert shop.imports == imports


async def test_a_sync_comes_on_time_and_skips_an_unchanged_file(shop):
    assert (await shop.after(HOUR), shop.imports, shop.catalog.status().synced_at) == (7, 1, START + HOUR)
    shop.file.write_text(ONE_MORE)
    assert [await shop.after(HOUR - 1), await shop.after(1)] == [7, 8]


@pytest.mark.parametrize(
    ("text", "cause", "can_be_forced"),
    [
        (None, "does not exist", False),
        ("", "is empty", False),
        (PRODUCTS.splitlines()[0], "no live products", False),
        (PRODUCTS[:-70], "ends in the middle of row 8", True),
        ("\n".join(PRODUCTS.splitlines()[:4]), "from 7 products to 3", True),
    ],
    ids=["missing", "empty", "headings only", "cut off", "shrunk"],
)
async def test_a_bad_source_keeps_the_last_good_catalog_and_says_why(shop, text, cause, can_be_forced):
    shop.file.unlink() if text is None else shop.file.write_text(text)
    assert await shop.after(HOUR) == 7
    assert cause in shop.catalog.status().error
    assert shop.catalog.index.products(["p1"])[0].title == "Pikachu Plush"
    with contextlib.suppress(SyncError):
        await shop.catalog.sync(force=True)
    status = shop.catalog.status()
    assert (status.products < 7, status.error is None) == (can_be_forced, can_be_forced)


async def test_a_failed_sync_is_tried_again_ever_less_often(shop):
    shop.file.write_text("")
    await shop.after(HOUR)
    shop.imports = 0
    for _ in range(7):
        await shop.after(MINUTE)
    assert shop.imports == 3
    shop.file.write_text(ONE_MORE)
    assert (await shop.after(8 * MINUTE), shop.catalog.status().error) == (8, None)


async def test_a_file_that_changes_while_it_is_read_is_not_used(shop):
    with pytest.raises(SyncError, match="changed while it was read"):
        await shop.catalog.sync(progress=lambda done, total: shop.file.write_text(ONE_MORE))


async def test_a_first_seen_date_survives_syncs_and_an_absence(shop):
    for text in (ONE_MORE, PRODUCTS, ONE_MORE + "n2,Naruto Vol. 2,Manga,,95.00,1,,\n"):
        shop.file.write_text(text)
        await shop.after(DAY)
    created = [product.created for product in shop.catalog.index.products(["n1", "n2"])]
    assert created == [START + DAY, START + 3 * DAY]


async def test_many_requests_make_one_sync_and_cannot_put_it_off_for_ever(shop):
    for seconds, imports in ((30, 2), (live.LONGEST_WAIT + 10, 4)):
        for _ in range(0, int(seconds), 5):
            await shop.catalog.request_sync()
            await shop.after(5)
        await shop.after(live.SETTLE)
        assert shop.imports == imports


async def test_another_process_s_sync_is_picked_up_and_old_builds_go(shop):
    held = shop.catalog.index
    async with shop.opened() as command:
        shop.file.write_text(ONE_MORE)
        for _ in range(3):
            await command.sync()
    assert shop.catalog.status().products == 8
    assert held.products(["d1"])[0].title == "DAN DA DAN Vol. 1"  # a turn that began before the swap
    assert len(list(shop.config.data_dir.glob("catalogs/manga/index-*"))) == 2


async def test_a_damaged_index_is_built_again(shop):
    for file in shop.config.data_dir.glob("catalogs/manga/index-*/*.json"):
        file.write_text("{")
    async with shop.opened() as restarted:
        await restarted.start()
        assert restarted.status().products == 7


async def test_the_old_catalog_serves_during_an_import_and_after_one_that_is_cancelled(tmp_path):
    shop, reading = Shop(tmp_path), asyncio.Event()
    async with shop.opened() as catalog:
        await catalog.start()
        shop.file.write_text("title,price\n" + "".join(f"Mug {n},5\n" for n in range(20_000)))
        syncing = asyncio.create_task(catalog.sync(progress=lambda done, total: reading.set()))
        await reading.wait()
        assert (catalog.status().products, catalog.status().syncing) == (7, True)
        syncing.cancel()
        await asyncio.wait([syncing])
        assert (catalog.status().products, catalog.status().syncing) == (7, False)
    assert len(list(shop.config.data_dir.glob("catalogs/manga/index-*"))) == 1
