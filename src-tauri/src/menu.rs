//! Native menus. The page describes them, as it has the words and the actions, and hears which item was chosen.

use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use tauri::ipc::Channel;
use tauri::menu::{
    AboutMetadata, CheckMenuItem, HELP_SUBMENU_ID, IsMenuItem, MenuEvent, MenuItem, PredefinedMenuItem, Submenu,
    WINDOW_SUBMENU_ID,
};
use tauri::{AppHandle, Manager, Wry};

use crate::window;

const MACOS: bool = cfg!(target_os = "macos");

/// Keeps the page's ids apart from the shell's and Tauri's.
const PAGE_PREFIX: &str = "page:";
const QUIT: &str = "quit";
const FULLSCREEN: &str = "fullscreen";

type Native = Box<dyn IsMenuItem<Wry>>;

/// A menu in the bar, or within another menu.
#[derive(Deserialize)]
pub struct Menu {
    label: String,
    role: Option<MenuRole>,
    items: Vec<Item>,
}

/// The menus to which macOS adds items of its own.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum MenuRole {
    Window,
    Help,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Item {
    Action { id: String, label: String, accelerator: Option<String>, enabled: Option<bool>, checked: Option<bool> },
    Predefined { role: Role, label: String },
    Separator,
    Submenu(Menu),
}

/// What the system does by itself, under its usual keys.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    About,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Fullscreen,
    Quit,
    Services,
    Hide,
    HideOthers,
    ShowAll,
    Minimize,
    Maximize,
    CloseWindow,
    BringAllToFront,
}

/// The way to the page that made the menus.
#[derive(Default)]
pub struct Chosen(Mutex<Option<Channel<String>>>);

/// Replaces all menus. With none, macOS gets the usual ones, without which its keys for editing do nothing.
pub fn set(shell: &AppHandle, menus: Vec<Menu>, chosen: Channel<String>) -> tauri::Result<()> {
    *shell.state::<Chosen>().0.lock().unwrap_or_else(PoisonError::into_inner) = Some(chosen);
    if menus.is_empty() {
        return if MACOS { shell.set_menu(tauri::menu::Menu::default(shell)?) } else { shell.remove_menu() }.map(drop);
    }
    let bar = tauri::menu::Menu::new(shell)?;
    for menu in menus {
        bar.append(&submenu(shell, menu)?)?;
    }
    shell.set_menu(bar).map(drop)
}

pub fn on_choice(shell: &AppHandle, event: MenuEvent) {
    let id = event.id().as_ref();
    if let Some(id) = id.strip_prefix(PAGE_PREFIX) {
        if let Some(chosen) = &*shell.state::<Chosen>().0.lock().unwrap_or_else(PoisonError::into_inner) {
            _ = chosen.send(id.to_owned());
        }
    } else if id == QUIT {
        shell.exit(0);
    } else if let (FULLSCREEN, Some(window)) = (id, shell.get_webview_window(window::LABEL)) {
        _ = window.is_fullscreen().and_then(|is_full| window.set_fullscreen(!is_full));
    }
}

fn submenu(shell: &AppHandle, Menu { label, role, items }: Menu) -> tauri::Result<Submenu<Wry>> {
    let menu = match role {
        Some(MenuRole::Window) => Submenu::with_id(shell, WINDOW_SUBMENU_ID, label, true),
        Some(MenuRole::Help) => Submenu::with_id(shell, HELP_SUBMENU_ID, label, true),
        None => Submenu::new(shell, label, true),
    }?;
    for item in items {
        if let Some(item) = native(shell, item)? {
            menu.append(&*item)?;
        }
    }
    Ok(menu)
}

fn native(shell: &AppHandle, item: Item) -> tauri::Result<Option<Native>> {
    Ok(Some(match item {
        Item::Action { id, label, accelerator, enabled, checked } => {
            let (id, enabled) = (format!("{PAGE_PREFIX}{id}"), enabled.unwrap_or(true));
            match checked {
                Some(checked) => Box::new(CheckMenuItem::with_id(shell, id, label, enabled, checked, accelerator)?),
                None => Box::new(MenuItem::with_id(shell, id, label, enabled, accelerator)?),
            }
        }
        Item::Predefined { role, label } => return predefined(shell, role, &label),
        Item::Separator => Box::new(PredefinedMenuItem::separator(shell)?),
        Item::Submenu(menu) => Box::new(submenu(shell, menu)?),
    }))
}

/// Gives nothing for an item that is not this system's habit.
fn predefined(shell: &AppHandle, role: Role, label: &str) -> tauri::Result<Option<Native>> {
    let own = |id, keys| MenuItem::with_id(shell, id, label, true, keys).map(|item| Some(Box::new(item) as Native));
    let text = Some(label);
    let item = match role {
        Role::About => PredefinedMenuItem::about(shell, text, Some(about(shell))),
        Role::Undo => PredefinedMenuItem::undo(shell, text),
        Role::Redo => PredefinedMenuItem::redo(shell, text),
        Role::Cut => PredefinedMenuItem::cut(shell, text),
        Role::Copy => PredefinedMenuItem::copy(shell, text),
        Role::Paste => PredefinedMenuItem::paste(shell, text),
        Role::SelectAll => PredefinedMenuItem::select_all(shell, text),
        Role::Fullscreen if !MACOS => return own(FULLSCREEN, Some("F11")),
        Role::Quit if !MACOS => return own(QUIT, (!cfg!(windows)).then_some("Ctrl+Q")),
        _ if !MACOS => return Ok(None),
        Role::Fullscreen => PredefinedMenuItem::fullscreen(shell, text),
        Role::Quit => PredefinedMenuItem::quit(shell, text),
        Role::Services => PredefinedMenuItem::services(shell, text),
        Role::Hide => PredefinedMenuItem::hide(shell, text),
        Role::HideOthers => PredefinedMenuItem::hide_others(shell, text),
        Role::ShowAll => PredefinedMenuItem::show_all(shell, text),
        Role::Minimize => PredefinedMenuItem::minimize(shell, text),
        Role::Maximize => PredefinedMenuItem::maximize(shell, text),
        Role::CloseWindow => PredefinedMenuItem::close_window(shell, text),
        Role::BringAllToFront => PredefinedMenuItem::bring_all_to_front(shell, text),
    }?;
    Ok(Some(Box::new(item)))
}

fn about(shell: &AppHandle) -> AboutMetadata<'_> {
    AboutMetadata {
        name: Some(shell.package_info().name.clone()),
        version: Some(shell.package_info().version.to_string()),
        license: Some(env!("CARGO_PKG_LICENSE").into()),
        icon: shell.default_window_icon().cloned(),
        ..AboutMetadata::default()
    }
}
