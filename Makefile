.PHONY: verify test certificates peers arb lint-python tools

PYTHON = target/python/bin

verify: tools
	cargo run --release -- verify

test: tools
	cargo test

# Stores a certificate for each proved claim of the paper that has none.
certificates: tools
	PINSKER_STORE_CERTIFICATES=1 cargo test --test paper

# Times us against python-flint, SymPy and cvc5.
peers: tools $(PYTHON)/ruff
	$(PYTHON)/python benches/peers.py

arb: tools $(PYTHON)/ruff
	cargo build --release
	$(PYTHON)/python scripts/compare_with_arb.py target/release/pinsker values 110000
	$(PYTHON)/python scripts/compare_with_arb.py target/release/pinsker claims 10000

lint-python: $(PYTHON)/ruff
	$(PYTHON)/ruff format --check benches scripts
	$(PYTHON)/ruff check benches scripts
	$(PYTHON)/mypy benches/*.py scripts/*.py

$(PYTHON)/ruff: scripts/requirements.txt
	python3 -m venv target/python
	$(PYTHON)/pip install --quiet -r scripts/requirements.txt
	touch $@

tools:
	@sh scripts/install-tools.sh
