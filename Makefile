PYTHON ?= python3

BENCHMARKS = turns cost scale search imports sweep crashes dashboard widget layered redis_turns redis_sizing soak

.PHONY: demo test lint bench

demo: .venv-demo/installed
	.venv-demo/bin/shopmem demo $(ARGS)

test: .venv/installed
	.venv/bin/pytest -n auto $(ARGS)

lint: .venv/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv/installed
	set -e; for name in $(BENCHMARKS); do echo "## $$name"; .venv/bin/python -m benchmarks.$$name; done

.venv/installed: EXTRAS = [dev]

%/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $*
	$*/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.$(EXTRAS)'
	touch $@
