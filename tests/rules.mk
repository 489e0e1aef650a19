# Tests, linters and coverage.

SANITIZE := -DSANITIZED -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# The tests start the program thousands of times, and these take a sixth off each start.
QUICK_START := $(if $(CLANG),,-fno-pie -no-pie -static-libasan -static-libubsan)
# The sanitized build is where the compiler's warnings are errors.
WERROR ?= -Werror
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
OTHER_SOURCES := $(wildcard tests/*/*.c packaging/*.c)
HEADERS := $(filter %.h,$(FILES)) $(wildcard tests/*/*.h)
SCRIPTS := .ci/run $(wildcard packaging/*.sh tests/*/*.sh fixtures/*/*.sh)
# A folder of real profiles with their expected values. The project does not need it.
CORPUS ?= ../shared

.PHONY: test test-packages test-programs unit-tests sanitized test-threads test-corpus coverage lint \
	lint-format lint-scripts

test-packages: | $(AFTER_SETUP)
	@packaging/packages.sh check build test

$(BUILD)/tests/unit/test_%: LDLIBS += -lcmocka
$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(BUILD)/tests/unit/support.o $(LIBRARY)
	$(LINK)

unit-tests: $(UNIT_TESTS)

# -Og compiles faster than -O1, and hides fewer faults. -g1 is enough for stack traces.
sanitized: test-packages
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-Og -g1 $(SANITIZE) $(WERROR)' \
		BUILD_FLAGS='$(QUICK_START)' all unit-tests

test-programs: all sanitized $(DESCRIPTIONS)

test: test-programs
	@$(PYTHON) tests/run.py $(TESTS)

# A build of its own, since ThreadSanitizer cannot join the others.
test-threads: test-packages all
	@$(MAKE) BUILD=$(BUILD)/threads CFLAGS='-Og -g1 -DSANITIZED -fsanitize=thread' all
	PROFTREE=$(abspath $(BUILD)/threads/proftree) $(PYTHON) tests/run.py jobs folder merge unpacking perf_symbols

test-corpus: all
	@set -e; for folder in $$($(BUILD)/proftree formats --csv | cut -d, -f1) quirks faults; do \
		[ ! -d $(CORPUS)/corpus/$$folder ] || { printf '%s: ' $$folder; \
		$(CORPUS)/tools/check-corpus $(BUILD)/proftree $(CORPUS)/corpus/$$folder; }; done
	@[ ! -d $(CORPUS)/corpus/cases ] || $(CORPUS)/tools/check-cases $(BUILD)/proftree $(CORPUS)/corpus/cases
	@[ ! -d $(CORPUS)/corpus/pastes ] || { printf 'pastes: '; \
		$(CORPUS)/tools/check-pastes $(BUILD)/proftree $(CORPUS)/corpus/pastes; }

coverage: test-packages all $(DESCRIPTIONS)
	@$(MAKE) BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage' all unit-tests
	@find $(BUILD)/coverage -name '*.gcda' -delete
	PROFTREE=$(abspath $(BUILD)/coverage/proftree) PROFTREE_BUILD=$(abspath $(BUILD)/coverage) \
		$(PYTHON) tests/run.py
	@$(PYTHON) tests/coverage.py $(BUILD)/coverage

# The analyzer's own budget for a function, 225,000 steps, would take ten minutes in all.
ANALYZER := -Xclang -analyzer-config -Xclang max-nodes=12000

# A file is linted again when it, a header that it includes or the settings change.
LINTED := $(patsubst %.c,$(BUILD)/lint/%.ok,$(SOURCES) $(OTHER_SOURCES))
-include $(wildcard $(LINTED:.ok=.d))

$(BUILD)/lint/%.ok: %.c .clang-tidy Makefile tests/rules.mk | $(EMBEDDED) $(BUILD)/packages-found
	@mkdir -p $(@D)
	@echo "  LINT $<"
	@$(CC) $(PROJECT_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) -Werror $(ANALYZER) >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

lint-format:
	@clang-format --dry-run --Werror $(SOURCES) $(OTHER_SOURCES) $(HEADERS)

lint-scripts:
	@shellcheck $(SCRIPTS)
	@flake8 tests fixtures

lint: lint-format lint-scripts $(LINTED)
