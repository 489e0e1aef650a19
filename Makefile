# proftree. `make help` lists the targets.

VERSION := 0.1.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
BUILD ?= build
CORPUS ?= ../shared
MAKEFLAGS += --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 1)
endif

MODULES := sqlite3 libpcre2-8 ncursesw yajl libxml-2.0 zlib libarchive libxxhash
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
SANITIZE := -O1 -g -DSANITIZED -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# Expanded when first used, so that `make setup` can install pkg-config before then.
MODULE_FLAGS = $(eval MODULE_FLAGS := $(patsubst -I%,-isystem %, \
	$(shell $(PKG_CONFIG) --cflags $(MODULES))))$(MODULE_FLAGS)
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -Isrc -Iparsers -Iui -I$(BUILD) \
	$(MODULE_FLAGS) $(WARNINGS)
LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(MODULES)) -lcsv -l:libstdc++.so.6 -lm -pthread

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c parsers/*.c parsers/*/*.c ui/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY := $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
# Text that the program carries, such as the script of the HTML export, as C byte lists.
EMBEDDED := $(patsubst %,$(BUILD)/%.inc,$(wildcard $(addprefix src/*/*.,sql js css html) \
	$(addprefix src/*/*/*.,js css html)))

.PHONY: all sanitized unit-tests test clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/proftree

$(BUILD)/proftree: $(OBJECTS)
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c | $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.inc: %
	@mkdir -p $(@D)
	@od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g" >$@

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(BUILD)/tests/unit/support.o $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

unit-tests: $(UNIT_TESTS)

sanitized:
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' all unit-tests

test: all sanitized
	@$(PYTHON) tests/run.py $(TESTS)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(OBJECTS:.o=.d) $(BUILD)/tests/*/*.d)
