.PHONY: verify test bench test-browser test-latex test-python wheel certificates peers arb pandas lint-python tools

PYTHON = target/python/bin
LINTERS = target/linters/bin
PSITIP = target/psitip/bin
WHEEL = target/wheel/bin
INSTALL_WHEEL = install --quiet --disable-pip-version-check --force-reinstall --no-deps target/wheels/*.whl

verify: tools
	cargo run -- verify

test: tools
	cargo test

# Lays out the HTML report in Chromium.
test-browser: tools
	@sh scripts/install-tools.sh browser
	cargo test --test product report:: -- --ignored

# Compiles each stored certificate's proof with LaTeX.
test-latex: tools
	@sh scripts/install-tools.sh latex
	cargo test --test product -- --ignored proofs:: generators::

# Stores a certificate for each proved claim of the paper that has none.
certificates: tools
	PINSKER_STORE_CERTIFICATES=1 cargo test --test paper

wheel: tools $(WHEEL)/installed
	rm -rf target/wheels
	$(WHEEL)/maturin build --release --interpreter $(WHEEL)/python

# Tests the installed wheel, and runs the manual's notebook.
test-python: wheel
	$(WHEEL)/pip $(INSTALL_WHEEL)
	$(WHEEL)/pytest --quiet python/tests

bench: tools
	cargo bench --package pinsker-benches

# Times us against SciPy, NumPy, python-flint, SymPy, z3, cvc5 and psitip.
peers: wheel $(PYTHON)/installed $(PSITIP)/complete
	$(PYTHON)/pip $(INSTALL_WHEEL)
	$(PYTHON)/python benches/peers.py
	$(PYTHON)/python benches/arrays.py target/release/pinsker
	$(PYTHON)/python benches/algebraic.py target/release/pinsker
	$(PSITIP)/python benches/entropies.py

arb: wheel $(PYTHON)/installed
	cargo build --release
	$(PYTHON)/pip $(INSTALL_WHEEL)
	$(PYTHON)/python scripts/compare_arrays_with_arb.py 1000000
	$(PYTHON)/python scripts/compare_with_arb.py target/release/pinsker values 110000
	$(PYTHON)/python scripts/compare_with_arb.py target/release/pinsker claims 10000
	$(PYTHON)/python scripts/compare_laws_with_arb.py target/release/pinsker 2400
	$(PYTHON)/python scripts/compare_binders_with_arb.py target/release/pinsker 4000

# Reads the files that NumPy and pandas write.
pandas: tools $(PYTHON)/installed
	cargo build --release
	$(PYTHON)/python scripts/compare_with_pandas.py target/release/pinsker

lint-python: $(LINTERS)/installed
	$(LINTERS)/ruff format --check benches python scripts
	$(LINTERS)/ruff check benches docs python scripts
	$(LINTERS)/mypy benches/*.py python/pinsker scripts/*.py

# The linters have an environment of their own, which is quick to make.
target/%/bin/installed: scripts/requirements-%.txt
	@sh scripts/install-tools.sh python
	python3 -m venv target/$*
	target/$*/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

# psitip comes without its dependencies, which include PyTorch.
$(PSITIP)/complete: $(PSITIP)/installed
	$(PSITIP)/pip install --quiet --disable-pip-version-check --no-deps psitip
	touch $@

tools:
	@sh scripts/install-tools.sh
