//! The zip files of XML parts that office formats are made of, read within the limits.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader, Cursor, Read, Write};

use roxmltree::{Document, Node, ParsingOptions};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::limits::{MAX_NESTING, MAX_PART_BYTES, MAX_PARTS, MAX_UNPACKED_BYTES};
use crate::{Error, Limit};

pub(in crate::formats) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    format: &'a str,
    met: HashSet<String>,
}

/// A part's links by their ids.
pub(in crate::formats) type Links = HashMap<String, Relationship>;

/// A link from one part to another.
pub(in crate::formats) struct Relationship {
    /// The last word of its type, such as `notesSlide`.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    /// Reads only the table of contents, so a file that would unpack too far is refused at once.
    pub fn open(bytes: &'a [u8], format: &'a str) -> Result<Self, Error> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Error::damaged(format))?;
        if archive.len() > MAX_PARTS {
            return Err(Error::TooLarge(Limit::Parts));
        }
        let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_raw(index).ok()?.size()));
        if sizes.fold(0, u64::saturating_add) > MAX_UNPACKED_BYTES {
            return Err(Error::TooLarge(Limit::Unpacked));
        }
        Ok(Self { archive, format, met: HashSet::new() })
    }

    pub fn has(&self, part: &str) -> bool {
        self.archive.index_for_name(part).is_some()
    }

    /// Whether the part is there, and has not been asked about before.
    pub fn is_new(&mut self, part: &str) -> bool {
        self.has(part) && self.met.insert(part.to_owned())
    }

    pub fn names(&self) -> Vec<String> {
        self.archive.file_names().filter_map(|name| Some(name.ok()?.into_owned())).collect()
    }

    /// Whether a part of any size has an element with one of these names.
    pub fn has_element(&mut self, part: &str, elements: &[&str]) -> bool {
        let Ok(part) = self.archive.by_name(part) else { return false };
        let (mut part, mut tag) = (BufReader::new(part.take(MAX_UNPACKED_BYTES)), Vec::new());
        while part.read_until(b'<', &mut tag).is_ok_and(|length| length > 0) {
            let name = tag
                .split(|byte| b" />".contains(byte))
                .next()
                .and_then(|name| name.rsplit(|byte| *byte == b':').next());
            if elements.iter().any(|element| name == Some(element.as_bytes())) {
                return true;
            }
            tag.clear();
        }
        false
    }

    /// Refuses an OpenDocument file under a password, and a book under copy protection.
    pub fn check_not_encrypted(&mut self) -> Result<(), Error> {
        const MANIFEST: &str = "META-INF/manifest.xml";
        if self.has(MANIFEST) && self.part(MANIFEST)?.contains(":encryption-data") {
            return Err(Error::UnusablePassword);
        }
        let licences = ["META-INF/rights.xml", "META-INF/sinf.xml", "META-INF/license.lcpl"];
        if self.has("META-INF/encryption.xml") && licences.iter().any(|part| self.has(part)) {
            return Err(Error::UnsupportedEncryption);
        }
        Ok(())
    }

    pub(in crate::formats) fn part(&mut self, name: &str) -> Result<String, Error> {
        Ok(encoding_rs::UTF_8.decode(&self.bytes(name)?).0.into_owned())
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let damaged = Error::damaged(self.format);
        let part = self.archive.by_name(name).map_err(|_| damaged.clone())?;
        let size = part.size();
        if size > MAX_PART_BYTES {
            return Err(Error::TooLarge(Limit::Part));
        }
        let mut bytes = Vec::new();
        // One byte more lets the reader reach the end, where it verifies the checksum.
        if part.take(size + 1).read_to_end(&mut bytes).ok() != Some(size as usize) {
            return Err(damaged);
        }
        Ok(bytes)
    }

    pub(in crate::formats) fn parse<'x>(&self, xml: &'x str) -> Result<Document<'x>, Error> {
        if is_too_deep(xml) {
            return Err(Error::TooLarge(Limit::Nesting));
        }
        Document::parse_with_options(xml.trim_start(), ParsingOptions { allow_dtd: true, ..Default::default() })
            .map_err(|_| Error::damaged(self.format))
    }

    /// The links from a part to others in the package, by their ids. The package itself is `""`.
    pub(in crate::formats) fn relationships(&mut self, part: &str) -> Result<Links, Error> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolve(folder, &format!("_rels/{name}.rels"));
        if !self.has(&list) {
            return Ok(HashMap::new());
        }
        let xml = self.part(&list)?;
        let document = self.parse(&xml)?;
        let links = document.root_element().children().filter_map(|link| {
            let kind = link.attribute("Type")?.rsplit('/').next()?.to_owned();
            let part = resolve(folder, link.attribute("Target")?);
            Some((link.attribute("Id")?.to_owned(), Relationship { kind, part }))
        });
        Ok(links.collect())
    }

    /// The parts of one kind that `part` links to, in the order of their names.
    pub(in crate::formats) fn linked(&mut self, part: &str, kind: &str) -> Result<Vec<String>, Error> {
        let links = self.relationships(part)?.into_values().filter(|link| link.kind == kind);
        let mut parts: Vec<_> = links.map(|link| link.part).filter(|part| self.has(part)).collect();
        parts.sort();
        Ok(parts)
    }

    /// Hands over the root element of each part of these kinds that `part` links to.
    pub fn each_linked(&mut self, part: &str, kinds: &[&str], mut take: impl FnMut(Node)) -> Result<(), Error> {
        for kind in kinds {
            for name in self.linked(part, kind)? {
                let xml = self.part(&name)?;
                take(self.parse(&xml)?.root_element());
            }
        }
        Ok(())
    }

    /// A copy of the package in which these parts have this content.
    pub(in crate::formats) fn with_parts(&mut self, parts: &[(String, String)]) -> Result<Vec<u8>, Error> {
        let mut copy = || -> zip::result::ZipResult<_> {
            let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
            for index in 0..self.archive.len() {
                let part = self.archive.by_index_raw(index)?;
                match parts.iter().find(|(name, _)| name.as_bytes() == part.name_raw()) {
                    Some((name, content)) => {
                        copy.start_file(
                            name,
                            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
                        )?;
                        copy.write_all(content.as_bytes())?;
                    }
                    None => copy.raw_copy_file(part)?,
                }
            }
            Ok(copy.finish()?.into_inner())
        };
        copy().map_err(|_| Error::damaged(self.format))
    }

    /// The part from which an Office file's content starts.
    pub(in crate::formats) fn main_part(&mut self) -> Result<String, Error> {
        self.linked("", "officeDocument")?.pop().ok_or(Error::damaged(self.format))
    }
}

pub(super) fn resolve(folder: &str, target: &str) -> String {
    let target = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
    let base = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in base.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

/// The XML parser recurses, so the depth is counted before it runs.
pub(in crate::formats) fn is_too_deep(xml: &str) -> bool {
    let mut depth = 0_usize;
    xml.split('<').skip(1).any(|tag| {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !tag.contains("/>") {
            depth += 1;
        }
        depth > MAX_NESTING
    })
}

/// An element's name without its namespace, which differs between editions of a format.
pub(in crate::formats) fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub(in crate::formats) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

pub(in crate::formats) fn child<'a, 'x>(node: Node<'a, 'x>, wanted: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|node| name(*node) == wanted)
}

pub(in crate::formats) fn below<'a, 'x>(
    node: Node<'a, 'x>,
    wanted: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| name(*node) == wanted)
}
