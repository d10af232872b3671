"""Where a catalog is, what its owner has said about it, and its bytes or text."""

import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO
from zoneinfo import ZoneInfo

from catalog_adapters.report import Report, SourceError

MAX_BYTES = 1_000_000_000
BLOCK = 1 << 16
WEB_PAGE = re.compile(r"(<\?xml[^>]*>|<!--.*?-->|\s)*+<(!doctype html|html|head|body|meta)\b", re.I | re.S)
# What spreadsheets and shop software write. Fewer candidates mean fewer wrong guesses on short files.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp874", "cp932", "euc-jp", "gb18030", "big5", "cp949", *(f"cp{page}" for page in range(1250, 1259))),
)


@dataclass(eq=False)
class Source:
    location: str  # a path or an http(s) address
    currency: str | None = None  # for products that state none
    shop_url: str | None = None  # for products that have no link
    product_url: str | None = None  # a pattern for every link, with {id}, {sku}, {slug} or {title}
    columns: Mapping[str, str] = field(default_factory=dict)  # field: the heading of its column
    decimal_mark: str | None = None
    timezone: str = "UTC"  # for dates that state none
    token: str | None = field(default=None, repr=False)  # for a live shop
    report: Report = field(default_factory=Report, init=False, repr=False)
    cleanup: ExitStack = field(default_factory=ExitStack, init=False, repr=False)  # closed after reading
    shared: dict[str, Any] = field(default_factory=dict, init=False, repr=False)  # among adapters

    @property
    def is_url(self) -> bool:
        return self.location.lower().startswith(("http://", "https://"))

    @property
    def name(self) -> str:
        """For messages and logs, so without a password or a query, where feeds carry their keys."""
        if not self.is_url:
            return Path(self.location).name or self.location
        return re.sub(r"(?<=//)[^/]*@|[?#].*", "", self.location)

    @cached_property
    def zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError):
            raise SourceError(
                f'{self.timezone!r} is not a time zone; write it like "Asia/Bangkok".'
            ) from None

    @cached_property
    def path(self) -> Path:
        """The content as a local file: downloaded and gunzipped if need be."""
        path = self._download() if self.is_url else Path(self.location)
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise SourceError(
                f"{path} {problem}; give a catalog file, or an address that starts with https://."
            )
        self._check_size(path.stat().st_size)
        with path.open("rb") as file:
            packed = file.read(2) == b"\x1f\x8b"
        return self._gunzip(path) if packed else path

    @cached_property
    def head(self) -> bytes:
        """The first bytes, to recognise a format by."""
        with self.path.open("rb") as file:
            return file.read(BLOCK)

    @cached_property
    def opening(self) -> str:
        """The start of the text, past any blank space."""
        with self.text() as text:
            return text.read(BLOCK).lstrip("\ufeff \t\r\n")

    @property
    def is_web_page(self) -> bool:
        return bool(WEB_PAGE.match(self.opening))

    @cached_property
    def encoding(self) -> str:
        import chardet

        # A large file's first accent can come late, so the sample is the blocks that have one.
        with self.path.open("rb") as file:
            blocks = iter(lambda: file.read(BLOCK) + file.readline(BLOCK), b"")
            sample = next(blocks, b"")
            sample += next((block for block in blocks if not block.isascii()), b"")
        return chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"] or "utf-8"

    def text(self) -> TextIO:
        return self.path.open(encoding=self.encoding, errors="replace", newline="")

    def link(self, path: str) -> str | None:
        """A page of the shop, if its address is known."""
        return f"{self.shop_url.rstrip('/')}/{path.lstrip('/')}" if self.shop_url else None

    def _download(self) -> Path:
        from catalog_adapters.web import download

        return self._keep(download(self))

    def _gunzip(self, path: Path) -> Path:
        import gzip

        try:
            with gzip.open(path) as file:
                return self._keep(iter(partial(file.read, BLOCK), b""))
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise SourceError(f"{self.name} is a damaged or cut-off gzip file; export it again.") from None

    def _keep(self, blocks: Iterable[bytes]) -> Path:
        path = Path(self.cleanup.enter_context(TemporaryDirectory(prefix="catalog-"))) / "source"
        with path.open("wb") as file:
            for block in blocks:
                file.write(block)
                self._check_size(file.tell())
        return path

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise SourceError(f"{self.name} is over the limit of 1 GB; export fewer columns or products.")
