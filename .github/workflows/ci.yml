name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  schedule:
    - cron: '17 3 * * *'

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  FULL: ${{ github.event_name == 'schedule' || github.ref_type == 'tag' }}

jobs:
  debian:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    container:
      image: node:24-bookworm
      # The tests make network namespaces, and leave orphans for an init to collect.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - if: env.FULL == 'false'
        run: .ci/run
      - if: env.FULL == 'true'
        run: .ci/full
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-debian
          path: test-results
          if-no-files-found: ignore

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Allow the namespaces that isolate the tests and sandbox Electron
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os != 'Windows'
        run: ${{ runner.os == 'Linux' && 'sudo apt-get install -y' || 'brew install' }} direnv git-crypt zstd
      - run: npm ci
      - run: npx install-electron
      - run: npm test
        env:
          TURNWISE_FULL: ${{ env.FULL == 'true' && '1' || '' }}
      - name: Drive the app in Electron
        run: ${{ runner.os == 'Linux' && 'xvfb-run --auto-servernum' || '' }} npm run test:e2e -- --project electron
        env:
          TURNWISE_E2E: electron
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore

  installers:
    if: github.ref_type == 'tag'
    needs: [debian, desktop]
    strategy:
      fail-fast: false
      matrix:
        # One machine for each processor, since npm installs libsql's binary only for the one that it runs on.
        os: [ubuntu-24.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: npm ci
      - run: npm run package
        env:
          TURNWISE_HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
          TURNWISE_MAINTAINER: ${{ vars.TURNWISE_MAINTAINER }}
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.CSC_KEY_PASSWORD || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WIN_CSC_LINK: ${{ secrets.WIN_CSC_LINK }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WIN_CSC_KEY_PASSWORD }}
      - if: runner.os == 'Linux'
        run: npm pack --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ matrix.os }}
          path: |
            release/*.dmg
            release/*.exe
            release/*.AppImage
            release/*.deb
            release/*.tgz
            release/*.zip
            release/latest*.yml
          if-no-files-found: error

  release:
    needs: installers
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: installers-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --verify-tag ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
