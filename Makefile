GOLANGCI_LINT_VERSION := v2.12.2
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

.PHONY: build example test race lint docs bench

build:
	go build -o bin/synclint ./cmd/synclint

# The example has faults on purpose.
example: build
	bin/synclint --fail-on never docs/example

test:
	go test ./...

race:
	go test -race -timeout 30m ./...

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run ./...

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

# Rewrites the pages and the schema that are generated from the code.
docs:
	go test ./internal/docs ./lint/internal/catalogue/mutator -update

bench:
	go test -run '^$$' -bench . -benchtime 5x ./cmd/synclint ./rego
