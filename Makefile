# A thin front for Meson. docs/contributing.md lists the targets.

PREFIX ?= /usr/local
ARCH ?=
VENV ?= build/venv
PYTEST_ARGS ?= --numprocesses $(shell expr $$(nproc) + 1) --durations 10
BENCH_ARGS ?=
SIM_ARGS ?=
COMPARE_ARGS ?=
RELEASES ?= bookworm trixie
FUZZ_SECONDS ?= 300
FUZZ_TARGETS ?=

TOOLS = $(VENV)/bin
PYTEST = $(TOOLS)/pytest $(PYTEST_ARGS)
SANITIZE = -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=0
# Each test is in one of these, and only the smoke set is in two.
SANITIZED_TESTS = not (static or lab or slow)
STATIC_TESTS = (static or smoke) and not (lab or slow)
FILES ?= $(shell find src tests bench -name '*.[ch]' | LC_ALL=C sort)
SCRIPTS = $(shell grep -rlIE '^(\#!.*\b(ba)?sh\b|\# shellcheck shell=)' .ci bench charms packaging src tests tools)

.PHONY: all asan venv clients releases install install-juju-link dist demo check-schema check-terraform compare compare-across clean format
.PHONY: bench bench-cost bench-scale bench-offers bench-failover bench-replacing bench-slow-cloud bench-dashboard bench-across
.PHONY: test test-static test-asan test-slow test-distributions test-arm64 unit e2e e2e-lab e2e-slow e2e-programs sim sim-fixed sim-planted fuzz
.PHONY: lint lint-docs lint-format lint-tidy lint-includes lint-sql lint-shell lint-python
.NOTPARALLEL:

all:
	@tools/need-packages build
	@tools/build build geas

asan:
	@tools/need-packages build
	@tools/build build/asan geas $(SANITIZE)

venv:
	@tools/need-packages test
	@tools/make-venv $(VENV)

# Juju's own clients. pytest-operator needs an older pytest than ours.
clients: venv
	@tools/make-venv $(VENV)/clients tests/clients/requirements.txt
	@tools/make-node-modules $(VENV)/clients tests/clients

# Past releases, from git's history, to upgrade from.
releases:
	@tools/need-packages build releases
	@tools/build-releases

install: all
	packaging/install build/geas "$(DESTDIR)$(PREFIX)"

install-juju-link:
	ln -s geas "$(DESTDIR)$(PREFIX)/bin/juju"

ifeq ($(filter-out $(shell dpkg --print-architecture 2>/dev/null),$(ARCH)),)
dist: all
	@packaging/dist build/geas build/dist
else
dist:
	@tools/cross $(ARCH) geas
	@RUN=build/$(ARCH)/run packaging/dist build/$(ARCH)/geas build/dist
endif

demo:
	@tools/need-packages build demo
	@tools/build build geas
	@tools/demo

bench: venv all
	@tools/build build bench-programs
	@tools/build build tests/next/geas
	PYTHONPATH=tests/e2e $(TOOLS)/python -m bench $(BENCH_ARGS)

bench-scale: venv all
	@tools/build build bench/swarm
	PYTHONPATH=tests/e2e $(TOOLS)/python -m bench.scale $(BENCH_ARGS)

bench-cost: venv all
	@tools/build build bench/swarm
	PYTHONPATH=tests/e2e $(TOOLS)/python -m bench.cost $(BENCH_ARGS)

bench-dashboard: venv all
	@tools/build build bench/swarm
	PYTHONPATH=tests/e2e $(TOOLS)/python -m bench.dashboard $(BENCH_ARGS)

bench-offers: venv all
	@tools/build build bench/swarm
	PYTHONPATH=tests/e2e $(TOOLS)/python -m bench.offers $(BENCH_ARGS)

bench-failover: venv all
	PYTHONPATH=tests/e2e $(TOOLS)/python -m bench.failover $(BENCH_ARGS)

bench-slow-cloud: venv all
	@tools/build build tests/next/geas
	PYTHONPATH=tests/e2e:tests $(TOOLS)/python -m bench.slow_cloud $(BENCH_ARGS)

bench-replacing: venv all
	PYTHONPATH=tests/e2e $(TOOLS)/python -m bench.replacing $(BENCH_ARGS)

clean:
	rm -rf build

# The lab's tests are few and slow, so they run beside all the others.
test: e2e-programs
	@tools/alongside '$(MAKE) --old-file=e2e-programs e2e-lab' $(MAKE) -k test-static test-asan

test-static: e2e-programs unit sim-fixed
	GEAS=build/geas $(PYTEST) -m '$(STATIC_TESTS)'

test-asan: clients releases asan
	@tools/build build/asan tests/next/geas $(SANITIZE)
	meson test -C build/asan --suite unit --print-errorlogs
	@tools/build build/asan tests/sim $(SANITIZE)
	build/asan/tests/sim --sequences 8 --schedules 6
	GEAS=build/asan/geas $(PYTEST) -m '$(SANITIZED_TESTS)'

# What CI has no time for.
test-slow: e2e-slow

# Needs root. Later releases also open what was stored with the first one's dqlite.
test-distributions:
	tools/clean-root $(RELEASES)

# Under qemu-user. It needs root, for the lab, and Linux 6.7.
test-arm64: e2e-programs
	@tools/cross arm64 geas
	@tools/cross arm64 tests/next/geas
	meson test -C build/arm64 --suite unit --timeout-multiplier 5 --print-errorlogs
	GEAS=build/geas $(PYTEST) -m arm64 --numprocesses 0

unit:
	@tools/need-packages build test
	@tools/build build geas
	meson test -C build --suite unit --print-errorlogs

e2e-programs: clients releases all
	@tools/build build bench/swarm
	@tools/build build tests/next/geas
	@tools/build build geas-dynamic

e2e: e2e-programs
	GEAS=build/geas $(PYTEST) -m 'not lab and not slow'

e2e-lab: e2e-programs
	GEAS=build/geas $(PYTEST) -m 'lab and not slow' --numprocesses 0

e2e-slow: e2e-programs
	GEAS=build/geas $(PYTEST) -m 'slow and not arm64' --numprocesses 0

check-schema: venv all
	PYTHONPATH=tests/e2e:tests $(TOOLS)/python tests/clients/check_schema.py $(SCHEMA)

JUJU_ARGS = $(if $(JUJU),--juju $(JUJU)) $(if $(MONGOD),--mongod $(MONGOD))

compare: venv all
	PYTHONPATH=tests/e2e:tests $(TOOLS)/python -m compare $(JUJU_ARGS) $(COMPARE_ARGS)

compare-across: venv all
	PYTHONPATH=tests/e2e:tests $(TOOLS)/python -m compare.across $(JUJU_ARGS) $(COMPARE_ARGS)

bench-across: venv all
	PYTHONPATH=tests/e2e:tests $(TOOLS)/python -m bench.across $(JUJU_ARGS) $(BENCH_ARGS)

# Other people's programs, so they get a network with no way out.
check-terraform: venv all
	PYTHONPATH=tests/e2e:tests unshare --net sh -c 'ip link set lo up && exec "$$@"' - \
		$(TOOLS)/python tests/clients/terraform_day.py $(TOFU) $(PROVIDER) $(PLAN)

build/tests/sim: all
	@tools/build build tests/sim

sim: build/tests/sim
	$< $(SIM_ARGS)

sim-fixed: build/tests/sim
	$< --sequences 50 --schedules 10
	$< --first 250 --sequences 1 --schedules 3 --month-every 1
	@for patch in tests/sim/planted/*.patch; do patch --dry-run -sp1 <"$$patch" || exit; done
	tests/sim/planted/run wake-on-equal-write

sim-planted: build/tests/sim
	@tests/sim/planted/run $(PLANTED)

fuzz:
	@tools/need-packages build fuzz
	@CC=clang tools/build build/fuzz tests/fuzz/fuzz -Dstatic=false -Dfuzz=true $(SANITIZE)
	@tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

format: venv all
	python3 tools/api_doc.py build/geas >docs/api.md
	@clang-format -i $(FILES)
	$(TOOLS)/ruff format .

lint: lint-docs lint-format lint-includes lint-sql lint-shell lint-python lint-tidy

lint-docs: all
	@python3 tools/api_doc.py build/geas | diff -u docs/api.md - || \
		{ echo "docs/api.md is out of date: run make format"; exit 1; }

lint-format:
	@tools/need-packages lint
	@echo clang-format
	@clang-format --dry-run --Werror $(FILES)

lint-tidy: all
	@tools/need-packages test lint
	@echo clang-tidy
	@printf '%s\n' $(filter %.c,$(FILES)) | xargs -r -n 4 -P "$$(nproc)" tools/tidy

lint-includes:
	python3 tools/check_includes.py src
	python3 tools/check_writes.py src

lint-sql: venv all
	PYTHONPATH=tools $(TOOLS)/python -m sqlcheck build

lint-shell:
	@tools/need-packages lint
	@echo shellcheck
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SCRIPTS)

# Each charm stands alone, and may repeat another's module names.
lint-python: venv
	$(TOOLS)/ruff check .
	$(TOOLS)/ruff format --check .
	$(TOOLS)/mypy
	for source in $(wildcard charms/*/src tests/charms/*/src); do $(TOOLS)/mypy "$$source" || exit; done
