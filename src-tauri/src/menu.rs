//! Native menus. The page describes them, as it has the words and the actions, and hears which item was chosen.

use serde::Deserialize;
use tauri::menu::{AboutMetadata, IsMenuItem, MenuEvent, MenuItem, PredefinedMenuItem, Submenu, WINDOW_SUBMENU_ID};
use tauri::{AppHandle, Manager, Wry};

use crate::page::Page;
use crate::window;

const MACOS: bool = cfg!(target_os = "macos");

/// Keeps the page's ids apart from the shell's and Tauri's.
const PAGE_PREFIX: &str = "page:";
const QUIT: &str = "quit";
const FULLSCREEN: &str = "fullscreen";

type Native = Box<dyn IsMenuItem<Wry>>;

/// A menu in the bar.
#[derive(Deserialize, PartialEq)]
pub struct Menu {
    label: String,
    role: Option<MenuRole>,
    items: Vec<Item>,
}

/// A menu to which macOS adds items of its own.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum MenuRole {
    Window,
}

#[derive(Deserialize, PartialEq)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Item {
    Action { id: String, label: String, accelerator: String },
    Predefined { role: Role, label: String },
    Separator,
}

/// What the system does by itself, under its usual keys.
#[derive(Clone, Copy, Deserialize, PartialEq)]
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

/// The menus that are shown, with their actions by the page's ids.
#[derive(Default)]
pub struct Bar {
    menus: Vec<Menu>,
    actions: Vec<(String, MenuItem<Wry>)>,
}

impl Bar {
    /// Makes the bar anew only if its words or items have changed, as that closes an open menu.
    pub fn show(&mut self, shell: &AppHandle, menus: Vec<Menu>, enabled: &[String]) -> tauri::Result<()> {
        if menus != self.menus {
            *self = Self::default();
            let bar = tauri::menu::Menu::new(shell)?;
            for menu in &menus {
                bar.append(&self.submenu(shell, menu)?)?;
            }
            shell.set_menu(bar)?;
            self.menus = menus;
        }
        self.actions.iter().try_for_each(|(id, action)| action.set_enabled(enabled.contains(id)))
    }

    fn submenu(&mut self, shell: &AppHandle, Menu { label, role, items }: &Menu) -> tauri::Result<Submenu<Wry>> {
        let menu = match role {
            Some(MenuRole::Window) => Submenu::with_id(shell, WINDOW_SUBMENU_ID, label, true),
            None => Submenu::new(shell, label, true),
        }?;
        for item in items {
            match item {
                Item::Action { id, label, accelerator } => {
                    let action =
                        MenuItem::with_id(shell, format!("{PAGE_PREFIX}{id}"), label, true, Some(accelerator))?;
                    menu.append(&action)?;
                    self.actions.push((id.clone(), action));
                }
                Item::Predefined { role, label } => {
                    if let Some(item) = predefined(shell, *role, label)? {
                        menu.append(&*item)?;
                    }
                }
                Item::Separator => menu.append(&PredefinedMenuItem::separator(shell)?)?,
            }
        }
        Ok(menu)
    }
}

/// Gives the window a blank bar from the start, so that the page does not jump when its menus arrive.
pub fn reserve(shell: &AppHandle) -> tauri::Result<()> {
    if !MACOS {
        shell.set_menu(tauri::menu::Menu::with_items(shell, &[&Submenu::new(shell, " ", false)?])?)?;
    }
    Ok(())
}

pub fn on_choice(shell: &AppHandle, event: MenuEvent) {
    let id = event.id().as_ref();
    if let Some(id) = id.strip_prefix(PAGE_PREFIX) {
        shell.state::<Page>().send_choice(id.to_owned());
    } else if id == QUIT {
        shell.exit(0);
    } else if let (FULLSCREEN, Some(window)) = (id, shell.get_webview_window(window::LABEL)) {
        _ = window.is_fullscreen().and_then(|is_full| window.set_fullscreen(!is_full));
    }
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
