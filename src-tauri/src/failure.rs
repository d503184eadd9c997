//! Says why the window cannot open. Someone who clicked an icon sees no standard error, and on Windows there is none.

use std::fmt::Display;
use std::io::{IsTerminal, stderr};
use std::process;

const HEADLINE: &str = "Carrel could not start";

/// Ends the process. Tauri would turn an error during setup into a panic, and a panic's message is never shown.
pub fn give_up(cause: impl Display) -> ! {
    eprintln!("{HEADLINE}: {cause}");
    if !stderr().is_terminal() {
        show(&cause.to_string());
    }
    process::exit(1)
}

/// `rfd` would wait for GTK on a thread of its own, while this one holds it.
#[cfg(target_os = "linux")]
fn show(cause: &str) {
    use gtk::prelude::DialogExt;

    if gtk::is_initialized() {
        let dialog =
            gtk::MessageDialog::builder().message_type(gtk::MessageType::Error).buttons(gtk::ButtonsType::Close);
        dialog.title("Carrel").text(HEADLINE).secondary_text(cause).build().run();
    }
}

#[cfg(not(target_os = "linux"))]
fn show(cause: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(HEADLINE).set_description(cause).show();
}
