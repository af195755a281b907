name: Release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: macos-latest, name: macos-arm64 }
          - { os: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && cargo build --release --locked
      - run: target/release/evotutor lint exercises
      - run: |
          cp "target/release/evotutor${{ matrix.suffix }}" .
          ./evotutor manual > evotutor.1
          tar czf "evotutor-${{ matrix.name }}.tar.gz" "evotutor${{ matrix.suffix }}" evotutor.1 README.md LICENSE-*
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: evotutor-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft evotutor-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
