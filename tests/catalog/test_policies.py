import pytest
from structlog.testing import capture_logs

from shopmem.catalog.policies import LOOK_EVERY, Policies
from shopmem.catalog.results import Passage
from shopmem.errors import ConfigError

SHIPPING, RETURNS = "Delivery costs €4 and takes 2 days.", "We do refund unopened items within 14 days."
MARKDOWN = f"# Shipping\n{SHIPPING}\n\n# Returns\n{RETURNS}\n"
PASSAGES = (Passage("Shipping", SHIPPING), Passage("Returns", RETURNS))


def policies(folder, text, name="policies.md", encoding="utf-8", language="en"):
    (folder / name).write_bytes(text.encode(encoding))
    return Policies(folder / name, language)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", MARKDOWN),
        ("a.md", MARKDOWN.replace(".", ".\0")),
        (
            "a.md",
            f"---\ntitle: Terms\n---\n## Shipping ##\n\n{SHIPPING}\n<!-- a\n\nnote -->\n##Returns\n{RETURNS}",
        ),
        ("a.md", f"Shipping\n========\n{SHIPPING}\n\n---\n\n**Returns:**\n{RETURNS}"),
        ("a.txt", f"Shipping:\r\n{SHIPPING}\r\n\r\nReturns:\r\n{RETURNS}\r\n"),
        ("a.TXT", f"\n1. Shipping\n\n  {SHIPPING}  \n\n\n2. Returns\n\n{RETURNS}"),
        ("a.txt", f"Q: Shipping\nA: {SHIPPING}\nQ: Returns\nA: {RETURNS}"),
        (
            "a.html",
            f"<nav>Home</nav><h2>Shipping</h2><p>{SHIPPING}<script>x</script><h2><i>Returns</h2>{RETURNS}",
        ),
        (
            "a.htm",
            f"<div><p><b>Shipping</b></p><p>{SHIPPING}</p><p><strong>Returns</strong></p>\n<p>{RETURNS}</div>",
        ),
    ],
)
def test_every_way_of_writing_headings_gives_the_same_passages(tmp_path, name, text):
    assert policies(tmp_path, text, name).passages == PASSAGES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    assert policies(tmp_path, MARKDOWN.replace("\n", "\r\n"), encoding=encoding).passages == PASSAGES


def test_a_folders_files_are_headed_by_their_names(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "shipping.txt").write_text(SHIPPING)
    (tmp_path / "returns.html").write_text(f"<meta charset=utf-8><p>{RETURNS}</p>")
    (tmp_path / ".draft.md").write_text("Everything is free.")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG")
    assert Policies(tmp_path, "en").passages == PASSAGES


def test_a_long_section_is_cut_between_sentences_and_loses_nothing(tmp_path):
    text = " ".join(f"Zone {n} costs {n} euros." for n in range(100))
    passages = policies(tmp_path, f"# Zones\n{text}").passages
    assert " ".join(passage.text for passage in passages) == text
    assert all(len(passage.text) <= 700 and passage.text.endswith("euros.") for passage in passages)


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("how much is shipping?", "Shipping"),
        ("can I get it returned", "Returns"),
        ("REFUNDS", "Returns"),
        ("ค่าส่งเท่าไหร่", "การจัดส่ง"),
        ("送料はいくらですか", "配送"),
        ("Versand", "Lieferung"),
        ("do you do gift wrapping?", None),
        ("", None),
    ],
)
def test_a_question_finds_its_passage_or_none(tmp_path, question, heading):
    others = (
        "# การจัดส่ง\nค่าส่ง 45 บาท\n# 配送\n送料は500円です。\n# Lieferung\nDie Versandkosten betragen 4 €.\n"
    )
    found = policies(tmp_path, MARKDOWN + others).search(question)
    assert [passage.heading for passage in found] == ([heading] if heading else [])


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("a.md", 0, "do not exist"), ("a.pdf", 1, r"no \.md"), ("a.md", 2_000_001, "over 2 MB")],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(tmp_path, name, size, cause):
    if size:
        (tmp_path / name).write_bytes(b"x" * size)
    with pytest.raises(ConfigError, match=cause):
        Policies(tmp_path / name, "en")


@pytest.mark.parametrize("text", ["", " \n\n", "# Shipping\n"])
def test_policies_without_text_are_refused(tmp_path, text):
    with pytest.raises(ConfigError, match="hold no text"):
        policies(tmp_path, text)


class Watched:
    def __init__(self, folder):
        self.now, self.file = 0, folder / "policies.md"
        self.file.write_text(MARKDOWN, "utf-8")
        self.policies = Policies(folder, "en", lambda: self.now)

    def answer(self, question, after=LOOK_EVERY):
        self.now += after
        return [passage.text for passage in self.policies.search(question)]


def test_answers_follow_an_edit_and_a_new_file_within_seconds(tmp_path):
    watched = Watched(tmp_path)
    watched.file.write_text("# Shipping\nIt is free.")
    assert watched.answer("shipping", after=1) == [SHIPPING]
    assert watched.answer("shipping") == ["It is free."]
    (tmp_path / "warranty.txt").write_text("Two years.")
    assert watched.answer("warranty") == ["Two years."]


@pytest.mark.parametrize("size", [None, 0, 2_000_001])
def test_a_bad_edit_keeps_the_last_good_passages_and_is_logged_once(tmp_path, size):
    watched = Watched(tmp_path)
    watched.file.unlink()
    if size is not None:
        watched.file.write_bytes(b"x" * size)
    with capture_logs() as events:
        assert watched.answer("shipping") == watched.answer("shipping") == [SHIPPING]
    assert [each["event"] for each in events] == ["policies.unreadable"]
    watched.file.write_text("# Shipping\nIt is free.")
    assert watched.answer("shipping") == ["It is free."]
