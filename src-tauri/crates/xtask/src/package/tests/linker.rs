//! Makes real programs and libraries for each system, with clang and the linker that comes with Rust.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use crate::package::files::write;
use crate::package::imports::System;
use crate::process::{Run, command};

pub struct Linker {
    system: System,
    lld: PathBuf,
    /// Removed at the end.
    pub folder: PathBuf,
}

impl Linker {
    pub fn new(system: System, test: &str) -> Self {
        let libraries = command("rustc").args(["--print", "target-libdir"]).read().unwrap();
        let lld = Path::new(libraries.trim()).with_file_name("bin").join("rust-lld");
        Self { system, lld, folder: env::temp_dir().join(format!("carrel-{test}-{system:?}-{}", process::id())) }
    }

    /// Makes `file`, which loads libraries that were made before. `options` go to the linker.
    pub fn make(&self, file: &str, loads: &[&str], options: &[&str]) {
        let name = |file: &str| file.rsplit('/').next().unwrap().to_owned();
        let symbol = |file: &str| name(file).to_lowercase().replace(['.', '-', '+'], "_");
        let scratch = |file: &str, extension| self.folder.join("scratch").join(format!("{}.{extension}", name(file)));
        let (source, object, output) = (scratch(file, "c"), scratch(file, "o"), self.folder.join(file));

        // Only a library that is used gets into the imports of Windows.
        let declared: String = loads.iter().map(|each| format!("void {}(void);", symbol(each))).collect();
        let used: String = loads.iter().map(|each| format!("{},", symbol(each))).collect();
        let own = symbol(file);
        let defined = format!("void {own}(void) {{}} int main(void) {{ return 0; }}");
        write(&source, format!("{declared} void (*used_by_{own}[])(void) = {{ {used} 0 }}; {defined}")).unwrap();
        let target = match self.system {
            System::Linux => "--target=x86_64-linux-gnu",
            System::MacOs => "--target=arm64-apple-macos11",
            System::Windows => "--target=x86_64-pc-windows-msvc",
        };
        command("clang").args([target, "-c", "-o"]).arg(&object).arg(&source).run_aside().unwrap();

        fs::create_dir_all(output.with_file_name("")).unwrap();
        let is_library = [".dll", ".dylib", ".so"].iter().any(|suffix| file.contains(suffix));
        let words = match (self.system, is_library) {
            (System::Linux, true) => format!("gnu -shared -soname {}", name(file)),
            (System::Linux, false) => "gnu -pie -e main".into(),
            (System::MacOs, true) => format!("darwin -dylib -install_name @rpath/{}", name(file)),
            (System::MacOs, false) => "darwin".into(),
            (System::Windows, true) => format!("link /dll /noentry /export:{own}"),
            (System::Windows, false) => "link /entry:main /subsystem:console".into(),
        };
        let mut lld = command(&self.lld);
        lld.arg("-flavor").args(words.split(' ')).args(options).arg(object);
        if self.system == System::Windows {
            lld.arg(format!("/out:{}", output.display())).arg(format!("/implib:{}", scratch(file, "lib").display()));
            lld.args(loads.iter().map(|each| scratch(each, "lib")));
        } else {
            lld.arg("-o").arg(output).args(loads.iter().map(|each| self.folder.join(each)));
        }
        if self.system == System::MacOs {
            lld.args(["-arch", "arm64", "-platform_version", "macos", "11", "11"]);
        }
        lld.run_aside().unwrap();
    }
}

impl Drop for Linker {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
