.PHONY: verify test certificates tools

verify: tools
	cargo run --release -- verify

test: tools
	cargo test

# Stores a certificate for each proved claim of the paper that has none.
certificates: tools
	PINSKER_STORE_CERTIFICATES=1 cargo test --test paper

tools:
	@sh scripts/install-tools.sh
