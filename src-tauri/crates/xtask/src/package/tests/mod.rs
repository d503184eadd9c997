//! What each system's package holds, against the libraries that its programs load.

mod linker;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use self::linker::Linker;
use super::files::{below, files_in, write};
use super::imports::System;
use super::layout::Layout;
use super::{Contents, llama, loading, tesseract};
use crate::error::Error;
use crate::process::root;

fn lacks(outcome: Result<(), Error>) -> Vec<String> {
    match outcome {
        Ok(()) => Vec::new(),
        Err(Error::Lacks(lacks)) => {
            lacks.iter().map(|lack| format!("{} {}", shown(&lack.file), lack.library)).collect()
        }
        Err(error) => panic!("{error}"),
    }
}

fn shown(file: &Path) -> String {
    file.to_string_lossy().replace('\\', "/")
}

/// Without the language packs.
fn listing(package: &Path) -> Vec<String> {
    below(package).unwrap().iter().map(|file| shown(file)).filter(|file| !file.contains("tessdata/")).collect()
}

fn contents(linker: &Linker) -> Contents {
    let licences = ["MIT", "APACHE", "NOTICES"].map(|name| linker.folder.join(name));
    licences.iter().for_each(|file| write(file, "Licence").unwrap());
    let programs = linker.folder.join("build");
    Contents { libraries: llama::libraries_in(&programs).unwrap(), programs, licences }
}

fn prefix_with_packs(linker: &Linker) -> PathBuf {
    let prefix = linker.folder.join("conda");
    for pack in tesseract::PACKS.iter().chain(&["lat"]) {
        write(&prefix.join(format!("share/tessdata/{pack}.traineddata")), pack).unwrap();
    }
    prefix
}

#[test]
fn the_installer_of_windows_holds_every_library_that_its_programs_load() {
    let linker = Linker::new(System::Windows, "installer");
    for library in ["KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll", "VCRUNTIME140.dll", "vulkan-1.dll"] {
        linker.make(&format!("elsewhere/{library}"), &[], &[]);
    }
    linker.make("build/ggml-base.dll", &["VCRUNTIME140.dll", "api-ms-win-crt-heap-l1-1-0.dll"], &[]);
    linker.make("build/ggml-cpu-x64.dll", &["ggml-base.dll"], &[]);
    linker.make("build/ggml-vulkan.dll", &["ggml-base.dll", "vulkan-1.dll"], &[]);
    linker.make("build/llama.dll", &["ggml-base.dll"], &[]);
    linker.make("build/carrel.exe", &["llama.dll", "KERNEL32.dll"], &[]);
    linker.make("build/carrel-desktop.exe", &["llama.dll"], &[]);
    linker.make("conda/Library/bin/tiff.dll", &["VCRUNTIME140.dll"], &[]);
    linker.make("conda/Library/bin/leptonica.dll", &["tiff.dll", "api-ms-win-crt-heap-l1-1-0.dll"], &[]);
    linker.make("conda/Library/bin/tesseract.exe", &["leptonica.dll", "tiff.dll"], &[]);
    linker.make("conda/Library/bin/unused.dll", &[], &[]);
    linker.make("conda/vcruntime140.dll", &["KERNEL32.dll"], &[]);

    let top = linker.folder.join("installed");
    let layout = Layout::windows(&top);
    layout.fill(&contents(&linker), &prefix_with_packs(&linker)).unwrap();
    assert_eq!(
        listing(&top).join(" "),
        "APACHE MIT NOTICES carrel-desktop.exe carrel.exe ggml-base.dll ggml-cpu-x64.dll ggml-vulkan.dll llama.dll \
         tesseract/leptonica.dll tesseract/tesseract.exe tesseract/tiff.dll tesseract/vcruntime140.dll"
    );
    assert_eq!(files_in(&top.join("tesseract/tessdata")).unwrap().len(), tesseract::PACKS.len());
    assert_eq!(lacks(layout.check()), [""; 0]);
    let configuration = layout.configuration(&linker.folder, &|_| None).unwrap();
    for file in below(&top).unwrap() {
        let is_resource = configuration.contains(&format!("{}:{}", json!(top.join(&file)), json!(file)));
        assert_eq!(is_resource, !shown(&file).starts_with("carrel"), "{file:?}");
    }

    // The bundler adds the runtime, so only an installed folder must have it.
    assert!(
        fs::read_to_string(root().join("src-tauri/tauri.conf.json")).unwrap().contains(r#""bundleVCRuntime": true"#)
    );
    assert_eq!(lacks(loading::check(&top, |_| false)), ["ggml-base.dll VCRUNTIME140.dll"]);
    fs::remove_file(top.join("llama.dll")).unwrap();
    fs::rename(top.join("tesseract/vcruntime140.dll"), top.join("vcruntime140.dll")).unwrap();
    assert_eq!(
        lacks(layout.check()),
        ["carrel-desktop.exe llama.dll", "carrel.exe llama.dll", "tesseract/tiff.dll VCRUNTIME140.dll"]
    );
}

#[test]
fn the_bundle_of_macos_holds_every_library_that_its_programs_load() {
    let linker = Linker::new(System::MacOs, "bundle");
    let (system, brewed) = ("elsewhere/libSystem.B.dylib", "elsewhere/libssl.dylib");
    linker.make(system, &[], &["-install_name", "/usr/lib/libSystem.B.dylib"]);
    linker.make(brewed, &[], &["-install_name", "/opt/homebrew/lib/libssl.dylib"]);
    linker.make("build/carrel", &[system], &[]);
    linker.make("build/carrel-desktop", &[system], &[]);
    linker.make("conda/lib/libtiff.dylib", &[system], &[]);
    linker.make("conda/lib/libleptonica.dylib", &["conda/lib/libtiff.dylib"], &["-rpath", "@loader_path/"]);
    let make_tesseract = |file, folder| linker.make(file, &["conda/lib/libleptonica.dylib"], &["-rpath", folder]);
    make_tesseract("conda/bin/tesseract", "@executable_path/../Frameworks");

    let top = linker.folder.join("Contents");
    let layout = Layout::macos(&top);
    layout.fill(&contents(&linker), &prefix_with_packs(&linker)).unwrap();
    assert_eq!(
        listing(&top).join(" "),
        "Frameworks/libleptonica.dylib Frameworks/libtiff.dylib MacOS/carrel MacOS/carrel-desktop MacOS/tesseract \
         Resources/APACHE Resources/MIT Resources/NOTICES"
    );
    assert_eq!(lacks(layout.check()), [""; 0]);
    let configuration = layout.configuration(&top.join("MacOS"), &|_| None).unwrap();
    for file in below(&top).unwrap() {
        assert_eq!(
            configuration.contains(&json!(top.join(&file)).to_string()),
            !file.ends_with("carrel-desktop"),
            "{file:?}"
        );
    }

    make_tesseract("Contents/MacOS/tesseract", "@loader_path/../../conda/lib");
    linker.make("Contents/MacOS/carrel", &[system, brewed], &[]);
    assert_eq!(
        lacks(layout.check()),
        ["MacOS/carrel /opt/homebrew/lib/libssl.dylib", "MacOS/tesseract @rpath/libleptonica.dylib"]
    );
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_deb_holds_every_library_that_is_not_debians() {
    let linker = Linker::new(System::Linux, "deb");
    linker.make("elsewhere/libc.so.6", &[], &[]);
    linker.make("build/libggml-base.so", &["elsewhere/libc.so.6"], &[]);
    linker.make("build/libggml-cpu-x64.so", &["build/libggml-base.so"], &["-rpath", "$ORIGIN"]);
    linker.make("elsewhere/libvulkan.so.1", &[], &[]);
    linker.make(
        "build/libggml-vulkan.so",
        &["build/libggml-base.so", "elsewhere/libvulkan.so.1"],
        &["-rpath", "$ORIGIN"],
    );
    linker.make("build/libllama.so", &["build/libggml-base.so"], &["-rpath", "$ORIGIN"]);
    for program in ["build/carrel", "build/carrel-desktop"] {
        linker.make(program, &["build/libllama.so"], &["-rpath", "$ORIGIN:$ORIGIN/../lib/carrel"]);
    }

    let tree = linker.folder.join("tree");
    super::debian::install_code(&contents(&linker), &tree).unwrap();
    assert_eq!(
        listing(&tree).join(" "),
        "usr/bin/carrel usr/bin/carrel-desktop usr/lib/carrel/libggml-base.so usr/lib/carrel/libggml-cpu-x64.so \
         usr/lib/carrel/libggml-vulkan.so usr/lib/carrel/libllama.so"
    );

    // Such a program starts on the computer that built it, and on no other.
    linker.make("build/carrel", &["build/libllama.so"], &["-rpath", linker.folder.join("build").to_str().unwrap()]);
    assert_eq!(lacks(super::debian::install_code(&contents(&linker), &tree)), ["usr/bin/carrel libllama.so"]);
}

#[test]
fn only_the_back_end_for_vulkan_may_need_a_driver() {
    for (system, loader, back_end, program) in [
        (System::Windows, "vulkan-1.dll", "ggml-vulkan.dll", "carrel.exe"),
        (System::Linux, "libvulkan.so.1", "libggml-vulkan.so", "carrel"),
    ] {
        let (linker, driver) = (Linker::new(system, "driver"), format!("elsewhere/{loader}"));
        linker.make(&driver, &[], &[]);
        linker.make(&format!("build/{back_end}"), &[&driver], &[]);
        linker.make(&format!("build/{program}"), &[&driver], &[]);
        assert_eq!(lacks(loading::check(&linker.folder.join("build"), |_| false)), [format!("{program} {loader}")]);
    }
}

#[test]
fn a_build_must_have_the_back_ends_that_were_asked_for_and_gives_no_other() {
    let linker = Linker::new(System::Windows, "back-ends");
    let [processor, gpu] = ["ggml-cpu-x64.dll", "ggml-vulkan.dll"].map(|name| linker.folder.join(name));
    let built = |has_vulkan| llama::libraries_built_in(&linker.folder, has_vulkan).map_err(|error| error.to_string());
    write(&gpu, "").unwrap();
    assert!(built(true).unwrap_err().contains("no ggml-cpu"));
    write(&processor, "").unwrap();
    assert_eq!(built(true).unwrap().len(), 2);
    assert_eq!(built(false).unwrap(), [processor]);
    fs::remove_file(gpu).unwrap();
    assert!(built(true).unwrap_err().contains("no ggml-vulkan"));
}

#[test]
fn a_program_that_is_cut_short_or_absent_does_not_pass() {
    for system in [System::Linux, System::MacOs, System::Windows] {
        let linker = Linker::new(system, "short");
        linker.make("build/carrel.exe", &[], &[]);
        let (build, program) = (linker.folder.join("build"), linker.folder.join("build/carrel.exe"));
        let check = || loading::check(&build, |_| false);
        assert!(check().is_ok());
        write(&program, &fs::read(&program).unwrap()[..100]).unwrap();
        assert!(matches!(check(), Err(Error::UnreadableCode(_))), "{system:?}");
        write(&program, "Text").unwrap();
        assert!(matches!(check(), Err(Error::Absent { .. })));
    }
}

#[test]
fn tesseract_has_a_pack_for_each_language_of_the_window() {
    let packs = [("de", "deu"), ("en", "eng"), ("pt", "por"), ("zh", "chi_sim")];
    let mut languages = files_in(&root().join("ui/src/locales")).unwrap();
    languages.retain(|folder| folder.is_dir());
    assert_eq!(languages.len(), packs.len());
    for (language, pack) in packs {
        assert!(languages.iter().any(|folder| folder.ends_with(language)) && tesseract::PACKS.contains(&pack));
    }
}
