name: Prepare
description: Installs Rust, Node.js and micromamba, and restores the built dependencies. `cargo xtask` installs the rest.

runs:
  using: composite
  steps:
    # It brings rustup too, which a container lacks.
    - uses: dtolnay/rust-toolchain@v1
      with:
        toolchain: "1.95"
        components: clippy, rustfmt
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
    # With it, `cargo xtask` fetches the model servers, and what a package needs of Tesseract and Vulkan.
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    # With `cpu-variants`, build scripts put libraries beside the programs, and this cache does not keep those.
    - if: github.job == 'lint' || github.job == 'test'
      uses: Swatinem/rust-cache@v2
