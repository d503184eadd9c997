//! A window that is never shown, to which Windows posts changes of the session and of power.

#![allow(unsafe_code)]

use std::cell::OnceCell;
use std::io;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Power::RegisterSuspendResumeNotification;
use windows_sys::Win32::System::RemoteDesktop::{NOTIFY_FOR_THIS_SESSION, WTSRegisterSessionNotification};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DEVICE_NOTIFY_WINDOW_HANDLE, DefWindowProcW, DispatchMessageW, GetMessageW, HWND_MESSAGE, MSG,
    PBT_APMSUSPEND, RegisterClassW, WM_POWERBROADCAST, WM_WTSSESSION_CHANGE, WNDCLASSW, WTS_CONSOLE_DISCONNECT,
    WTS_REMOTE_DISCONNECT, WTS_SESSION_LOCK,
};
use windows_sys::w;

use super::{Notices, hold_off_sleep};

/// What Windows gives a program between its notice and sleep.
const PATIENCE: Duration = Duration::from_secs(2);

thread_local! {
    /// A window's procedure runs on the thread that made the window.
    static NOTICES: OnceCell<Notices> = const { OnceCell::new() };
}

pub(super) fn watch(notices: Notices) -> io::Result<()> {
    let _ = NOTICES.with(|slot| slot.set(notices));
    let window = open_window()?;
    // SAFETY: the window is this thread's, and lasts as long as the thread.
    let registered = unsafe {
        [
            WTSRegisterSessionNotification(window, NOTIFY_FOR_THIS_SESSION) != 0,
            RegisterSuspendResumeNotification(window, DEVICE_NOTIFY_WINDOW_HANDLE) != 0,
        ]
    };
    if let [false, _] | [_, false] = registered {
        tracing::warn!(session = registered[0], sleep = registered[1], "Windows will not tell of every leaving");
    }
    let mut message = MSG::default();
    // SAFETY: `message` is valid for both calls.
    unsafe {
        while GetMessageW(&mut message, null_mut(), 0, 0) > 0 {
            DispatchMessageW(&message);
        }
    }
    Ok(())
}

fn open_window() -> io::Result<HWND> {
    let name = w!("CarrelLeaving");
    // SAFETY: the name is static, `receive` has a window procedure's signature, and each null stands for "none".
    let window = unsafe {
        let program = GetModuleHandleW(null());
        let class =
            WNDCLASSW { lpfnWndProc: Some(receive), hInstance: program, lpszClassName: name, ..Default::default() };
        // It may be registered already. Any other failure shows in the next call.
        RegisterClassW(&class);
        CreateWindowExW(0, name, name, 0, 0, 0, 0, 0, HWND_MESSAGE, null_mut(), program, null())
    };
    if window.is_null() { Err(io::Error::last_os_error()) } else { Ok(window) }
}

unsafe extern "system" fn receive(window: HWND, message: u32, event: WPARAM, detail: LPARAM) -> LRESULT {
    NOTICES.with(|slot| match (slot.get(), message, event as u32) {
        (Some(notices), WM_WTSSESSION_CHANGE, WTS_SESSION_LOCK | WTS_CONSOLE_DISCONNECT | WTS_REMOTE_DISCONNECT) => {
            let _ = notices.send(Box::new(()));
        }
        (Some(notices), WM_POWERBROADCAST, PBT_APMSUSPEND) => hold_off_sleep(notices, PATIENCE),
        _ => {}
    });
    // SAFETY: the arguments are those that Windows gave.
    unsafe { DefWindowProcW(window, message, event, detail) }
}
