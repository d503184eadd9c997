# Tests and packages Carrel for each system. docs/installing.md lists the secrets with which packages are signed.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-deny
      - run: cargo xtask lint

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      # With micromamba, `cargo xtask test` installs the model servers. Without them it fails.
      - if: runner.os != 'macOS'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The test of a full disk mounts one in a user namespace, which Ubuntu forbids by default.
      - if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'macOS'
        run: brew install age llama.cpp ollama tesseract
      - if: runner.os == 'Windows'
        run: |
          choco install --no-progress --yes age.portable tesseract
          echo 'C:\Program Files\Tesseract-OCR' >> "$GITHUB_PATH"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/carrel-test-models
          key: models-${{ runner.os }}-${{ hashFiles('src-tauri/crates/models/src/catalogue.rs') }}
      - run: cargo xtask test

  package:
    if: github.event_name != 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        # A .deb runs on the system that built it and on later ones.
        os: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      SIGN_LINUX: ${{ secrets.LINUX_SIGNING_KEY != '' }}
      SIGN_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare

      # No secret is there yet while the dependencies' build scripts run.
      - name: Build and pack without a signature
        run: cargo xtask package

      - name: Sign for Linux
        if: runner.os == 'Linux' && env.SIGN_LINUX == 'true'
        env:
          KEY: ${{ secrets.LINUX_SIGNING_KEY }}
        run: |
          gpg --batch --import <<< "$KEY"
          gpg --batch --armor --detach-sign target/package/*.deb

      - name: Sign for Windows
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $certificate = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          $env:WINDOWS_CERTIFICATE_THUMBPRINT = $certificate.Thumbprint
          cargo xtask package --from target/release

      - name: Sign and notarise for macOS
        if: runner.os == 'macOS'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        # The bundler takes an empty variable for one that is set.
        run: |
          [ -n "$APPLE_CERTIFICATE" ] || exit 0
          [ -n "$APPLE_ID" ] || unset APPLE_ID APPLE_PASSWORD APPLE_TEAM_ID
          cargo xtask package --from target/release

      - name: Install the .deb, and check that it is under 40 MB
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./target/package/*.deb
          carrel --version
          [ "$(stat --format=%s target/package/*.deb)" -lt 40000000 ]

      - uses: actions/upload-artifact@v4
        with:
          name: carrel-${{ runner.os }}
          path: target/package/
          if-no-files-found: error
