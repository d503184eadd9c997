//! What Carrel needs of the system. On Debian and Ubuntu the missing parts are installed; elsewhere they are named.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::error::Error;
use crate::process::{Run, command};

const LINUX: bool = cfg!(target_os = "linux");

/// A program or library, and how to tell that it is there, however it was installed.
#[derive(Clone, Copy)]
pub struct Need {
    name: &'static str,
    debian_package: &'static str,
    probe: Probe,
    applies: bool,
}

#[derive(Clone, Copy)]
enum Probe {
    /// The name is that of a program on the PATH.
    Program,
    /// The name is one that pkg-config knows.
    Library,
    /// This command prints a line that ends with this text.
    Prints(&'static [&'static str], &'static str),
    /// Only Debian packages it apart from something else that is needed.
    Package,
}

const fn need(name: &'static str, debian_package: &'static str, probe: Probe) -> Need {
    Need { name, debian_package, probe, applies: true }
}

impl Need {
    const fn only_if(self, applies: bool) -> Self {
        Self { applies, ..self }
    }

    fn is_met(&self) -> bool {
        match self.probe {
            Probe::Program => on_path(self.name),
            Probe::Library => command("pkg-config").args(["--exists", self.name]).read().is_some(),
            Probe::Prints(words, text) => prints(words, text),
            Probe::Package => {
                !is_debian() || prints(&["dpkg-query", "-Wf${Status}", self.debian_package], "ok installed")
            }
        }
    }
}

pub const BUILD: &[Need] = &[
    need("c++", "build-essential", Probe::Program).only_if(cfg!(unix)),
    need("make", "build-essential", Probe::Program).only_if(cfg!(unix)),
    need("cmake", "cmake", Probe::Program),
    need("clang", "clang", Probe::Program),
    need("libclang", "libclang-dev", Probe::Package),
    // SQLCipher's copy of OpenSSL is configured by a Perl script.
    need("perl", "perl", Probe::Program).only_if(cfg!(windows)),
    need("pkg-config", "pkg-config", Probe::Program).only_if(LINUX),
    need("webkit2gtk-4.1", "libwebkit2gtk-4.1-dev", Probe::Library).only_if(LINUX),
    need("librsvg-2.0", "librsvg2-dev", Probe::Library).only_if(LINUX),
    need("openssl", "libssl-dev", Probe::Library).only_if(LINUX),
    need("dbus-1", "libdbus-1-dev", Probe::Library).only_if(LINUX),
    need("root certificates", "ca-certificates", Probe::Package),
];

pub const PACKAGE: &[Need] = &[
    need("dpkg-shlibdeps", "dpkg-dev", Probe::Program).only_if(LINUX),
    // It fetches the Tesseract that is packed.
    need("micromamba", "micromamba", Probe::Program).only_if(!LINUX),
];

pub const OCR: &[Need] = &[
    need("tesseract", "tesseract-ocr", Probe::Program),
    need("Tesseract's English data", "tesseract-ocr-eng", Probe::Prints(&["tesseract", "--list-langs"], "eng")),
];

/// What the benchmarks compare Carrel with.
pub const BENCHMARKS: &[Need] = &[need("pdftotext", "poppler-utils", Probe::Program)];

/// To open a workspace with stock tools alone, to kill a model worker, to move the clock, and for a desktop's buses and keychain.
pub const RUST_TESTS: &[Need] = &[
    need("age", "age", Probe::Program),
    need("jq", "jq", Probe::Program),
    need("pkill", "procps", Probe::Program).only_if(cfg!(unix)),
    need("faketime", "faketime", Probe::Program).only_if(LINUX),
    need("dbus-daemon", "dbus", Probe::Program).only_if(LINUX),
    need("gnome-keyring-daemon", "gnome-keyring", Probe::Program).only_if(LINUX),
    need("secret-tool", "libsecret-tools", Probe::Program).only_if(LINUX),
    need("python3", "python3", Probe::Program).only_if(cfg!(unix)),
    need("Python's venv module", "python3-venv", Probe::Package),
];

pub const WINDOW_TESTS: &[Need] = &[
    need("WebKitWebDriver", "webkit2gtk-driver", Probe::Program).only_if(LINUX),
    need("Xvfb", "xvfb", Probe::Program).only_if(LINUX),
    need("xdotool", "xdotool", Probe::Program).only_if(LINUX),
    // To work out a workspace's keys for the scan of memory.
    need("Python's argon2 module", "python3-argon2", Probe::Package),
    need("Python's nacl module", "python3-nacl", Probe::Package),
    need("a font", "fonts-dejavu-core", Probe::Package),
];

/// Makes sure of every need. It asks for `sudo` only when something is missing.
pub fn provide(needs: &[Need]) -> Result<(), Error> {
    let mut missing = unmet(needs);
    if !missing.is_empty() && is_debian() && (is_root() || on_path("sudo")) {
        let mut packages: Vec<_> = missing.iter().map(|need| need.debian_package).collect();
        packages.dedup();
        // One broken source of packages fails the update, though the others may have all that is needed.
        if let Err(error) = apt_get().arg("update").run() {
            eprintln!("warning: {error}");
        }
        apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages).run()?;
        missing = unmet(&missing);
    }
    match missing[..] {
        [] => Ok(()),
        _ => Err(Error::Missing(missing.iter().map(|need| (need.name, need.debian_package)).collect())),
    }
}

fn unmet(needs: &[Need]) -> Vec<Need> {
    needs.iter().filter(|need| need.applies && !need.is_met()).copied().collect()
}

fn apt_get() -> Command {
    let mut apt_get = command(if is_root() { "env" } else { "sudo" });
    if !is_root() {
        apt_get.arg("env");
    }
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300"]);
    apt_get
}

fn is_debian() -> bool {
    Path::new("/etc/debian_version").exists()
}

fn is_root() -> bool {
    command("id").arg("-u").read().is_some_and(|id| id.trim() == "0")
}

pub fn on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&file).is_file())
}

fn prints(words: &[&str], text: &str) -> bool {
    command(words[0]).args(&words[1..]).read().is_some_and(|output| output.lines().any(|line| line.ends_with(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_absent_and_applies_here_is_missing() {
        let needs = [
            need("cargo", "cargo", Probe::Program),
            need("no-such-program", "first", Probe::Program),
            need("no-such-library", "second", Probe::Library),
            need("no-such-data", "third", Probe::Prints(&["cargo", "--version"], "no-such-data")),
            need("no-such-program", "for-another-system", Probe::Program).only_if(false),
        ];
        let packages: Vec<_> = unmet(&needs).iter().map(|need| need.debian_package).collect();
        assert_eq!(packages, ["first", "second", "third"]);
    }
}
