# make bench WORKLOADS=FOLDER; docs/performance.md says what the folder holds.

.PHONY: bench

$(BUILD)/tests/bench/keys: $(BUILD)/tests/bench/keys.o $(LIBRARY)
	$(LINK)

bench: $(RELEASE)/proftree
	@$(MAKE) $(IN_RELEASE) $(RELEASE)/tests/bench/keys
	@$(PYTHON) tests/bench/bench.py $(RELEASE) "$(WORKLOADS)" $(BENCH_FLAGS)
