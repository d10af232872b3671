"""A product is found however its name is typed."""

import pytest

from tests.catalog.search.shops import item


@pytest.mark.parametrize(
    ("typed", "subject"),
    [
        ("dan da dan", "DAN DA DAN"),
        ("dandadan", "DAN DA DAN"),
        ("dandadn", "DAN DA DAN"),
        ("dan da dam", "DAN DA DAN"),
        ("ＤＡＮ　ＤＡ　ＤＡＮ", "DAN DA DAN"),
        ("dandadan vol 3", "DAN DA DAN"),
        ("onepiece", "One Piece"),
        ("one peice", "One Piece"),
        ("freiren", "Frieren"),
        ("spy family", "SPY x FAMILY"),
        ("spyxfamily", "SPY x FAMILY"),
        ("kaiju no 8", "Kaiju No. 8"),
        ("pokemon plushies", "Pokémon Plush"),
        ("posters", "Poster"),
        ("jjk", "Jujutsu Kaisen"),
        ("ดันดาดัน", "ดันดาดัน"),
        ("ดันดะดัน", "ดันดาดัน"),
        ("วันพีช", "วันพีซ"),
        ("だんだだん", "ダンダダン"),
        ("ﾜﾝﾋﾟｰｽ", "ワンピース"),
        ("海賊王", "海贼王"),
    ],
)
def test_a_name_is_found_and_spelt_as_the_catalog_does(comics, typed, subject):
    assert comics.search(typed).subject == subject


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("18v drill", "Torva 18-Volt Hammer Drill"),
        ("12 volt drill", "Torva 12-Volt Hammer Drill"),
        ('3/4" copper pipe', "3/4 in. x 10 ft. Copper Pipe"),
        ("copper pipes 1/2 inch", "1/2 in. x 10 ft. Copper Pipe"),
        ("1 gallon paint", "Brill 1 gal. Arctic White Flat Ceiling Paint"),
        ("x300", "Breeza X300 Ceiling Fan"),
        ("breeza x-200", "Breeza X200 Ceiling Fan with Remote"),
        ("tv-hd18", "Torva 18-Volt Hammer Drill"),
        ("TVHD18", "Torva 18-Volt Hammer Drill"),
        ("work bench", "Folding Workbench"),
        ("toothbrush", "Wire Tooth Brush"),
        ("sandpap", "Fine Sandpaper"),
        ("knives", "Utility Knife"),
        ("batteries", "9-Volt Battery"),
        ("molding", "8 ft. PVC White Bead Moulding"),
        ("remote", "Universal Remote"),
    ],
)
def test_units_models_spacing_and_plurals(hardware, typed, first):
    assert hardware.titles(typed)[0] == first


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("nordal boots", "Ruler Snowboard Boot"),
        ("gloves", "Gore-Tex Mitt"),
        ("goretex", "Gore-Tex Mitt"),
        ("leather mitt", "Gore-Tex Mitt"),
        ("gray jacket", "Valley Jacket"),
        ("t-shirts", "Ridge Tee"),
        ("sledge", "Juliet"),
    ],
)
def test_brand_category_options_and_description_count(outdoor, typed, first):
    assert outdoor.titles(typed)[0] == first


SHOPS = {
    "th": ["เสื้อยืดผู้ชายสีดำ", "ชาเขียวมะลิ", "อาหารแมวรสปลาทู", "สร้อยคอทองคำ", "หูฟังไร้สาย JBL"],
    "ja": ["ステンレスボトル", "ペンギンのぬいぐるみ", "ボールペン 黒", "有機緑茶"],
    "zh": ["藍牙耳機", "無線滑鼠", "高山綠茶", "運動飲料", "牛仔短褲"],
    "es": ["Cama para perros", "Luz de bicicleta", "Camiseta roja", "Pechera acolchada", "Arnés"],
    "de": ["Standmixer Pro", "Küchenwaage", "Grüner Tee", "Luftreiniger", "Glas", "Maus"],
    "fr": ["Chapeau de paille", "Journal intime"],
    "pt": ["Botão de madeira", "Anel de prata"],
    "ru": ["Кожаная куртка"],
}


@pytest.mark.parametrize(
    ("language", "found", "absent"),
    [
        ("th", {"ชา": 1, "เสื้อยืดสีดำ": 0, "อาหารแมว": 2, "หูฟังjbl": 4}, ["อาหารสุนัข", "รองเท้า"]),
        ("ja", {"ぼとる": 0, "ぬいぐるみ": 1, "黒のボールペン": 2, "緑茶": 3}, ["紅茶", "パン"]),
        ("zh", {"耳机": 0, "无线滑鼠": 1, "茶": 2, "褲子": 4, "牛仔褲": 4}, ["手機", "運動鞋"]),
        ("es", {"camas de perro": 0, "luces": 1, "camisetas rojas": 2, "arneses": 4}, ["pecera", "casa"]),
        ("de", {"mixer": 0, "kuechenwaage": 1, "waage": 1, "gruener tee": 2}, ["Waschmaschine", "See"]),
        ("de", {"Reiniger": 3, "Gläser": 4, "Mäuse": 5, "Waagen": 1}, ["Luft"]),
        ("fr", {"chapeaux": 0, "journaux": 1}, ["chameau"]),
        ("pt", {"botoes": 0, "anéis": 1}, ["prato"]),
        ("ru", {"кожаные куртки": 0}, ["кошка"]),
    ],
)
def test_other_languages(shop, language, found, absent):
    titles = SHOPS[language]
    store = shop([item(title) for title in titles], language=language)
    assert {typed: store.titles(typed) for typed in found} == {
        typed: [titles[at]] for typed, at in found.items()
    }
    assert [typed for typed in absent if store.search(typed).outcome == "matched"] == []


def test_aliases_work_in_both_directions_and_across_scripts(shop):
    products = [item("Attack on Titan Poster"), item("AoT Keychain"), item("Titanium Mug")]
    store = shop(products, aliases={"Attack on Titan": ["AoT", "ผ่าพิภพไททัน"]})
    assert store.titles("aot poster") == ["Attack on Titan Poster"]
    assert sorted(store.titles("ผ่าพิภพไททัน")) == ["AoT Keychain", "Attack on Titan Poster"]


@pytest.mark.parametrize(
    ("typed", "accessory", "thing"),
    [("耳機", "耳機殼", "無線藍牙耳機"), ("หูฟัง", "เคสหูฟัง", "หูฟังไร้สายตัดเสียงรบกวน")],
)
def test_without_spaces_too_a_thing_comes_before_its_accessories(shop, typed, accessory, thing):
    assert shop([item(accessory), item(thing)]).titles(typed)[0] == thing


def test_a_slip_is_measured_against_the_word_and_not_its_stem(shop):
    assert shop([item("Hoodie")]).search("hooide").subject == "Hoodie"


def test_a_latin_name_is_found_by_its_sound_in_katakana_and_thai(shop):
    store = shop([item("Google トートバッグ"), item("ทีวี 4K", brand="Samsung"), item("iPhone 16")])
    assert store.search("グーグル トートバッグ").subject == "Google トートバッグ"
    assert store.search("ซัมซุง").subject == "Samsung"
    # Three consonants alone may be chance: ゴーグル are goggles.
    assert [store.search(typed).outcome for typed in ("ไอโฟน", "ゴーグル", "ギター")] == [
        "partial",
        "partial",
        "miss",
    ]


def test_a_thai_word_is_not_respelt_into_a_scrap_of_another(shop):
    store = shop([item("สเปรย์กันยุง"), item("เอนเฮเรียร์")])
    assert [store.search(typed).subject for typed in ("ยากันยุง", "เบียร์")] == [None, None]


def test_a_subject_does_not_mix_a_name_with_its_synonym(shop):
    assert shop([item("Logo Tee", category="T-Shirts")]).search("t-shirts").subject in ("Tee", "T-Shirts")


def test_a_title_with_the_words_beats_a_tag_with_the_phrase(shop):
    store = shop([item("Crimson Silver Ring", tags=("garnet ring",)), item("Garnet Heart Silver Ring")])
    assert store.titles("garnet ring")[0] == "Garnet Heart Silver Ring"
