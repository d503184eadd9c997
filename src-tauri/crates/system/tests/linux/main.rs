//! The crate against real D-Bus daemons and a real gnome-keyring.

#![cfg(target_os = "linux")]

mod core_dumps;
mod desktop;
mod keychain;
mod leaving;
