# `make help` lists the targets. Each installs the tools that it needs into .tools/.

PYTHON_VERSION    := 3.13
MOTO_VERSION      := 5.1.22
CFN_LINT_VERSION  := 1.47.1
CDK_VERSION       := 2.1149.0
LINT_VERSION      := 2.12.2
TERRAFORM_VERSION := 1.15.5
PROVIDER_VERSION  := 6.46.0
AWS_CLI_VERSION   := 2.36.47

ARGS      ?=
DIST_DIR  ?= dist
FUZZTIME  ?= 5m
HISTORIES ?= 100000
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

MIN_COVERAGE := 90

# A stamp names its versions, so a new pin installs the tool again.
TOOLS           := $(CURDIR)/.tools
PYTHON_STAMP    := .tools/python/.moto-$(MOTO_VERSION)-cfn-lint-$(CFN_LINT_VERSION)
CDK_STAMP       := .tools/node/.cdk-$(CDK_VERSION)
LINT_STAMP      := .tools/lint/.golangci-lint-$(LINT_VERSION)
TERRAFORM_STAMP := .tools/terraform/.terraform-$(TERRAFORM_VERSION)-aws-$(PROVIDER_VERSION)
AWS_CLI_STAMP   := .tools/awscli/.awscli-$(AWS_CLI_VERSION)

export ELBSYNC_PYTHON            := $(TOOLS)/python/bin/python
export ELBSYNC_CDK               := $(TOOLS)/node/node_modules/.bin/cdk
export ELBSYNC_AWS_CLI           := $(TOOLS)/awscli/bin/aws
export ELBSYNC_TERRAFORM         := $(TOOLS)/terraform/bin/terraform
export ELBSYNC_TERRAFORM_PLUGINS := $(TOOLS)/terraform/plugins
export CDK_DISABLE_CLI_TELEMETRY := true
export CDK_DISABLE_VERSION_CHECK := true
export CHECKPOINT_DISABLE        := 1
# Debian puts haproxy and unbound in /usr/sbin, which only root has on its path.
export PATH := $(PATH):/usr/sbin

CDK := "$(ELBSYNC_CDK)" --no-notices

.PHONY: help demo build test e2e local lint tfcheck race cover fuzz soak bench deploy destroy dist tools clean node haproxy unbound

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9]+:.*## / { printf "  %-8s %s\n", $$1, $$2 }' Makefile

demo: ## Play the main job on the embedded AWS (needs only Go)
	go run ./cmd/elbsync simulate

build: ## Build the command as bin/elbsync
	go build -trimpath -ldflags '-X main.version=$(VERSION)' -o bin/ ./cmd/elbsync

test: node ## Run the unit, scenario and template tests (needs Node.js)
	go test ./...

e2e: $(PYTHON_STAMP) $(CDK_STAMP) $(TERRAFORM_STAMP) $(AWS_CLI_STAMP) haproxy unbound ## Deploy on moto and test the real binaries (needs HAProxy and unbound)
	go test -tags e2e -count=1 -p 1 -timeout 40m ./infra/... ./shared/internal/readiness/...

local: $(PYTHON_STAMP) $(CDK_STAMP) haproxy ## Leave the stack running on moto, to try with the AWS CLI and curl (needs HAProxy)
	go build -o bin/ ./infra/e2e/local
	exec bin/local

lint: $(LINT_STAMP) tfcheck ## Run tfcheck, and golangci-lint, which also holds the direction of imports
	@# Checkouts must not share a cache: it holds file paths, and nolint is lost with a file that has gone.
	GOLANGCI_LINT_CACHE="$(TOOLS)/lint/cache" .tools/lint/bin/golangci-lint run ./...

tfcheck: $(TERRAFORM_STAMP) ## Check that the Terraform module is formatted and valid
	"$(ELBSYNC_TERRAFORM)" fmt -check -diff terraform
	@# A copy is initialized, so that nothing is left in the folder that goes into the archives.
	copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && cp terraform/*.tf "$$copy" && cd "$$copy" && \
		"$(ELBSYNC_TERRAFORM)" init -plugin-dir="$(ELBSYNC_TERRAFORM_PLUGINS)" >/dev/null && "$(ELBSYNC_TERRAFORM)" validate

race: ## Run the tests under the race detector
	go test -race -timeout 30m ./shared/... ./internal/...

cover: node ## Run what `test` runs, and fail if it covers under 90% of shared/
	go test -coverpkg=./shared/... -coverprofile=coverage.out ./...
	@go tool cover -func=coverage.out | awk '/^total:/ { total = $$3 } END { \
		print "shared/ statement coverage: " total ", at least $(MIN_COVERAGE)% wanted"; exit total + 0 < $(MIN_COVERAGE) }'

fuzz: ## Fuzz the tag, tag file, payload and scenario parsers, for FUZZTIME each
	go test ./shared/internal/input/tags -run '^$$' -fuzz '^FuzzTags$$' -fuzztime $(FUZZTIME)
	go test ./internal/command/tagfile -run '^$$' -fuzz '^FuzzReadGivesTagsOrAnError$$' -fuzztime $(FUZZTIME)
	go test ./shared/internal/input/payload -run '^$$' -fuzz '^FuzzPayload$$' -fuzztime $(FUZZTIME)
	go test ./shared/internal/simulator/scenario -run '^$$' -fuzz '^FuzzScenario$$' -fuzztime $(FUZZTIME)

soak: ## Run HISTORIES seeded histories of each kind
	go test ./shared/internal/simulator/histories/... -run TestHistories -count=1 -timeout 0 -rapid.checks=$(HISTORIES)

bench: ## Print the table of calls, times and sizes
	go run ./shared/internal/simulator/bench

deploy: $(CDK_STAMP) ## Show which settings would change, and deploy to your AWS account; ARGS go to cdk deploy
	go build -o bin/ ./infra/deploy
	exec bin/deploy $(CDK) deploy $(ARGS)

destroy: $(CDK_STAMP) ## Remove the stack; listeners, groups and targets stay
	$(CDK) destroy $(ARGS)

dist: $(CDK_STAMP) ## Build archives in DIST_DIR for PLATFORMS; ARGS fixes context in their assembly
	DIST_DIR='$(DIST_DIR)' PLATFORMS='$(PLATFORMS)' VERSION='$(VERSION)' .ci/dist $(ARGS)

tools: $(PYTHON_STAMP) $(CDK_STAMP) $(LINT_STAMP) $(TERRAFORM_STAMP) $(AWS_CLI_STAMP) ## Install moto, cfn-lint, the CDK, golangci-lint, Terraform and the AWS CLI

clean: ## Remove what was built, and the tools
	rm -rf bin cdk.out dist coverage.out .tools

node:
	@command -v node >/dev/null || { echo 'The CDK runs on Node.js: install version 20 or later.' >&2; exit 1; }

haproxy:
	@command -v haproxy >/dev/null || { echo 'HAProxy 2.6 or later plays the load balancers: apt-get install haproxy.' >&2; exit 1; }

unbound:
	@command -v unbound >/dev/null || { echo 'The DNS test needs unbound: apt-get install unbound, or brew install unbound.' >&2; exit 1; }

$(PYTHON_STAMP):
	rm -rf .tools/python
	if command -v micromamba >/dev/null; then \
		micromamba create -q -y -p "$(TOOLS)/python" -c conda-forge python=$(PYTHON_VERSION) moto=$(MOTO_VERSION) \
			cfn-lint=$(CFN_LINT_VERSION) flask flask-cors antlr-python-runtime jsonpath-ng docker-py; \
	else \
		python3 -m venv .tools/python && \
		"$(ELBSYNC_PYTHON)" -m pip install -q 'moto[server]==$(MOTO_VERSION)' cfn-lint==$(CFN_LINT_VERSION); \
	fi
	touch $@

$(CDK_STAMP): | node
	npm install --prefix .tools/node --no-audit --no-fund --save-exact aws-cdk@$(CDK_VERSION)
	touch $@

$(LINT_STAMP):
	rm -rf .tools/lint
	if command -v micromamba >/dev/null; then \
		micromamba create -q -y -p "$(TOOLS)/lint" -c conda-forge golangci-lint=$(LINT_VERSION); \
	else \
		GOBIN="$(TOOLS)/lint/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); \
	fi
	touch $@

# Without micromamba, this machine's own Terraform serves, and fetches the pinned provider.
$(TERRAFORM_STAMP):
	rm -rf .tools/terraform
	if command -v micromamba >/dev/null; then \
		micromamba create -q -y -p "$(TOOLS)/terraform" -c conda-forge \
			terraform=$(TERRAFORM_VERSION) terraform-provider-aws=$(PROVIDER_VERSION); \
	elif own=$$(command -v terraform); then \
		mkdir -p .tools/terraform/bin && cd .tools/terraform && ln -s "$$own" bin/terraform && \
		printf 'terraform {\n  required_providers {\n    aws = { version = "%s" }\n  }\n}\n' $(PROVIDER_VERSION) >pin.tf && \
		bin/terraform providers mirror plugins; \
	else \
		echo 'Install micromamba, or Terraform 1.5 or later.' >&2; exit 1; \
	fi
	touch $@

$(AWS_CLI_STAMP):
	rm -rf .tools/awscli
	if command -v micromamba >/dev/null; then \
		micromamba create -q -y -p "$(TOOLS)/awscli" -c conda-forge awscli=$(AWS_CLI_VERSION); \
	elif own=$$(command -v aws); then \
		mkdir -p .tools/awscli/bin && ln -s "$$own" .tools/awscli/bin/aws; \
	else \
		echo 'Install micromamba, or the AWS CLI: apt-get install awscli, or brew install awscli.' >&2; exit 1; \
	fi
	touch $@
