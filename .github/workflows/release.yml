# A tag such as v0.2.0 makes a draft release, with programs, wheels, the sdist and the static site.
# Started by hand, it only builds them. `.ci/release` builds the same on one machine, as far as it can.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  system:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, glibc: "2.17" }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, glibc: "2.17" }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
    env:
      # The program must start on a Windows that has no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the program
        id: program
        uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: matebase
          manifest-path: crates/matebase-cli/Cargo.toml
          target: ${{ matrix.target }}${{ matrix.glibc && format('.{0}', matrix.glibc) }}
          build-tool: ${{ matrix.glibc && 'cargo-zigbuild' || 'cargo' }}
          archive: matebase-${{ matrix.target }}
          include: LICENSE,README.md
          locked: true
          # The last job uploads all at once.
          dry-run: true
          dry-run-intended: true
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --out dist
      - name: Try both
        env:
          PROGRAM: target/${{ matrix.target }}/release/matebase
          ARCHIVE: ${{ steps.program.outputs.tar || steps.program.outputs.zip }}
        run: |
          "$PROGRAM" probe "8/8/1QK2kr1/8/8/8/8/8 w" | grep "White mates in 23"
          pip install dist/*.whl chess
          python -m doctest docs/python.md
          mv "$ARCHIVE" dist/
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  portable:
    name: The sdist and the static site
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: wasm32-unknown-unknown
      - run: .ci/release sdist site
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: target/dist

  draft:
    if: github.ref_type == 'tag'
    needs: [system, portable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * | tee "$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./* "$RUNNER_TEMP/SHA256SUMS"
