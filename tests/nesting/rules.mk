# make fit-nesting TREES=FOLDER; docs/nesting.md says what the folder holds.

FITTER := $(BUILD)/tests/nesting/fit

.PHONY: fit-nesting

$(FITTER): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/nesting/*.c)) $(LIBRARY)
	$(LINK)

# For test_fit.py.
unit-tests: $(FITTER)

fit-nesting: $(FITTER)
	$(if $(wildcard $(TREES)/*.tsv),,$(error TREES must name a folder of .tsv files))
	@$(FITTER) $(FIT_FLAGS) $(BUILD)/weights.h $(sort $(wildcard $(TREES)/*.tsv))
