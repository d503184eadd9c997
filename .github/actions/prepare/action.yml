name: Prepare
description: Installs Rust and Node.js, and restores the built dependencies. `cargo xtask` installs the rest.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
        rustup default 1.95
    # OpenSSL cannot be configured by the Perl that comes with Git, which is the first on bash's PATH.
    - if: runner.os == 'Windows'
      shell: bash
      run: echo 'OPENSSL_SRC_PERL=C:\Strawberry\perl\bin\perl.exe' >> "$GITHUB_ENV"
    - if: runner.os == 'macOS'
      shell: bash
      run: echo MACOSX_DEPLOYMENT_TARGET=13.3 >> "$GITHUB_ENV"
    - uses: actions/setup-node@v5
      with:
        node-version: 22
    # With `cpu-variants`, build scripts put libraries beside the programs, and this cache does not keep those.
    - if: github.job != 'package'
      uses: Swatinem/rust-cache@v2
