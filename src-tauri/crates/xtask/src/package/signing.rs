//! Turns the variables that docs/installing.md lists into the bundler's settings for signing.

use serde_json::{Value, json};

use crate::error::Error;

/// Gives a variable of the environment, unless it is empty.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn windows(variable: Variables) -> Result<Value, Error> {
    let Some(line) = variable("WINDOWS_SIGN_COMMAND") else {
        let names =
            [("certificateThumbprint", "WINDOWS_CERTIFICATE_THUMBPRINT"), ("timestampUrl", "WINDOWS_TIMESTAMP_URL")];
        return Ok(names.iter().filter_map(|&(setting, name)| Some((setting, variable(name)?))).collect());
    };
    // The bundler would split a line at every space. It replaces `%1` only as a whole word, and does not miss it.
    match words(&line).as_deref() {
        Some([program, arguments @ ..]) if arguments.iter().any(|word| word == "%1") => {
            Ok(json!({ "signCommand": { "cmd": program, "args": arguments } }))
        }
        _ => Err(Error::SignCommand),
    }
}

/// Without a certificate the signature is ad hoc: macOS calls a bundle that has none damaged.
pub fn macos(variable: Variables) -> Value {
    if variable("APPLE_CERTIFICATE").or(variable("APPLE_SIGNING_IDENTITY").filter(|name| name != "-")).is_some() {
        return json!({});
    }
    // A hardened program loads only the libraries of its own team, and such a signature has no team.
    json!({ "signingIdentity": "-", "hardenedRuntime": false })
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
            windows(&only("WINDOWS_SIGN_COMMAND", line)).unwrap(),
            json!({"signCommand": {"cmd": "C:\\Program Files\\sign.exe", "args": ["--name=A B", "%1"]}})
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
        assert_eq!(settings, json!({"certificateThumbprint": "AB12"}));
        assert_eq!(windows(&|_| None).unwrap(), json!({}));
    }

    #[test]
    fn macos_signs_ad_hoc_only_without_a_certificate() {
        let ad_hoc = json!({"signingIdentity": "-", "hardenedRuntime": false});
        assert_eq!(macos(&|_| None), ad_hoc);
        assert_eq!(macos(&only("APPLE_SIGNING_IDENTITY", "-")), ad_hoc);
        // The bundler refuses an identity that is not the certificate's.
        assert_eq!(macos(&only("APPLE_CERTIFICATE", "MIIK")), json!({}));
        assert_eq!(macos(&only("APPLE_SIGNING_IDENTITY", "Developer ID Application: A")), json!({}));
    }
}
