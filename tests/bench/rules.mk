# make bench WORKLOADS=FOLDER; docs/performance.md says what the folder holds.

.PHONY: bench bench-perf-data

$(BUILD)/tests/bench/keys: $(BUILD)/tests/bench/keys.o $(LIBRARY)
	$(LINK)

bench: $(RELEASE)/proftree
	@$(MAKE) $(IN_RELEASE) $(RELEASE)/tests/bench/keys
	@$(PYTHON) tests/bench/bench.py $(RELEASE) "$(WORKLOADS)" $(BENCH_FLAGS)
	@$(PYTHON) tests/bench/scale.py $(RELEASE) "$(WORKLOADS)"
	@$(MAKE) bench-perf-data

bench-perf-data: $(RELEASE)/proftree
	@$(PYTHON) tests/bench/perf_data.py $<
