"""Small invented shops. A product's id is its title, so that a test reads as a list of titles."""

from decimal import Decimal

from catalog_adapters import Product, Variant
from shopmem.catalog.index import Index, build_index
from shopmem.records import Query

NOW = 1_800_000_000
DAY = 86_400


class Shop:
    def __init__(self, folder, products, language="en", aliases=None):
        build_index(products, folder, language=language, now=NOW)
        self.folder, self.index = folder, Index(folder, aliases=aliases or {})

    def search(self, words, *, now=NOW, limit=4, fill=False, **query):
        return self.index.search(Query(words, **query), now, limit, fill=fill)

    def titles(self, words, **query):
        """Of a match."""
        results = self.search(words, **query)
        assert results.outcome == "matched"
        return [product.title for product in results.products]


def item(title, price=10, category=None, *, stock=True, sku=None, **fields):
    variant = Variant(sku=sku, price=None if price is None else Decimal(price), in_stock=stock)
    fields = {"variants": (variant,), "categories": (category,) if category else ()} | fields
    return Product(fields.pop("id", title), title, **fields)


def sized(colour, **stock):
    return tuple(
        Variant(options={"Colour": colour, "Size": size}, price=Decimal(50), in_stock=has)
        for size, has in stock.items()
    )


def series(name, volumes, *tags):
    return [
        item(f"{name} Vol. {number}", 90 + number, "Manga", tags=tags, created=NOW + (number - 20) * DAY)
        for number in range(1, volumes + 1)
    ]


COMICS = [
    *series("DAN DA DAN", 12, "ดันดาดัน", "ダンダダン"),
    *series("One Piece", 3, "วันพีซ", "ワンピース", "海贼王"),
    *series("Frieren", 2),
    *series("Blue Lock", 2),
    *series("SPY x FAMILY", 2),
    *series("Kaiju No. 8", 2),
    *series("Jujutsu Kaisen", 2),
    item("Demon Slayer Box Set", 2500, "Box Sets"),
    item("The Cat Returns Poster", 200, "Posters", url="https://shop.example/products/cat-poster"),
    item("Pokémon Pikachu Plush", 650, "Plush"),
]

_CORDLESS = [
    "Saw",
    "Sander",
    "Grinder",
    "Router",
    "Planer",
    "Nailer",
    "Stapler",
    "Blower",
    "Trimmer",
    "Vacuum",
]
HARDWARE = [
    *(item(f"Torva Cordless {tool}") for tool in _CORDLESS),
    item("Torva 18-Volt Hammer Drill", 120, sku="TV-HD18"),
    item("Torva 12-Volt Hammer Drill", 80),
    item("Torva Titanium Drill Bit", 4),
    item("Brill 5 gal. #PPU9-24 Olive Oil Satin Enamel Low Odor Interior Wall Paint with Primer"),
    item("Brill 1 gal. Arctic White Flat Ceiling Paint"),
    item("Two-Stroke Engine Oil"),
    item("8 ft. PVC White Bead Moulding"),
    item("Plantation Shutter"),
    item("Vinyl Gloves (100 Count Box)"),
    item("Breeza X200 Ceiling Fan with Remote"),
    item("Breeza X300 Ceiling Fan"),
    item("Universal Remote"),
    item("1/2 in. x 10 ft. Copper Pipe"),
    item("3/4 in. x 10 ft. Copper Pipe"),
    item("Fine Sandpaper"),
    item("Wire Tooth Brush"),
    item("Folding Workbench"),
    item("Utility Knife"),
    item("9-Volt Battery"),
]

OUTDOOR = [
    item("Ambush", 400, "Snowboards", brand="Nordal"),
    item("Daily", 300, "Snowboards", brand="Nordal"),
    item("Ruler Snowboard Boot", 150, "Snowboard Boots", brand="Nordal"),
    item("Snowboard Wax", 9, "Tools"),
    item("Summit Jacket", category="Jackets", variants=sized("Red", Small=True, Medium=False)),
    item("Valley Jacket", category="Jackets", variants=sized("Grey", Medium=True, Large=True)),
    item("Ridge Tee", category="Tops", variants=sized("Red", M=True), description="Goes well with jeans."),
    item("Gore-Tex Mitt", 60, "Gloves", description="A warm mitt. The palm is goat leather."),
    item("Juliet", 500, description="A touring sledge for two. Take it on holiday with your camera."),
]
