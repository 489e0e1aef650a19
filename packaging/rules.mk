# Installing and packaging.

DESCRIPTIONS := $(addprefix $(BUILD)/,proftree.1 proftree.bash _proftree)
INSTALLED := bin/proftree share/man/man1/proftree.1 share/bash-completion/completions/proftree \
	share/zsh/site-functions/_proftree

# Link-time optimisation is worth about a tenth in the parsers, but makes every link slow, so only
# the release has it. Only for gcc: clang would need another linker. Without it, the plain build is
# the release.
LTO := $(if $(CLANG),,-flto=auto)
RELEASE := $(BUILD)$(if $(LTO),/release)
IN_RELEASE = BUILD=$(RELEASE) BUILD_FLAGS='$(LTO)'

.PHONY: release install uninstall deb dist $(BUILD)/release/proftree

$(BUILD)/release/proftree: | $(BUILD)/packages-found
	@$(MAKE) $(IN_RELEASE) all

$(BUILD)/packaging/describe: $(BUILD)/packaging/describe.o $(LIBRARY)
	$(LINK)

$(DESCRIPTIONS): $(BUILD)/packaging/describe
	@$< $(@F) >$@

release: $(RELEASE)/proftree $(DESCRIPTIONS)

install: release
	install -D -m 755 $(RELEASE)/proftree "$(DESTDIR)$(PREFIX)/$(word 1,$(INSTALLED))"
	install -D -m 644 $(BUILD)/proftree.1 "$(DESTDIR)$(PREFIX)/$(word 2,$(INSTALLED))"
	install -D -m 644 $(BUILD)/proftree.bash "$(DESTDIR)$(PREFIX)/$(word 3,$(INSTALLED))"
	install -D -m 644 $(BUILD)/_proftree "$(DESTDIR)$(PREFIX)/$(word 4,$(INSTALLED))"

uninstall:
	rm -f $(patsubst %,"$(DESTDIR)$(PREFIX)/%",$(INSTALLED))

deb: release
	@rm -rf $(BUILD)/deb
	@umask 022 && $(MAKE) -s install DESTDIR=$(BUILD)/deb PREFIX=/usr
	@packaging/deb.sh $(VERSION) $(BUILD)/deb $(BUILD)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/proftree-$(VERSION).tar.gz --exclude=__pycache__ --sort=name --owner=0 --group=0 \
		--numeric-owner --transform='s,^,proftree-$(VERSION)/,S' Makefile README.md .ci .clang-format \
		.clang-tidy .flake8 docs fixtures packaging parsers src tests ui
