# Plain cargo works too. These targets add the system packages, and the layout of an install.
PREFIX ?= /usr/local
CARGO ?= cargo
RELEASE = $(or $(CARGO_TARGET_DIR),target)/release
DEST = $(DESTDIR)$(PREFIX)
PEER ?= $(shell scripts/peer)

.PHONY: demo test build library install headers bench build-packages test-packages

demo: build-packages
	$(CARGO) run --locked -p aloud-cli -- demo

test: test-packages
	ALOUD_TEST_TOOLS=1 $(CARGO) test --locked --workspace

build: library
	$(CARGO) build --locked --release -p aloud-cli

# Built alone, so that the command's file decoders stay out of it.
library: build-packages
	$(CARGO) build --locked --release -p aloud-capi

install: build
	install -d "$(DEST)/bin" "$(DEST)/lib/pkgconfig" "$(DEST)/include/AL" "$(DEST)/share/doc/aloud"
	install -m 755 "$(RELEASE)/aloud" "$(DEST)/bin/aloud"
	install -m 755 "$(RELEASE)/libopenal.so" "$(DEST)/lib/libopenal.so.1"
	ln -sf libopenal.so.1 "$(DEST)/lib/libopenal.so"
	install -m 644 crates/capi/include/AL/*.h "$(DEST)/include/AL"
	install -m 644 LICENSE-APACHE LICENSE-MIT docs/licences.md "$(DEST)/share/doc/aloud"
	{ printf 'prefix=%s\n' "$$(realpath -ms "$(PREFIX)" | sed 's/ /\\ /g')"; \
	  grep -v '^prefix=' crates/capi/openal.pc.in; } >"$(DEST)/lib/pkgconfig/openal.pc"

# Rewrites the generated parts of the C headers from the tables in crates/capi/src.
headers: build-packages
	ALOUD_ACCEPT=1 $(CARGO) test --locked --workspace --test boundary the_headers_are_what

bench: library
	$(CARGO) bench --locked -p aloud-benches --bench versus -- "$(abspath $(RELEASE))/libopenal.so" "$(PEER)"
	$(CARGO) bench --locked -p aloud-benches --bench memory --bench mixing

build-packages:
	@scripts/need libasound2-dev pkg-config

# The tests make sound files, read a SOFA file and start a sound server of their own.
test-packages:
	@scripts/need libasound2-dev pkg-config ffmpeg sox libsox-fmt-mp3 libmysofa1 \
		pulseaudio pulseaudio-utils libasound2-plugins g++
