//! Lists what a package holds against the libraries that its programs load.
//!
//! To start the programs would not show this: the computer that built them has libraries that a user's lacks.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

use super::files::{below, named};
use super::imports::{self, Imports, System};
use super::{llama, vulkan};
use crate::error::{At, Error};

/// Those of a fresh Windows 10 that programs like these use. The runtimes of Visual C++ and OpenMP are not among them.
const WINDOWS: &str = "advapi32 bcrypt bcryptprimitives cfgmgr32 combase comctl32 comdlg32 credui crypt32 d2d1 d3d11 \
    dbghelp dnsapi dwmapi dwrite dxgi gdi32 gdiplus imm32 iphlpapi kernel32 msimg32 msvcrt mswsock ncrypt netapi32 \
    normaliz ntdll ole32 oleacc oleaut32 pdh powrprof propsys psapi rpcrt4 secur32 setupapi shcore shell32 shlwapi \
    ucrtbase uiautomationcore user32 userenv uxtheme version winhttp wininet winmm wintrust wldap32 ws2_32 wsock32 \
    wtsapi32 xmllite";

/// A library that a file loads, and that neither the package nor the system has where the loader looks.
#[derive(Debug)]
pub struct Lack {
    /// From the top of the package.
    pub file: PathBuf,
    pub library: String,
}

/// Prints what each file takes from the package, and fails on a lack that is not `excused`.
pub fn check(package: &Path, excused: impl Fn(&Lack) -> bool) -> Result<(), Error> {
    let package = package.canonicalize().at(package)?;
    let (mut lacks, mut has_code) = (Vec::new(), false);
    for file in below(&package)? {
        let Some(imports) = imports::read(&package.join(&file))? else { continue };
        has_code = true;
        let (mut own, folder) = (Vec::new(), package.join(&file).with_file_name(""));
        for library in &imports.libraries {
            let mut found = places(&imports, library, &folder).into_iter().flat_map(|place| place.canonicalize());
            let is_optional = vulkan::is_back_end(&file) && vulkan::is_loader(library);
            if found.any(|place| place.starts_with(&package)) {
                own.push(library.as_str());
            } else if !comes_with(imports.system, library) && !is_optional {
                lacks.push(Lack { file: file.clone(), library: library.clone() });
            }
        }
        eprintln!("{} loads {own:?} of the package, and {} more", file.display(), imports.libraries.len() - own.len());
    }
    lacks.retain(|lack| !excused(lack));
    match (has_code, lacks.is_empty()) {
        (false, _) => Err(Error::Absent { what: "program".into(), folder: package }),
        (true, false) => Err(Error::Lacks(lacks)),
        (true, true) => Ok(()),
    }
}

/// Whether every user's computer has the library.
pub fn comes_with(system: System, library: &str) -> bool {
    match system {
        _ if vulkan::is_loader(library) => false,
        System::Windows => {
            let name = library.to_ascii_lowercase();
            name.starts_with("api-ms-win-") || WINDOWS.split(' ').any(|own| name.strip_suffix(".dll") == Some(own))
        }
        System::MacOs => library.starts_with("/usr/lib/") || library.starts_with("/System/Library/"),
        // dpkg-shlibdeps makes a dependency of each that is here. The distribution's own llama.cpp is another version.
        System::Linux => {
            let is_in = |top| Path::new(&format!("{top}/{ARCH}-linux-gnu")).join(library).exists();
            !llama::is_library(library) && ["/lib", "/usr/lib"].into_iter().any(is_in)
        }
    }
}

/// Where the loader looks for a library of a file in `folder`, apart from the system's folders.
fn places(imports: &Imports, library: &str, folder: &Path) -> Vec<PathBuf> {
    // Any other path is the builder's, or depends on the working folder.
    let from_folder = |path: &str| {
        let rest = ["$ORIGIN", "@loader_path", "@executable_path"].iter().find_map(|top| path.strip_prefix(top))?;
        Some(folder.join(rest.trim_start_matches('/')))
    };
    let searched = |name: &str| imports.folders.iter().filter_map(|path| Some(from_folder(path)?.join(name))).collect();
    match (imports.system, library.strip_prefix("@rpath/")) {
        (System::Windows, _) => Vec::from_iter(named(folder, library)),
        (System::Linux, _) => searched(library),
        (System::MacOs, Some(name)) => searched(name),
        (System::MacOs, None) => Vec::from_iter(from_folder(library)),
    }
}
