# From the repository's root: docker build -f deploy/Dockerfile -t shopmem .
FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=redis
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY shopmem shopmem
COPY catalog_adapters catalog_adapters
COPY widget widget
RUN python -m venv /opt/shopmem \
    && /opt/shopmem/bin/pip install --no-cache-dir -c constraints.txt ".[$EXTRAS]"
# Fetched now, so that a container never has to.
RUN TIKTOKEN_CACHE_DIR=/opt/shopmem/tiktoken /opt/shopmem/bin/python -c \
    "import tiktoken; tiktoken.get_encoding('cl100k_base')"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --home-dir /var/lib/shopmem shopmem \
    && install -d -o shopmem -m 700 /var/lib/shopmem
COPY --from=build /opt/shopmem /opt/shopmem
# A scrub and a large import write temporary files, which belong on the volume and not in memory.
ENV PATH=/opt/shopmem/bin:$PATH TIKTOKEN_CACHE_DIR=/opt/shopmem/tiktoken TMPDIR=/var/lib/shopmem
USER 10001
WORKDIR /etc/shopmem
VOLUME /var/lib/shopmem
EXPOSE 8000
# /healthz answers 503 until the first import has ended.
HEALTHCHECK --start-period=10m \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["shopmem", "serve", "--host", "0.0.0.0"]
