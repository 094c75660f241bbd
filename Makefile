# Each target sets up .venv by itself, with the versions in constraints.txt.
# TORCH=cpu or TORCH=cu126 chooses another build of PyTorch, which later targets keep.

SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11 python; do \
	$$p -c '$(SUPPORTED)' 2>/dev/null && echo $$p && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt
TORCH_PIN := $(shell grep '^torch==' constraints.txt)
TORCH_INDEX ?= https://download.pytorch.org/whl/$(TORCH)
BUILD := $(if $(TORCH),$(VENV)/.torch-$(TORCH))
RUNTIME := $(VENV)/.runtime
DEVELOPMENT := $(VENV)/.development
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses logical --maxprocesses 8 \
	--dist worksteal --durations 25
LOWEST := $(VENV)/lowest
LOWEST_TESTS ?= $(patsubst %,tests/test_%.py,train launchers optuna parse report) tests/pictures

.PHONY: demo install test test-slow test-cuda test-lowest lint format constraints
.PHONY: docs check-constraints benchmark benchmark-cuda

demo: $(RUNTIME)
	$(BIN)/python -m dcrfae.train

install: $(RUNTIME)

test: $(DEVELOPMENT)
	$(PYTEST) -m 'not slow'

test-slow: $(DEVELOPMENT)
	$(PYTEST) -m slow

test-cuda: $(DEVELOPMENT)
	$(BIN)/python -c 'import sys, torch; torch.cuda.is_available() or sys.exit("No CUDA device")'
	$(BIN)/python -m pytest -m cuda

# The commands' tests, on the lowest versions that pyproject.toml admits and the pinned PyTorch.
test-lowest: $(DEVELOPMENT)
	$(BIN)/python -m venv --clear $(LOWEST)
	$(BIN)/python .ci/pins.py lowest > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/pip install --constraint $(LOWEST)/constraints.txt \
		--editable '.[embedding,joblib,optuna,submitit]' conllu pytest udtools
	$(LOWEST)/bin/tensorboard --version
	$(LOWEST)/bin/python -m pytest $(LOWEST_TESTS)

lint: $(DEVELOPMENT) node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx biome check --error-on-warnings
	npx tsc

format: $(DEVELOPMENT) node_modules
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	npx biome check --write

docs: $(DEVELOPMENT)
	$(BIN)/python -m dcrfae.commands.manual > docs/reference/keys.md

# These two install only uv, since the pins may be what is broken. UPGRADE names packages to raise.
constraints: | $(BIN)/uv
	$(BIN)/python .ci/pins.py write $(addprefix --upgrade-package=,$(UPGRADE))

check-constraints: | $(BIN)/uv
	$(BIN)/python .ci/pins.py check

benchmark: $(DEVELOPMENT)
	$(BIN)/python -m pip install --quiet --no-deps supar==1.1.4 brown-clustering==0.1.6 \
		ufal.chu_liu_edmonds==1.0.3 ufal.udpipe==1.4.0.1
	$(BIN)/python experiments/benchmark.py

benchmark-cuda: test-cuda
	$(BIN)/python experiments/benchmark.py --device cuda inference lengths seeds training

node_modules: package-lock.json
	npm ci
	touch $@

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Python 3.11 to 3.13 is needed: make PYTHON=/path/to/it"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(BIN)/uv: | $(BIN)/pip
	$(INSTALL) uv

$(VENV)/.torch-%: constraints.txt | $(BIN)/pip
	$(INSTALL) --extra-index-url $(TORCH_INDEX) '$(TORCH_PIN)+$*'
	rm -f $(VENV)/.torch-*
	touch $@

$(RUNTIME): pyproject.toml constraints.txt $(BUILD) | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

$(DEVELOPMENT): pyproject.toml constraints.txt $(BUILD) | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ $(RUNTIME)
