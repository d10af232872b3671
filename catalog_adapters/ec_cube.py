"""EC-CUBE's product export."""

from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.sheet import Row


class EcCube(TableAdapter):
    layout_name = "ec-cube"

    def key(self, row: Row) -> str | None:
        return row["id"] or None

    def url(self, head: Row) -> str | None:
        return self.source.link(f"products/detail/{head['id']}") if head["id"] else None

    def image(self, cell: str) -> str | None:
        return self.source.link(f"html/upload/save_image/{cell.split(',')[0]}") if cell else None
