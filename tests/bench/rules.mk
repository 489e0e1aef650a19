# make bench WORKLOADS=FOLDER; docs/performance.md says what the folder holds.

.PHONY: bench

$(BUILD)/tests/bench/keys: $(BUILD)/tests/bench/keys.o $(LIBRARY)
	$(LINK)

bench: all $(BUILD)/tests/bench/keys
	@$(PYTHON) tests/bench/bench.py $(BUILD) "$(WORKLOADS)" $(BENCH_FLAGS)
