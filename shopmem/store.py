"""One shop's parts, as a turn needs them. Nothing in one store can reach another's."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from shopmem.catalog.live import Catalog
from shopmem.catalog.policies import Policies
from shopmem.config import Limits, StoreConfig
from shopmem.memory.sessions import Memory
from shopmem.responders.builtin import Builtin
from shopmem.responders.claude import Claude

if TYPE_CHECKING:
    from shopmem.memory.layered.layers import Layers


@dataclass(frozen=True, slots=True)
class Store:
    config: StoreConfig
    limits: Limits
    catalog: Catalog
    policies: Policies
    memory: Memory
    builtin: Builtin
    claude: Claude | None
    layers: "Layers | None" = None
