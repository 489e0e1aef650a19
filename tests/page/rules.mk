# The exported page: its tests in both browsers, its linter and its benchmark.

PAGE_SCRIPTS := $(filter %.js,$(FILES))
# Debian's eslint needs this to find its modules under a Node.js from elsewhere.
ESLINT := NODE_PATH=/usr/share/nodejs eslint --config tests/page/eslint.json --format unix

.PHONY: test-page lint-page bench-page

test-page: all
	@packaging/packages.sh install chromium firefox
	@set -e; for browser in chromium firefox; do echo "In $$browser:"; PAGE_BROWSER=$$browser \
		PROFTREE=$(abspath $(BUILD)/proftree) $(PYTHON) tests/run.py page/; done

# The scripts share one scope, so only all of them together tell what is undefined or unused.
lint-page:
	@$(ESLINT) --rule 'no-undef: off' --rule 'no-unused-vars: off' $(PAGE_SCRIPTS)
	@cat $(PAGE_SCRIPTS) | $(ESLINT) --stdin

lint: lint-page

bench-page: all
	@cd tests && $(PYTHON) -B -m page.bench $(abspath $(BUILD)/proftree)
