# Each target sets up its environment first: .conda/ through micromamba, mamba or conda,
# whichever is installed, and otherwise .venv/ with Python alone.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) >/dev/null && echo $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 15))
PYTHON ?= $(firstword $(foreach name,python3 python3.15,$(shell $(name) -c '$(NEW_ENOUGH)' 2>/dev/null && echo $(name))))

ifneq ($(CONDA),)
# conda-forge's scripts do not quote paths. If this one needs quotes, the environment goes in CACHE.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)
ifeq ($(shell pwd -P | LC_ALL=C tr -cd ' -*;<>?[\\]`{|}'),)
ENV := .conda
else ifeq ($(words $(CACHE)),1)
ENV := $(CACHE)/credit-study/$(firstword $(shell pwd -P | cksum))
else
$(error Quarto from conda-forge cannot run from a path with a space. Name a folder without one: make CACHE=/some/folder)
endif
RUN := $(CONDA) run $(if $(filter conda,$(notdir $(CONDA))),--no-capture-output) -p "$(abspath $(ENV))"
else
ENV := .venv
RUN := PATH="$$PWD/$(ENV)/bin:$$PATH"
endif
INSTALL := $(RUN) python -m pip install -q -c constraints.txt

EXAMPLE = toolkit/examples/$(NAME)

.PHONY: site preview publish test lint example examples bench bench-toolkit clean

site: $(ENV)/.installed
	$(RUN) quarto render

preview: $(ENV)/.installed
	$(RUN) quarto preview

publish: $(ENV)/.installed
	$(RUN) quarto publish gh-pages

test: $(ENV)/.installed-dev
	$(RUN) pytest -m "" -r fEs
	if [ -d toolkit ]; then $(RUN) pytest toolkit/tests -m "" -r fEs; fi

lint: $(ENV)/.installed-dev
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy src $(wildcard toolkit/credit_study)

example: $(ENV)/.installed-boosters
	@test -f $(EXAMPLE)/study.yml || { echo "Name one: make example NAME=gmsc or NAME=loans"; exit 1; }
	if [ -f $(EXAMPLE)/get_data.py ]; then $(RUN) python $(EXAMPLE)/get_data.py; fi
	cd $(EXAMPLE) && rm -rf .gitignore chapters MODEL_CARD.qmd report.qmd _quarto.yml _build.py _environment
	$(RUN) credit-study pages $(EXAMPLE)
	rm $(EXAMPLE)/.gitignore  # it would overrule toolkit/examples/.gitignore
	$(RUN) quarto render $(EXAMPLE)

# The profile adds the two examples to the main site, and to its sidebar.
examples: $(ENV)/.installed
	$(MAKE) example NAME=gmsc
	$(MAKE) example NAME=loans
	$(RUN) quarto render --profile examples

bench: $(ENV)/.installed-dev
	$(RUN) python bench/render.py
	$(RUN) python bench/module.py
	$(RUN) python bench/scorecard.py $(if $(DATA),"$(DATA)")

bench-toolkit: $(ENV)/.installed-dev
	$(RUN) python toolkit/bench/speed.py
	$(RUN) python toolkit/bench/seeds.py
	$(RUN) python toolkit/bench/verdicts.py

clean:
	rm -rf _site .quarto .fit_cache $(addprefix toolkit/examples/*/,_site _generated chapters/_generated .quarto .credit-study)

ifneq ($(CONDA),)
$(ENV)/.created: environment.yml
	rm -rf $(ENV)
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true $(CONDA) env create -q -p "$(abspath $(ENV))" -f environment.yml
	touch $@
else
$(ENV)/.created:
	@test -n "$(PYTHON)" || { echo "This needs Python 3.15 or later, or micromamba, mamba or conda."; exit 1; }
	$(PYTHON) -m venv $(ENV)
	command -v quarto >/dev/null || $(INSTALL) "quarto-cli>=1.9.38"
	touch $@
endif

$(ENV)/.installed: $(ENV)/.created pyproject.toml constraints.txt
	$(INSTALL) -e .
	touch $@

$(ENV)/.installed-%: $(ENV)/.installed
	$(INSTALL) -e ".[$*]"
	touch $@
