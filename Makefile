GOLANGCI_LINT_VERSION := v2.12.2
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
APIDIFF_VERSION := v0.0.0-20260908205506-85c1c2202aba
APIDIFF := .tools/apidiff-$(APIDIFF_VERSION)/apidiff
MODULE := github.com/synclint/synclint
API_RECORD := testdata/release/api
# Kustomize's Go plugins are never run. Leaving them out needs no C compiler, and lets the linker drop unused code.
TAGS := -tags kustomize_disable_go_plugin_support
# The project's own tools have a tag, so that the hook's "go install ./..." does not build them.
ALL_TAGS := kustomize_disable_go_plugin_support,tools

.PHONY: build example test race lint api api-record docs bench oracle

build:
	go build $(TAGS) -o bin/synclint ./cmd/synclint

# The example has faults on purpose.
example: build
	bin/synclint --fail-on never docs/example

test:
	go test $(TAGS) ./...

race:
	go test $(TAGS) -race -timeout 30m ./...

lint: $(GOLANGCI_LINT)
	go vet -tags $(ALL_TAGS) ./...
	$(GOLANGCI_LINT) run --build-tags $(ALL_TAGS) ./...

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

# apidiff exits with 0 whatever it finds, so any line of its report fails.
api: $(APIDIFF)
	cd $(API_RECORD) && $(abspath $(APIDIFF)) -m -w $(abspath .tools/api.released) $(MODULE)
	$(APIDIFF) -m -incompatible .tools/api.released $(MODULE) >.tools/api.broken
	! grep . .tools/api.broken

$(APIDIFF):
	GOBIN=$(abspath $(@D)) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

# Run this at a release, whose API later ones must keep.
api-record:
	go run -tags tools ./internal/recordapi . $(API_RECORD)

# Rewrites the pages and the schema that are generated from the code.
docs:
	go test $(TAGS) ./internal/docs ./lint/internal/catalogue/mutator -update

bench:
	go test $(TAGS) -timeout 30m -run '^$$' -bench . -benchtime 5x ./cmd/synclint ./lint ./rego ./rules ./lint/internal/manifest

# Compares synclint's verdicts with those of a real API server. It needs etcd and kube-apiserver on PATH.
SEED ?= 1
BROKEN ?= 5000
OBJECTS ?= lint/internal/apiserver/testdata/valid.yaml
oracle:
	go run -tags $(ALL_TAGS) ./lint/internal/apiserver/oracle -seed $(SEED) -n $(BROKEN) $(OBJECTS)
