"""Under any order of turns, waits, erasures and reconciles, the product agrees with a model of the rules."""

import itertools
from dataclasses import dataclass, field

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shopmem.app import open_app
from shopmem.chat import Message, take_turn
from shopmem.errors import SessionEnded
from shopmem.times import DAY, HOUR, SkippableTime
from tests.support.shop import make_config

pytestmark = pytest.mark.anyio

# Each message, and the subject that it leaves.
MESSAGES = {
    "Do you have Frieren?": "Frieren",
    "มี dandadan เล่ม 3 ไหม": "DAN DA DAN",
    "Do you have Naruto?": None,
    "Do you have a Frieren lawnmower?": None,
    "Anything new?": None,
    "Hello": None,
    "How much is shipping?": None,
}
shoppers = st.integers(0, 2)
steps = st.one_of(
    st.tuples(st.just("say"), shoppers, st.lists(st.sampled_from(list(MESSAGES)), min_size=1, max_size=8)),
    st.tuples(st.just("open"), shoppers, st.booleans()),
    st.tuples(st.just("consent"), shoppers, st.booleans()),
    st.tuples(st.just("forget"), shoppers),
    st.tuples(st.just("wait"), st.sampled_from([1, 12 * HOUR, DAY - 1, DAY, 15 * DAY, 29 * DAY, 60 * DAY])),
    st.tuples(st.just("reconcile")),
)


@dataclass
class Expected:
    token: str
    reference: str
    opened_at: float
    ends_at: float
    remember: bool
    subject: str | None = None
    said: list = field(default_factory=list)


class World:
    def __init__(self, app, time):
        self.app, self.store, self.time = app, app.stores["manga"], time
        self.memory, self.current, self.everyone = self.store.memory, {}, []

    async def open(self, who, remember):
        token, recall = await self.memory.open(remember)
        ends_at = self.time() + (30 * DAY if remember else DAY)
        self.current[who] = Expected(token, recall.session.reference, self.time(), ends_at, remember)
        self.everyone.append(self.current[who])

    async def say(self, who, messages):
        shopper = self.current[who]
        if self.time() >= shopper.ends_at:
            with pytest.raises(SessionEnded):
                await take_turn(self.store, shopper.token, Message(messages[0]))
            return
        for message in messages:
            await take_turn(self.store, shopper.token, Message(message))
            shopper.said.append((self.time(), message))
            shopper.subject = (MESSAGES[message] or shopper.subject) if shopper.remember else None

    async def consent(self, who, remember):
        shopper = self.current[who]
        if self.time() < shopper.ends_at and remember != shopper.remember:
            await self.memory.set_consent(shopper.token, remember)
            longest = shopper.opened_at + 30 * DAY
            shopper.ends_at = longest if remember else min(longest, self.time() + DAY)
            shopper.remember, shopper.subject = remember, None

    async def forget(self, who):
        await self.memory.forget(self.current[who].reference)
        self.current[who].ends_at, self.current[who].said = 0, []

    async def wait(self, seconds):
        self.time.skip(seconds)

    async def reconcile(self):
        assert (await self.app.reconcile()).overdue == 0
        assert (await self.app.reconcile()).stores == {}
        for shopper in self.everyone:
            stored = await self.app.storage.load("manga", shopper.reference, notes=True)
            assert bool(stored) == (self.time() < shopper.ends_at)
            assert not stored or [turn.message for turn in stored.turns] == self.transcript(shopper)
            assert len(await self.app.storage.entries("manga", shopper.reference)) == self.entries(shopper)

    def transcript(self, shopper):
        return [message for at, message in shopper.said[-6:] if self.time() < at + DAY]

    def entries(self, shopper):
        return sum(self.time() < at + 90 * DAY for at, _ in shopper.said)

    async def check(self):
        for shopper in self.everyone:
            assert len(await self.memory.entries(shopper.reference)) == self.entries(shopper)
            recall = await self.memory.look_up(shopper.reference)
            assert bool(recall) == (self.time() < shopper.ends_at)
            if recall:
                assert (recall.expires_at, recall.session.subject) == (shopper.ends_at, shopper.subject)
                assert [turn.message for turn in recall.turns] == self.transcript(shopper)


@pytest.fixture
async def app_and_time(tmp_path):
    time = SkippableTime(lambda: 1_800_000_000.0)
    async with open_app(make_config(tmp_path), time) as app:
        await app.stores["manga"].catalog.start()
        yield app, time


@settings(max_examples=80)
@given(st.lists(steps, min_size=8, max_size=25))
async def test_nothing_is_readable_past_its_time_and_only_a_match_changes_the_subject(app_and_time, script):
    world = World(*app_and_time)
    for name, *arguments in itertools.chain((("open", who, who > 0) for who in range(3)), script):
        await getattr(world, name)(*arguments)
        await world.check()
