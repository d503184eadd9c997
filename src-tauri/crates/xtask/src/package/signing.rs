//! Turns the variables that docs/installing.md lists into the bundler's settings for signing.

use super::json;
use crate::error::Error;

/// Gives a variable of the environment, unless it is empty.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Names, each with its value as JSON.
pub type Settings = Vec<(&'static str, String)>;

pub fn windows(variable: Variables) -> Result<Settings, Error> {
    let Some(line) = variable("WINDOWS_SIGN_COMMAND") else {
        let names =
            [("certificateThumbprint", "WINDOWS_CERTIFICATE_THUMBPRINT"), ("timestampUrl", "WINDOWS_TIMESTAMP_URL")];
        return Ok(names.iter().filter_map(|&(setting, name)| Some((setting, json::text(&variable(name)?)))).collect());
    };
    // The bundler would split a line at every space. It replaces `%1` only as a whole word, and does not miss it.
    match words(&line).as_deref() {
        Some([program, arguments @ ..]) if arguments.iter().any(|word| word == "%1") => {
            let arguments = json::list(arguments.iter().map(|word| json::text(word)));
            Ok(vec![("signCommand", json::object([("cmd", json::text(program)), ("args", arguments)]))])
        }
        _ => Err(Error::SignCommand),
    }
}

/// Without a certificate the signature is ad hoc: macOS calls a bundle that has none damaged.
pub fn macos(variable: Variables) -> Settings {
    if variable("APPLE_CERTIFICATE").or(variable("APPLE_SIGNING_IDENTITY").filter(|name| name != "-")).is_some() {
        return Vec::new();
    }
    // A hardened program loads only the libraries of its own team, and such a signature has no team.
    vec![("signingIdentity", json::text("-")), ("hardenedRuntime", "false".into())]
}

/// Splits at white space outside double quotes. `None` if one is left open.
fn words(line: &str) -> Option<Vec<String>> {
    let mut is_quoted = false;
    let words = line.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    let words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect();
    (!is_quoted).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(set: &'static str, value: &'static str) -> impl Fn(&str) -> Option<String> {
        move |name| (name == set).then(|| value.into())
    }

    #[test]
    fn a_command_for_signing_keeps_its_quoted_words_whole() {
        let line = "\"C:\\Program Files\\sign.exe\"  --name=\"A B\" %1\n";
        assert_eq!(
            json::object(windows(&only("WINDOWS_SIGN_COMMAND", line)).unwrap()),
            r#"{"signCommand": {"cmd": "C:\\Program Files\\sign.exe", "args": ["--name=A B", "%1"]}}"#
        );
    }

    #[test]
    fn a_command_that_would_not_get_the_file_is_refused_without_being_shown() {
        for line in ["sign hunter2", "sign hunter2 --file=%1", "sign %1 \"hunter2", "%1", " "] {
            let message = windows(&only("WINDOWS_SIGN_COMMAND", line)).unwrap_err().to_string();
            assert!(message.contains("WINDOWS_SIGN_COMMAND") && !message.contains("hunter2"), "{line}");
        }
    }

    #[test]
    fn without_a_command_windows_signs_with_the_certificate_that_is_named() {
        let settings = windows(&only("WINDOWS_CERTIFICATE_THUMBPRINT", "AB12")).unwrap();
        assert_eq!(json::object(settings), r#"{"certificateThumbprint": "AB12"}"#);
        assert_eq!(windows(&|_| None).unwrap(), []);
    }

    #[test]
    fn macos_signs_ad_hoc_only_without_a_certificate() {
        let ad_hoc = r#"{"signingIdentity": "-", "hardenedRuntime": false}"#;
        assert_eq!(json::object(macos(&|_| None)), ad_hoc);
        assert_eq!(json::object(macos(&only("APPLE_SIGNING_IDENTITY", "-"))), ad_hoc);
        // The bundler refuses an identity that is not the certificate's.
        assert_eq!(macos(&only("APPLE_CERTIFICATE", "MIIK")), []);
        assert_eq!(macos(&only("APPLE_SIGNING_IDENTITY", "Developer ID Application: A")), []);
    }
}
