# Tests, packages and installs Carrel on each system. docs/installing.md lists the secrets with which packages are signed.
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
      - name: Check this workflow
        run: |
          micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$RUNNER_TEMP/lint" actionlint
          "$RUNNER_TEMP/lint/bin/actionlint"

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
        include:
          # A .deb needs the glibc of the system that built it, so that is a container and not the runner.
          - { os: ubuntu-24.04, container: "ubuntu:22.04", target: target }
          # From a longer folder, the paths of the shaders' generator pass the 260 characters that MSBuild takes.
          - { os: windows-2025, target: "C:/t" }
          - { os: macos-15, target: target }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 180
    env:
      CARGO_TARGET_DIR: ${{ matrix.target }}
      SIGN_LINUX: ${{ secrets.LINUX_SIGNING_KEY != '' }}
      SIGN_WINDOWS: ${{ secrets.WINDOWS_SIGN_COMMAND != '' && 'command' || secrets.WINDOWS_CERTIFICATE != '' && 'file' }}
    steps:
      - name: Give the container what a runner has
        if: runner.os == 'Linux'
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends build-essential ca-certificates curl git gnupg
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare

      - name: Install the Vulkan SDK
        if: runner.os == 'Windows'
        env:
          VERSION: 1.4.357.0
          SHA256: 81f474711e9042f4cd22b31b2f7a8870db2e428b21586fb43dd80150be97310d
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --location --retry 3 --output sdk.exe \
            "https://sdk.lunarg.com/sdk/download/$VERSION/windows/vulkansdk-windows-X64-$VERSION.exe"
          sha256sum --check <<< "$SHA256 *sdk.exe"
          ./sdk.exe --root 'C:\VulkanSDK' --accept-licenses --default-answer --confirm-command install copy_only=1
          echo 'VULKAN_SDK=C:\VulkanSDK' >> "$GITHUB_ENV"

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

      - name: Install the program that signs for Windows
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'command' && vars.WINDOWS_SIGN_SETUP != ''
        shell: pwsh
        env:
          SETUP: ${{ vars.WINDOWS_SIGN_SETUP }}
        run: Invoke-Expression $env:SETUP

      - name: Sign for Windows with a command
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'command'
        env:
          WINDOWS_SIGN_COMMAND: ${{ secrets.WINDOWS_SIGN_COMMAND }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
        # Git's bash would rewrite what looks like a path in a variable.
        shell: pwsh
        run: cargo xtask package --from "$env:CARGO_TARGET_DIR/release"

      - name: Sign for Windows with a certificate file
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'file'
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
          cargo xtask package --from "$env:CARGO_TARGET_DIR/release"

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

      - name: Check that the .deb is at most 55 MB
        if: runner.os == 'Linux'
        run: test "$(stat --format=%s target/package/*.deb)" -le 55000000

      - uses: actions/upload-artifact@v4
        with:
          name: carrel-${{ runner.os }}
          path: ${{ matrix.target }}/package/
          if-no-files-found: error

  # On a fresh machine, where a program cannot find a library of the build.
  install:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, container: "ubuntu:22.04", carrel: carrel }
          - { os: ubuntu-24.04, container: "debian:12", carrel: carrel }
          - { os: ubuntu-24.04, container: "ubuntu:24.04", carrel: carrel, vulkan: true }
          - { os: windows-2025, carrel: /c/Program Files/Carrel/carrel.exe }
          - { os: macos-15, carrel: /Applications/Carrel.app/Contents/MacOS/carrel }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: carrel-${{ runner.os }}
          path: package
      - if: runner.os != 'Linux'
        uses: ./.github/actions/prepare

      # apt refuses a package that needs a later glibc. Without what it recommends, there is no driver for Vulkan.
      - if: runner.os == 'Linux'
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ./package/*.deb jq tesseract-ocr

      # The runner has the runtime of Visual C++, so only the check shows whether the package has it too.
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item package/*.exe).FullName -ArgumentList /S -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          cargo xtask package --check "$env:ProgramFiles\Carrel"

      - if: runner.os == 'macOS'
        run: |
          hdiutil attach package/*.dmg -nobrowse -readonly -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Carrel.app" /Applications/Carrel.app
          codesign --verify --deep --strict /Applications/Carrel.app
          cargo xtask package --check /Applications/Carrel.app

      - name: Get a cited answer, and read a picture
        run: bash .github/try-installed.sh "${{ matrix.carrel }}"

      - name: Get one through Mesa's software Vulkan
        if: matrix.vulkan
        env:
          DEBIAN_FRONTEND: noninteractive
          # ggml takes a driver that is no GPU only when it is named.
          GGML_VK_VISIBLE_DEVICES: 0
          GGML_VK_DISABLE_F16: 1
          GGML_VK_DISABLE_COOPMAT: 1
        run: |
          apt-get install --yes --no-install-recommends mesa-vulkan-drivers
          bash .github/try-installed.sh carrel Vulkan
