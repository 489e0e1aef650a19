# make                 build build/proftree
# make setup           install the packages that building and testing need
# make demo            import a fixture into a database, and summarise it from there
# make test            run the tests under ASan and UBSan (TESTS='word ...' picks files)
# make install         also release, uninstall, deb and dist; PREFIX and DESTDIR apply
# docs/development.md has the rest: lint, coverage, bench, fuzz, test-page, test-corpus.

VERSION := 0.2.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
BUILD ?= build
export CC CPPFLAGS PKG_CONFIG

MAKEFLAGS += --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 1)
endif

MODULES := $(shell packaging/packages.sh modules build)
CLANG := $(shell $(CC) -dM -E - </dev/null 2>&1 | grep __clang__)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes

# Expanded when first used, so that `make setup` can install pkg-config before then.
MODULE_FLAGS = $(eval MODULE_FLAGS := $(patsubst -I%,-isystem %, \
	$(shell $(PKG_CONFIG) --cflags $(MODULES))))$(MODULE_FLAGS)
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -iquote . -iquote $(BUILD) \
	$(MODULE_FLAGS) $(WARNINGS)
LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(MODULES)) -lcsv -liberty \
	-l:libstdc++.so.6 -lm -pthread

FILES := $(sort $(shell find src parsers ui -type f ! -name '.*'))
SOURCES := $(filter %.c,$(FILES))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY := $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))
# Text that the program carries, such as the schema, as lists of bytes for #include.
EMBEDDED := $(patsubst %,$(BUILD)/%.inc,$(filter %.sql %.js %.css %.html,$(FILES)))
# With `make setup GOAL`, the goal waits for the packages.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup demo clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/proftree

setup:
	@packaging/packages.sh install build test

$(BUILD)/packages-found: | $(AFTER_SETUP)
	@packaging/packages.sh check build
	@mkdir -p $(@D) && touch $@

define LINK
@echo "  LD $@"
@$(CC) $(BUILD_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)
endef

$(BUILD)/proftree: $(OBJECTS)
	$(LINK)

# BUILD_FLAGS is what a build in a folder of its own, such as the release, adds to CFLAGS.
$(BUILD)/%.o: %.c Makefile tests/rules.mk | $(EMBEDDED) $(BUILD)/packages-found
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(BUILD_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.inc: %
	@mkdir -p $(@D)
	@od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g" >$@

demo: $(BUILD)/proftree
	@rm -f $(BUILD)/demo.db
	$(BUILD)/proftree import fixtures/jprofiler/shop-pasted.txt --db $(BUILD)/demo.db --name shop
	$(BUILD)/proftree summary $(BUILD)/demo.db
	@printf '\nTo explore it: %s\n' '$(BUILD)/proftree $(BUILD)/demo.db'

clean:
	rm -rf $(BUILD)

include packaging/rules.mk tests/rules.mk $(wildcard tests/*/rules.mk)
-include $(wildcard $(OBJECTS:.o=.d) $(BUILD)/tests/*/*.d $(BUILD)/packaging/*.d)
