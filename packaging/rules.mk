# Installing and packaging.

DESCRIPTIONS := $(addprefix $(BUILD)/,proftree.1 proftree.bash _proftree)
INSTALLED := bin/proftree share/man/man1/proftree.1 share/bash-completion/completions/proftree \
	share/zsh/site-functions/_proftree

.PHONY: install uninstall deb dist

$(BUILD)/packaging/describe: $(BUILD)/packaging/describe.o $(LIBRARY)
	$(LINK)

$(DESCRIPTIONS): $(BUILD)/packaging/describe
	@$< $(@F) >$@

install: $(BUILD)/proftree $(DESCRIPTIONS)
	install -D -m 755 $(BUILD)/proftree "$(DESTDIR)$(PREFIX)/$(word 1,$(INSTALLED))"
	install -D -m 644 $(BUILD)/proftree.1 "$(DESTDIR)$(PREFIX)/$(word 2,$(INSTALLED))"
	install -D -m 644 $(BUILD)/proftree.bash "$(DESTDIR)$(PREFIX)/$(word 3,$(INSTALLED))"
	install -D -m 644 $(BUILD)/_proftree "$(DESTDIR)$(PREFIX)/$(word 4,$(INSTALLED))"

uninstall:
	rm -f $(patsubst %,"$(DESTDIR)$(PREFIX)/%",$(INSTALLED))

deb: $(BUILD)/proftree $(DESCRIPTIONS)
	@rm -rf $(BUILD)/deb
	@umask 022 && $(MAKE) -s install DESTDIR=$(BUILD)/deb PREFIX=/usr
	@packaging/deb.sh $(VERSION) $(BUILD)/deb $(BUILD)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/proftree-$(VERSION).tar.gz --exclude=__pycache__ --sort=name --owner=0 --group=0 \
		--numeric-owner --transform='s,^,proftree-$(VERSION)/,S' Makefile README.md .ci .clang-format \
		.clang-tidy .flake8 docs fixtures packaging parsers src tests ui
