//! The .deb, made with Debian's own tools: they work out the libraries' versions, which Tauri's bundler does not.

use std::fs;
use std::path::Path;

use super::files::{files_in, write};
use super::{Contents, PROGRAMS, asset, loading, vulkan};
use crate::error::{At, Error};
use crate::process::{Run, command, root};

const BIN: &str = "usr/bin";
const LIB: &str = "usr/lib/carrel";

const ICONS: [(&str, &str); 5] = [
    ("32x32.png", "32x32/apps/carrel.png"),
    ("128x128.png", "128x128/apps/carrel.png"),
    ("128x128@2x.png", "256x256/apps/carrel.png"),
    ("icon.png", "512x512/apps/carrel.png"),
    ("icon.svg", "scalable/apps/carrel.svg"),
];

const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/carrel"),
    ("fish", "fish/vendor_completions.d/carrel.fish"),
    ("zsh", "zsh/vendor-completions/_carrel"),
];

pub fn pack(contents: &Contents, work: &Path, output: &Path) -> Result<(), Error> {
    let tree = work.join("debian/carrel");
    let (bin, lib, share) = (tree.join(BIN), tree.join(LIB), tree.join("usr/share"));
    install_code(contents, &tree)?;
    add_shared_files(contents, &bin.join("carrel"), &share)?;

    // dpkg-shlibdeps wants to stand in a source package, and tells a package's own libraries by its DEBIAN.
    write(&work.join("debian/control"), "")?;
    write(&tree.join("DEBIAN/control"), "")?;
    let mut shlibdeps = command("dpkg-shlibdeps");
    shlibdeps.current_dir(work).args(["-O", "--warnings=0"]).args(files_in(&bin)?);
    // Carrel runs without Vulkan, so `control` only recommends it.
    let needed = files_in(&lib).unwrap_or_default().into_iter().filter(|file| !vulkan::is_back_end(file));
    let libraries = shlibdeps.args(needed).capture()?;
    let size = command("du").args(["--summarize", "--apparent-size", "-k"]).arg(&tree).capture()?;
    let template = asset("control");
    let control = fs::read_to_string(&template)
        .at(&template)?
        .replace("{version}", &env!("CARGO_PKG_VERSION").replacen('-', "~", 1))
        .replace("{architecture}", command("dpkg").arg("--print-architecture").capture()?.trim())
        .replace("{size}", size.split('\t').next().unwrap_or_default())
        .replace("{libraries}", libraries.trim().trim_start_matches("shlibs:Depends="));
    write(&tree.join("DEBIAN/control"), control)?;

    // The builder's umask must not decide who can read the files.
    command("chmod").args(["-R", "u=rwX,go=rX"]).arg(&tree).run()?;
    command("dpkg-deb").args(["--root-owner-group", "-Zxz", "--build"]).arg(&tree).arg(output).run()
}

/// Puts the programs and their libraries in place, and checks that the one will find the other.
pub fn install_code(contents: &Contents, tree: &Path) -> Result<(), Error> {
    let install = |mode: &str, folder: &Path| {
        let mut install = command("install");
        install.args(["-D", "--strip", "--mode", mode, "--target-directory"]).arg(folder);
        install
    };
    install("755", &tree.join(BIN)).args(PROGRAMS.map(|name| contents.programs.join(name))).run()?;
    if !contents.libraries.is_empty() {
        install("644", &tree.join(LIB)).args(&contents.libraries).run()?;
    }
    loading::check(tree, |_| false)
}

fn add_shared_files(contents: &Contents, carrel: &Path, share: &Path) -> Result<(), Error> {
    let read = |file: &Path| fs::read(file).at(file);
    write(&share.join("applications/carrel-desktop.desktop"), read(&asset("carrel-desktop.desktop"))?)?;
    for (icon, place) in ICONS {
        write(&share.join("icons/hicolor").join(place), read(&root().join("icons").join(icon))?)?;
    }
    let licences: Vec<_> = contents.licences.iter().map(|file| read(file)).collect::<Result<_, _>>()?;
    write(&share.join("doc/carrel/copyright"), licences.join(&b'\n'))?;

    // These come from the packed program, which shows that it finds its libraries there.
    let carrel = || {
        let mut carrel = command(carrel);
        carrel.env_remove("LD_LIBRARY_PATH");
        carrel
    };
    for (shell, place) in COMPLETIONS {
        write(&share.join(place), carrel().args(["completions", shell]).capture()?)?;
    }
    let pages = share.join("man/man1");
    carrel().arg("man").arg(&pages).run()?;
    command("gzip").args(["--best", "--no-name", "--recursive"]).arg(&pages).run()
}
