# Fuzzing, which needs clang and libFuzzer: make fuzz TARGET=jfr SECONDS=900

TARGET ?= detect
SECONDS ?= 180
FUZZ_CC ?= clang
# Corpora and the inputs that fail are kept here, in a folder for each target.
FUZZ_WORK ?= $(BUILD)/fuzz/work
FUZZ_FEED := $(addprefix $(BUILD)/tests/fuzz/,feed.o analyse.o json.o mutate.o)

# Coverage guides the fuzzer. Tracing the layout of reports too would take most of its time.
GUIDANCE = -fsanitize=fuzzer-no-link
$(BUILD)/src/report/%.o $(BUILD)/src/base/text.o: GUIDANCE =
$(BUILD)/src/analysis/%.o $(BUILD)/src/model/%.o $(BUILD)/src/base/%.o: \
	GUIDANCE += -fno-sanitize-coverage=trace-cmp

.PHONY: fuzz fuzzer

$(BUILD)/tests/unit/test_mutations: $(FUZZ_FEED)

# For tests/cli/test_json.py.
unit-tests: $(BUILD)/tests/fuzz/json_tokens
$(BUILD)/tests/fuzz/json_tokens: $(BUILD)/tests/fuzz/json_tokens.o $(FUZZ_FEED) $(LIBRARY)
	$(LINK)

$(BUILD)/fuzzer: LDLIBS += -fsanitize=fuzzer
$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/target.o $(FUZZ_FEED) $(LIBRARY)
	$(LINK)

fuzzer:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) CFLAGS='-O1 -g $(SANITIZE) $$(GUIDANCE)' \
		$(BUILD)/fuzz/fuzzer $(BUILD)/fuzz/proftree

fuzz: fuzzer
	@$(PYTHON) tests/fuzz/seed.py $(BUILD)/fuzz/proftree $(TARGET) $(FUZZ_WORK)/$(TARGET)
	PROFTREE_FUZZ=$(TARGET) $(BUILD)/fuzz/fuzzer -max_total_time=$(SECONDS) -timeout=60 \
		-dict=$(FUZZ_WORK)/$(TARGET)/words -artifact_prefix=$(FUZZ_WORK)/$(TARGET)/ \
		$(FUZZ_FLAGS) $(FUZZ_WORK)/$(TARGET)/corpus
