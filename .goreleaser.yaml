# Builds the release archives; see docs/installing.md. Run it on Linux on amd64, with a C compiler.
version: 2
project_name: modhost
dist: target/dist

before:
  hooks:
    - .ci/notices

builds:
  - id: pure
    <<: &command
      main: ./cmd/modhost
      flags: [-trimpath]
      ldflags: ["-s -w -X main.version=v{{ .Version }} -X main.commit={{ .FullCommit }}"]
      mod_timestamp: "{{ .CommitTimestamp }}"
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  # wasmtime needs cgo, and so a C toolchain for the target.
  - id: wasmtime
    <<: *command
    env: [CGO_ENABLED=1]
    goos: [linux]
    goarch: [amd64]

archives:
  - id: pure
    ids: [pure]
    name_template: "modhost_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    <<: &contents
      wrap_in_directory: true
      files:
        - LICENSE
        - {src: target/NOTICES.txt, strip_parent: true}
        - README.md
        - CHANGELOG.md
        - docs/*
        - {src: cmd/modhost/completions/*, dst: completions}
    format_overrides:
      - {goos: windows, formats: [zip]}
  - id: wasmtime
    ids: [wasmtime]
    name_template: "modhost_{{ .Version }}_{{ .Os }}_{{ .Arch }}_wasmtime"
    <<: *contents

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md is written for users
