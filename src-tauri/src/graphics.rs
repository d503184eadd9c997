//! Without a GPU, as in a virtual machine or a remote desktop, WebKitGTK draws through an emulation of OpenGL. Drawing
//! directly is several times as fast there, and takes less memory.

use std::env;
use std::path::Path;

const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// The kernel's own drivers, NVIDIA's, and that of Windows' subsystem for Linux.
const GPU_DEVICES: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

/// Has the web view draw directly if there is no GPU, unless the user has set WebKit's switch.
///
/// # Safety
///
/// The process must have one thread, as this changes the environment.
#[allow(unsafe_code, reason = "WebKit reads this from the environment alone before it starts OpenGL")]
pub unsafe fn avoid_emulation() {
    if env::var_os(SWITCH).is_none() && !GPU_DEVICES.iter().any(|device| Path::new(device).exists()) {
        // SAFETY: the caller has one thread.
        unsafe { env::set_var(SWITCH, "1") };
    }
}
