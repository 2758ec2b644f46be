# A thin front for Meson. docs/contributing.md lists the targets.

SOURCES = tools/list-sources src tests

.PHONY: all unit format

all: build/build.ninja
	@$(SOURCES) | cmp -s - build/sources.list || \
		{ meson setup --reconfigure build >/dev/null && $(SOURCES) >build/sources.list; }
	@ninja -C build geas

build/build.ninja:
	meson setup build >/dev/null
	@$(SOURCES) >build/sources.list

unit: all
	meson test -C build --suite unit --print-errorlogs

format:
	git ls-files -co --exclude-standard '*.c' '*.h' | xargs clang-format -i
