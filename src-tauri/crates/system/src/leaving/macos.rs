//! The login window's notice of a locked screen, and IOKit's of sleep.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::io;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use core_foundation::base::TCFType;
use core_foundation::dictionary::CFDictionaryRef;
use core_foundation::runloop::{CFRunLoop, CFRunLoopSource, CFRunLoopSourceRef, kCFRunLoopDefaultMode};
use core_foundation::string::{CFString, CFStringRef};
use core_foundation_sys::notification_center::{
    CFNotificationCenterAddObserver, CFNotificationCenterGetDistributedCenter, CFNotificationCenterRef,
    CFNotificationSuspensionBehaviorDeliverImmediately,
};

use super::{Notices, hold_off_sleep};

/// macOS waits 30 seconds for an answer.
const PATIENCE: Duration = Duration::from_secs(25);

/// `kIOMessageCanSystemSleep` and `kIOMessageSystemWillSleep`. Both need an answer.
const MAY_SLEEP: u32 = 0xE000_0270;
const WILL_SLEEP: u32 = 0xE000_0280;

#[link(name = "IOKit", kind = "framework")]
unsafe extern "C" {
    fn IORegisterForSystemPower(
        listener: *mut c_void,
        port: *mut *mut c_void,
        callback: extern "C" fn(*mut c_void, u32, u32, *mut c_void),
        notifier: *mut u32,
    ) -> u32;
    fn IONotificationPortGetRunLoopSource(port: *mut c_void) -> CFRunLoopSourceRef;
    fn IOAllowPowerChange(power: u32, notification: isize) -> i32;
}

struct Listener {
    notices: Notices,
    /// The connection on which IOKit takes answers.
    power: AtomicU32,
}

pub(super) fn watch(notices: Notices) -> io::Result<()> {
    let listener: &'static Listener = Box::leak(Box::new(Listener { notices, power: AtomicU32::new(0) }));
    let context: *mut c_void = std::ptr::from_ref(listener).cast_mut().cast();

    // This one arrives through the main thread's run loop, which the window runs. By default it would be held back
    // while Carrel is not the active app.
    let name = CFString::from_static_string("com.apple.screenIsLocked");
    // SAFETY: the listener is never freed, and the centre keeps its own copy of the name.
    unsafe {
        CFNotificationCenterAddObserver(
            CFNotificationCenterGetDistributedCenter(),
            context,
            screen_locked,
            name.as_concrete_TypeRef(),
            null(),
            CFNotificationSuspensionBehaviorDeliverImmediately,
        );
    }

    let (mut port, mut notifier) = (null_mut(), 0);
    // SAFETY: the listener is never freed, and the other two pointers are written to during the call.
    match unsafe { IORegisterForSystemPower(context, &mut port, power_changed, &mut notifier) } {
        0 => return Err(io::Error::other("IOKit will not tell of sleep")),
        power => listener.power.store(power, Ordering::Relaxed),
    }
    // SAFETY: the port is never destroyed and owns its source, and the mode is a constant of the system's.
    unsafe {
        let source = CFRunLoopSource::wrap_under_get_rule(IONotificationPortGetRunLoopSource(port));
        CFRunLoop::get_current().add_source(&source, kCFRunLoopDefaultMode);
    }
    CFRunLoop::run_current();
    Ok(())
}

extern "C" fn screen_locked(
    _: CFNotificationCenterRef,
    context: *mut c_void,
    _: CFStringRef,
    _: *const c_void,
    _: CFDictionaryRef,
) {
    // SAFETY: this is the listener that `watch` leaked.
    let listener = unsafe { &*context.cast::<Listener>() };
    let _ = listener.notices.send(Box::new(()));
}

extern "C" fn power_changed(context: *mut c_void, _: u32, message: u32, notification: *mut c_void) {
    // SAFETY: this is the listener that `watch` leaked.
    let listener = unsafe { &*context.cast::<Listener>() };
    if message == WILL_SLEEP {
        hold_off_sleep(&listener.notices, PATIENCE);
    }
    if let MAY_SLEEP | WILL_SLEEP = message {
        // SAFETY: the connection is open, and for these two messages the argument is the notification's number.
        unsafe { IOAllowPowerChange(listener.power.load(Ordering::Relaxed), notification as isize) };
    }
}
