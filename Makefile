# Plain cargo works too. These targets add the system packages, and the layout of an install.
PREFIX ?= /usr/local
# Absolute, or under PREFIX.
LIBDIR ?= lib
CARGO ?= cargo
TARGET = $(or $(CARGO_TARGET_DIR),target)
RELEASE = $(TARGET)/release
PEER ?= $(shell scripts/peer)
# Of test-windows: x86_64 or i686.
ARCH = x86_64

.PHONY: demo test test-bevy build library install headers bench bench-scenes build-packages test-packages
.PHONY: web-demo test-web lint-web bench-web web-packages browser-packages
.PHONY: dist-windows test-windows check-platforms

demo: build-packages
	$(CARGO) run --locked -p aloud-cli -- demo

test: test-packages
	ALOUD_TEST_TOOLS=1 $(CARGO) test --locked --workspace --features aloud-tests/serde,aloud-tests/tracing

# Bevy is in a workspace of its own, which shares what is built. Its lock file follows aloud's crates.
test-bevy:
	$(CARGO) test --manifest-path bevy/Cargo.toml --target-dir "$(TARGET)" --no-default-features

build: library
	$(CARGO) build --locked --release -p aloud-cli

# Built alone, so that the command's file decoders stay out of it. The static library is asked for
# here, as it and link-time optimisation would slow every other build down.
library: build-packages
	CARGO_PROFILE_RELEASE_LTO=fat $(CARGO) rustc --locked --release -p aloud-capi --lib --crate-type cdylib,staticlib

install: build
	scripts/install "$(RELEASE)" "$(PREFIX)" "$(LIBDIR)" "$(DESTDIR)"

dist-windows: dist-windows-x86_64 dist-windows-i686

dist-windows-%: windows-tools-%
	$(CARGO) build --locked --release --target $*-pc-windows-gnu -p aloud-capi
	$(CARGO) build --locked --release --target $*-pc-windows-gnu -p aloud-cli
	scripts/install-windows $* "$(TARGET)/$*-pc-windows-gnu/release" "$(TARGET)/dist/windows-$*"

test-windows: windows-tools-$(ARCH) build-packages
	@scripts/need pulseaudio pulseaudio-utils
	CARGO="$(CARGO)" scripts/test-windows $(ARCH)

windows-tools-%:
	@scripts/need gcc-mingw-w64-$(subst _,-,$*)-win32
	@scripts/rust-target $*-pc-windows-gnu

# Compiles for the systems that nothing here can run.
check-platforms:
	for target in aarch64-apple-darwin aarch64-apple-ios aarch64-linux-android; do \
		scripts/rust-target --check $$target && \
		$(CARGO) clippy --locked --target $$target -p aloud-capi -- -D warnings || exit; \
	done

# Rewrites the generated parts of the C headers from the tables in crates/capi/src.
headers: build-packages
	ALOUD_ACCEPT=1 $(CARGO) test --locked --workspace --test boundary the_headers_are_what

bench-scenes: library
	$(CC) -O2 -I crates/capi/include benches/scenes/scenes.c -o "$(RELEASE)/scenes" -ldl -lm
	SCENES_CHART="$(RELEASE)/scenes.svg" "$(RELEASE)/scenes" "$(abspath $(RELEASE))/libopenal.so" "$(PEER)"
	-"$(RELEASE)/scenes" "$(abspath $(RELEASE))/libopenal.so" "$(PEER)" ambisonics-hrtf convolution pitch-shifter

bench: bench-scenes
	$(CARGO) bench --locked -p aloud-benches --bench versus -- "$(abspath $(RELEASE))/libopenal.so" "$(PEER)"
	$(CARGO) bench --locked -p aloud-benches --bench buses --bench memory --bench mixing

web-demo: web-packages
	scripts/build-web demo
	node web/serve.js web/demo/site $(PORT)

# The dev profile builds sooner, and checks for overflow. The features are those of make test, whose
# build the native side then shares.
test-web: browser-packages build-packages
	@scripts/need ffmpeg libmysofa1
	WASM_PROFILE=$(or $(WASM_PROFILE),dev) scripts/build-web hello demo tests
	$(CARGO) build --locked --workspace --features aloud-tests/serde,aloud-tests/tracing --example web_reference
	WEB_REFERENCE="$(TARGET)/debug/examples/web_reference" \
		node --test --test-reporter=spec --test-concurrency=2 --test-timeout=900000 web/tests/*.test.js

# The types of the bindings come from test-web. Clippy sees the build without vector instructions.
lint-web: test-web
	web/node_modules/.bin/eslint --max-warnings 0 --config web/eslint.config.js web crates/backend-web
	web/node_modules/.bin/prettier --print-width 100 --check "{web,crates/backend-web}/**/*.{js,css}"
	web/node_modules/.bin/tsc -p web/tsconfig.json
	web/node_modules/.bin/tsc -p web/tsconfig.worklet.json
	$(CARGO) clippy --locked --target wasm32-unknown-unknown -p aloud-web --lib --examples \
		-p aloud-backend-web -- -D warnings

bench-web: browser-packages
	scripts/build-web hello demo tests
	node web/bench/run.js

web-packages:
	@command -v node >/dev/null || scripts/need nodejs

browser-packages: web/node_modules/.package-lock.json
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || scripts/need chromium

web/node_modules/.package-lock.json: web/package-lock.json
	@command -v npm >/dev/null || scripts/need npm
	npm ci --prefix web --no-audit --no-fund

build-packages:
	@scripts/need libasound2-dev pkg-config

# The tests make sound files, read a SOFA file and start a sound server of their own.
test-packages:
	@scripts/need libasound2-dev pkg-config ffmpeg sox libsox-fmt-mp3 libmysofa1 \
		pulseaudio pulseaudio-utils libasound2-plugins g++ \
		pipewire pipewire-pulse wireplumber dbus-daemon
