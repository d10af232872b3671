"""The few closed word classes that search needs. All are written as `fold` leaves them."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that join other words. English ones count in every shop, since so many titles are English.
LINKS = {
    "en": _set("a an and or the of to on at by in for with w from x per"),
    "es": _set("el la los las un una unos unas y o de del al en para por con"),
    "pt": _set("o os as um uma e ou de do da dos das em no na para pra por com"),
    "fr": _set("le la les l un une des du de d et ou au aux en pour par avec"),
    "de": _set("der die das den dem ein eine einen und oder von vom zu zum zur im aus fur fuer mit"),
    "it": _set("il lo la i gli le l un una e di del della da con"),
}
UNSPACED_LINKS = _set("ของ และ กับ สำหรับ ที่ แบบ の と や を は が に で 用 的 和 与 與")
# Thai words that ICU splits, though they do not mean their parts: น้ำหนัก (weight) is no น้ำ (water).
THAI_COMPOUNDS = _set(
    "น้ำหนัก ว่ายน้ำ ดำน้ำ กันน้ำ อาบน้ำ ห้องน้ำ น้ำหอม น้ำมัน น้ำตาล น้ำเงิน น้ำผึ้ง น้ำยา น้ำปลา น้ำพริก น้ำจิ้ม "
    "หูฟัง หูหิ้ว มือถือ มือสอง ไฟฟ้า ตาข่าย หัวใจ"
)
# They shape a question without saying what it is about.
FUNCTION_WORDS = _set(
    "am is are was be been do does did have has can could will would may should get i me my we us our you "
    "your it its this that there if not no any what when where which who how much many about please offer "
    "ไหม มั้ย ได้ มี ครับ ค่ะ คะ ไม่ です ます ですか ますか 可以 请问 請問"
)

# What follows one of these in a title says what the product goes with or is made of, not what it is.
CLAUSE_OPENERS = _set("with w for in by from fits compatible para con com pour avec fur mit aus per")
# A "faucet kit" is a faucet too.
COLLECTIVES = _set("kit set pack system assembly combo unit bundle pair lot juego par")
# Shops put these before a title: "SALE - Linen Shirt".
BANNERS = _set("new sale clearance outlet preorder pre-order oferta nuevo promo novo soldes neu")

# Languages that name the kind of thing first ("cama para perros"), and those that write compounds as one.
HEAD_FIRST = _set("es pt fr it ca ro vi id ms ar he")
COMPOUNDING = _set("de nl sv da no nb fi")

_UNIT_SPELLINGS = (
    'inch in inches " pulgadas zoll pouces',
    "foot ft feet '",
    "yard yd yds yards",
    "mm millimeter millimeters мм مم",
    "cm centimeter centimeters см سم",
    "meter m meters metre metres metro metros mts",
    "gallon gal gals gallons",
    "quart qt quarts",
    "liter l lt lts liters litre litres litro litros",
    "ml cc мл",
    "ounce oz ounces",
    "pound lb lbs pounds",
    "kg kgs kilo kilos кг",
    "gram g gr grs grams gramos gramm",
    "volt v volts",
    "watt w watts",
    "amp amps ampere",
    "gauge ga",
    "cubic cu",
    "square sq",
    "pack pk",
    "piece pc pcs pieces",
    "btu btus",
    "mg",
    "mah",
    "gb",
    "tb",
)
# Read as units only after a number.
UNITS = {spelling: line.split()[0] for line in _UNIT_SPELLINGS for spelling in line.split()}

# Without those that are things too, such as orange, olive and gold.
COLOURS = _set(
    "black white red green blue yellow pink purple brown grey gray navy beige "
    "negro negra blanco blanca rojo roja verde azul amarillo amarilla gris "
    "preto preta branco branca vermelho vermelha amarelo amarela cinza "
    "noir noire blanc blanche rouge vert verte bleu bleue jaune schwarz weiss rot grun blau gelb grau"
)
# Green tea is another thing than black tea, where a green jacket is only a jacket.
SORTED_BY_COLOUR = _set(
    "tea wine pepper bean rice sugar chocolate gold "
    "te cha vino vinho vin pimienta pimenta poivre arroz riz oro"
)

# Sizes and colours that shops spell in more than one way.
_OPTION_SPELLINGS = (
    "xs,x small,xsmall,extra small",
    "s,small",
    "m,medium,med",
    "l,large",
    "xl,x large,xlarge,extra large",
    "xxl,2xl,xx large,xxlarge",
    "xxxl,3xl",
    "grey,gray",
)
OPTION_SPELLINGS = {name: line.split(",") for line in _OPTION_SPELLINGS for name in line.split(",")}

# Everyday things with two English names, mostly British and American. Others belong in a store's aliases.
_SYNONYMS = (
    "t-shirt,tee;jumper,sweater;trousers,pants;trainers,sneakers;rucksack,backpack;pyjamas,pajamas;nappy,diaper;"
    "sofa,couch;fridge,refrigerator;tv,television;bike,bicycle;tyre,tire;grey,gray;colour,color;"
    "jewellery,jewelry;aluminium,aluminum;moulding,molding;plushie,plush;keyring,keychain;figurine,figure"
)
SYNONYMS = {
    name.replace("-", "").removesuffix("s"): [other for other in group.split(",") if other != name]
    for group in _SYNONYMS.split(";")
    for name in group.split(",")
}
