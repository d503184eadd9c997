//! The desktop shell: one window, four commands and the OS's events. Every rule lives in `carrel-core`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod files;
mod page;
#[cfg(target_os = "linux")]
mod recent_files;
mod window;

use std::fmt::Display;
use std::process::{self, ExitCode};

use carrel_core::{App, Config};
use tauri::async_runtime::{block_on, spawn};
use tauri::{RunEvent, WindowEvent};

fn main() -> ExitCode {
    if let Some(code) = carrel_core::serve_if_child() {
        return code;
    }
    carrel_core::init_logging();
    // Tauri would panic without a display.
    #[cfg(target_os = "linux")]
    gtk::init().unwrap_or_else(|_| give_up("there is no display. Start it from a desktop, or use `carrel`."));

    let mut config = Config { background: true, ..Config::from_env().unwrap_or_else(|error| give_up(error)) };
    // A parser starts for each file, and the command line starts ten times as fast as a program that links the web view.
    let command_line = config.program.with_file_name(format!("carrel{}", std::env::consts::EXE_SUFFIX));
    if command_line.is_file() {
        config.program = command_line;
    }
    let app = block_on(async { App::new(config) });
    let events = app.events();
    let guard = app.clone();
    spawn(async move { tokio::join!(guard.lock_when_idle(), guard.lock_when_away()) });

    let shell = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(app.clone())
        .manage(page::Page::default())
        .invoke_handler(tauri::generate_handler![
            commands::call,
            commands::sessions,
            commands::pick,
            commands::subscribe
        ])
        .on_window_event(|window, event| {
            if let WindowEvent::DragDrop(event) = event {
                files::forward_drop(window, event);
            }
        })
        .setup(|shell| {
            #[cfg(target_os = "linux")]
            recent_files::opt_out();
            let window = window::open(shell).unwrap_or_else(|error| give_up(error));
            spawn(page::forward_events(window, events));
            Ok(())
        })
        .build(tauri::generate_context!())
        .unwrap_or_else(|error| give_up(error));

    // On macOS, Quit ends the process from inside the event loop, so this cannot wait until the loop returns.
    shell.run(move |_, event| {
        if let RunEvent::Exit = event {
            block_on(app.lock_all());
        }
    });
    ExitCode::SUCCESS
}

/// Tauri turns an error during setup into a panic, and a panic's message is never shown.
fn give_up(cause: impl Display) -> ! {
    eprintln!("Carrel could not start: {cause}");
    process::exit(1)
}
