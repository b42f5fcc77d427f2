# An installed tree refers to no path outside itself, so it can be moved.
.PHONY: install deb
ROOT = $(DESTDIR)$(PREFIX)

install: all
	install -D -t '$(ROOT)/bin' $(TOOLS:%=$(BIN)/%)
	for page in $(PAGES); do install -D -m 644 -t "$(ROOT)/share/man/man$${page##*.}" $$page || exit; done
	for tool in $(TOOLS); do \
		install -D -m 644 lib/base/completion.bash "$(ROOT)/share/bash-completion/completions/$$tool" || exit; done
	install -D -m 644 -t '$(ROOT)/share/doc/scaleutils' README.md LICENSE
	tar -c --exclude=examples/output examples | tar -x --no-same-owner -C '$(ROOT)/share/doc/scaleutils'

deb: all
	rm -rf $(B)/deb
	$(MAKE) install DESTDIR=$(B)/deb/root PREFIX=/usr
	sh .make/deb.sh $(B)/deb $(VERSION)
