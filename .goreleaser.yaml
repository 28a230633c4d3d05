version: 2
project_name: synclint

before:
  hooks:
    # Into bin/, which git ignores. GoReleaser requires dist/ to be empty at this point.
    - mkdir -p bin/completions
    - sh -c 'CGO_ENABLED=0 go build -trimpath -o bin/completions/generate ./cmd/synclint'
    - sh -c 'bin/completions/generate completion bash >bin/completions/synclint.bash'
    - sh -c 'bin/completions/generate completion zsh >bin/completions/synclint.zsh'
    - sh -c 'bin/completions/generate completion fish >bin/completions/synclint.fish'
    - sh -c 'bin/completions/generate completion powershell >bin/completions/synclint.ps1'

builds:
  - main: ./cmd/synclint
    binary: synclint
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    tags: [kustomize_disable_go_plugin_support]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# .github/action/install.sh relies on the names of the archives and of the checksum file.
archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - src: bin/completions/synclint.*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt
  algorithm: sha256

release:
  # Named here so that a clone with no remote can check this file and build a snapshot.
  github:
    owner: '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "synclint" }}'
    name: synclint
  prerelease: auto
