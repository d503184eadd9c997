//! A crash must not write the process's memory, and so its keys and text, to disk.

/// Keeps this process, and those that it starts, from leaving their memory in a crash dump. Call it first in `main`.
pub fn forbid_core_dumps() {
    #[cfg(unix)]
    {
        // Linux ignores a limit of 0 when it hands dumps to a program such as Apport. A limit of 1 stops those too,
        // and no file fits in it. `PR_SET_DUMPABLE` is no choice: desktop portals refuse a process that has cleared it.
        let limit = cfg!(target_os = "linux").into();
        // This fails only when the limit is 0 already, and cannot be raised.
        let _ = rlimit::Resource::CORE.set(limit, limit);
    }
    // A dump that is made all the same then holds no memory.
    #[cfg(target_os = "linux")]
    let _ = std::fs::write("/proc/self/coredump_filter", "0");
    #[cfg(windows)]
    stay_out_of_error_reports();
}

/// The error mode keeps most crashes from Windows Error Reporting. An abort gets there anyway, then without the heap.
#[cfg(windows)]
#[allow(unsafe_code)]
fn stay_out_of_error_reports() {
    use windows_sys::Win32::System::Diagnostics::Debug::{GetErrorMode, SEM_NOGPFAULTERRORBOX, SetErrorMode};
    use windows_sys::Win32::System::ErrorReporting::{WER_FAULT_REPORTING_FLAG_NOHEAP, WerSetFlags};
    // SAFETY: these take and give flags alone.
    unsafe {
        SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
        WerSetFlags(WER_FAULT_REPORTING_FLAG_NOHEAP);
    }
}
