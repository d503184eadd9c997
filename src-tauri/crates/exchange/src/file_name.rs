//! Titles as file names.

/// Well below the 255 bytes that file systems allow, which leaves room for an extension.
const MAX_STEM_BYTES: usize = 150;
const MAX_EXTENSION_BYTES: usize = 16;

/// Makes a title into a name that leads to no other folder, hides nothing, and is valid on every OS.
pub fn safe_file_name(suggested: &str) -> String {
    let is_unsafe = |c: char| {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        c.is_control() || reorders_text || r#"/\:*?"<>|"#.contains(c)
    };
    let is_padding = |c: char| c == '.' || c == ' ';
    let name = suggested.replace(is_unsafe, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let name = name.trim_end_matches(is_padding);
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= MAX_EXTENSION_BYTES);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let stem = stem.trim_start_matches(is_padding);
    match stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].trim_end_matches(is_padding) {
        "" => format!("Untitled{extension}"),
        stem if is_device(stem) => format!("_{stem}{extension}"),
        stem => format!("{stem}{extension}"),
    }
}

/// Whether Windows takes the name for a device, which it does whatever follows the first dot.
fn is_device(stem: &str) -> bool {
    let base = stem.split('.').next().unwrap_or(stem).trim_end().to_ascii_uppercase();
    let port = base.strip_prefix("COM").or_else(|| base.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&base.as_str())
        || port.is_some_and(|port| matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_name_keeps_its_words_and_loses_what_is_unsafe() {
        for (suggested, safe) in [
            ("Mietvertrag für 2026.pdf", "Mietvertrag für 2026.pdf"),
            ("When is the rent due?.md", "When is the rent due.md"),
            ("../../.profile", "Untitled.profile"),
            (r"C:\Users\notes.json", "C Users notes.json"),
            ("two\nlines\0.md", "two lines.md"),
            ("invoice\u{202e}fdp.md", "invoice fdp.md"),
            ("???.md", "Untitled.md"),
            ("..", "Untitled"),
            ("", "Untitled"),
            ("con.md", "_con.md"),
            ("NUL", "_NUL"),
            ("Lpt1 .tar.gz", "_Lpt1 .tar.gz"),
            ("COM10.md", "COM10.md"),
            ("Contract.md", "Contract.md"),
        ] {
            assert_eq!(safe_file_name(suggested), safe);
        }
    }

    #[test]
    fn a_long_name_is_cut_between_characters_and_keeps_its_extension() {
        let name = safe_file_name(&format!("a{}.json", "契".repeat(300)));
        assert_eq!(name, format!("a{}.json", "契".repeat(49)));
    }
}
