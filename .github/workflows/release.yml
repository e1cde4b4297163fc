name: Release

on:
  push:
    tags: ["v*"]

jobs:
  archive:
    strategy:
      matrix:
        # A program that is built on an older Linux also runs on the newer ones.
        os: [windows-latest, macos-latest, ubuntu-22.04]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: editor/scripts/with-packages cargo run --locked --manifest-path release/Cargo.toml
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/archives/*.zip
          if-no-files-found: error

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --title "Feelwright $GITHUB_REF_NAME" --notes-file CHANGELOG.md archives/*.zip
        env:
          GH_TOKEN: ${{ github.token }}
