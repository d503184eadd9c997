//! Carrel's files as they lie on Windows or macOS once they are installed.
//!
//! The bundler's configuration is made from these very files, so that what is checked is what is packed. They are
//! copies, as it signs them in place.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::files::{below, copy_into, files_in};
use super::loading::{self, Lack};
use super::signing::{self, Variables};
use super::{Contents, tesseract};
use crate::error::Error;

pub struct Layout {
    is_windows: bool,
    top: PathBuf,
    pub programs: PathBuf,
    libraries: PathBuf,
    pub resources: PathBuf,
    /// `ocr/tesseract.rs` in carrel-extract looks for it there.
    tesseract: tesseract::Places,
}

impl Layout {
    pub fn windows(top: &Path) -> Self {
        // Apart from Carrel, as its DLLs may need another runtime of Visual C++.
        let own = top.join("tesseract");
        let tesseract = tesseract::Places { program: own.clone(), libraries: own.clone(), packs: own.join("tessdata") };
        let [top, programs, libraries, resources] = [top; 4].map(Path::to_owned);
        Self { is_windows: true, top, programs, libraries, resources, tesseract }
    }

    /// The bundler signs code only in the first two folders.
    pub fn macos(top: &Path) -> Self {
        let [programs, libraries, resources] = ["MacOS", "Frameworks", "Resources"].map(|name| top.join(name));
        let packs = resources.join("tessdata");
        let tesseract = tesseract::Places { program: programs.clone(), libraries: libraries.clone(), packs };
        Self { is_windows: false, top: top.to_owned(), programs, libraries, resources, tesseract }
    }

    pub fn file_name(&self, program: &str) -> String {
        format!("{program}{}", if self.is_windows { ".exe" } else { "" })
    }

    /// Gives Tesseract's program and libraries, which come from `prefix`.
    pub fn fill(&self, contents: &Contents, prefix: &Path) -> Result<Vec<PathBuf>, Error> {
        for program in super::PROGRAMS {
            copy_into(&self.programs, &contents.programs.join(self.file_name(program)))?;
        }
        for library in &contents.libraries {
            copy_into(&self.libraries, library)?;
        }
        for licence in &contents.licences {
            copy_into(&self.resources, licence)?;
        }
        tesseract::copy(prefix, &self.file_name("tesseract"), &self.tesseract)
    }

    pub fn check(&self) -> Result<(), Error> {
        // `bundleVCRuntime` in `tauri.conf.json` adds these at the top.
        loading::check(&self.top, |Lack { file, library }| {
            let name = library.to_ascii_lowercase();
            file.iter().count() == 1 && ["vcruntime140", "msvcp140"].iter().any(|start| name.starts_with(start))
        })
    }

    /// The programs that the bundler is to put beside the window.
    pub fn sidecars(&self) -> &'static [&'static str] {
        if self.is_windows { &["carrel"] } else { &["carrel", "tesseract"] }
    }

    /// What is added to `tauri.conf.json`. There, these files would have to exist for every build.
    pub fn configuration(&self, sidecars: &Path, variables: Variables) -> Result<String, Error> {
        let mut resources = below(&self.resources)?;
        resources.retain(|file| !super::PROGRAMS.iter().any(|program| *file == *self.file_name(program)));
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut bundle = json!({
            "active": true,
            "externalBin": Value::from_iter(self.sidecars().iter().map(|name| text(&sidecars.join(name)))),
            "resources": Value::from_iter(resources.iter().map(|file| (text(&self.resources.join(file)), text(file)))),
        });
        if self.is_windows {
            bundle["windows"] = signing::windows(variables)?;
        } else {
            bundle["macOS"] = signing::macos(variables);
            bundle["macOS"]["frameworks"] = files_in(&self.libraries)?.iter().map(|file| text(file)).collect();
        }
        Ok(json!({ "bundle": bundle }).to_string())
    }
}
