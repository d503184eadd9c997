//! The desktop shell: one window, a few commands and the OS's events. Every rule lives in `carrel-core`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod failure;
mod files;
#[cfg(target_os = "linux")]
mod graphics;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod instance;
mod menu;
mod page;
#[cfg(target_os = "linux")]
mod recent_files;
mod sealed;
mod window;

use std::process::ExitCode;
use std::sync::Mutex;

use carrel_core::{App, Config};
use tauri::async_runtime::{block_on, spawn};
use tauri::{Manager, RunEvent, WindowEvent};

use crate::failure::give_up;
use crate::instance::Instance;

fn main() -> ExitCode {
    if let Some(code) = carrel_core::serve_if_child() {
        return code;
    }
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code, reason = "it changes the environment")]
    // SAFETY: nothing above starts a thread.
    unsafe {
        graphics::avoid_emulation();
    }
    carrel_core::init_logging();
    // Tauri would panic without a display.
    #[cfg(target_os = "linux")]
    gtk::init().unwrap_or_else(|_| give_up("there is no display. Start it from a desktop, or use `carrel`."));

    let mut config = Config::from_env().unwrap_or_else(|error| give_up(error));
    (config.background, config.is_window) = (true, true);
    let home = std::path::absolute(&config.home).unwrap_or_else(|error| give_up(error));
    let instance = match Instance::claim(&home) {
        Ok(Some(instance)) => instance,
        Ok(None) => return ExitCode::SUCCESS,
        Err(error) => give_up(format_args!("{}: {error}", home.display())),
    };
    // Parsers start often, and the command line starts ten times as fast as a program that links the web view.
    let command_line = config.program.with_file_name(format!("carrel{}", std::env::consts::EXE_SUFFIX));
    if command_line.is_file() {
        config.program = command_line;
    }
    let app = block_on(async { App::new(config) });
    let events = app.events();
    let guard = app.clone();
    spawn(async move { tokio::join!(guard.lock_when_idle(), guard.lock_when_away()) });

    let mut context = tauri::generate_context!();
    let shell = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(window::remember(&mut context, home))
        .manage(app.clone())
        .manage(Mutex::new(menu::Bar::default()))
        .manage(page::Page::default())
        .manage(sealed::Sealing::default())
        .invoke_handler(tauri::generate_handler![
            commands::call,
            commands::sealing_key,
            commands::sessions,
            commands::pick,
            commands::subscribe,
            commands::set_menu,
            commands::set_zoom
        ])
        .on_menu_event(menu::on_choice)
        .on_window_event(|window, event| {
            if let WindowEvent::DragDrop(event) = event {
                files::forward_drop(window, event);
            }
        })
        .setup(move |shell| {
            #[cfg(target_os = "linux")]
            recent_files::opt_out();
            menu::reserve(shell.handle()).unwrap_or_else(|error| give_up(error));
            let window = window::open(shell).unwrap_or_else(|error| give_up(error));
            match instance.answer(window.clone()) {
                Ok(watcher) => _ = shell.manage(watcher),
                Err(error) => tracing::warn!(%error, "a second start will not raise this window"),
            }
            shell.manage(instance);
            spawn(page::forward_events(window, events));
            Ok(())
        })
        .build(context)
        .unwrap_or_else(|error| give_up(error));

    // On macOS, Quit ends the process from inside the event loop, so this cannot wait until the loop returns.
    shell.run(move |_, event| {
        if let RunEvent::Exit = event {
            block_on(app.lock_all());
        }
    });
    ExitCode::SUCCESS
}
