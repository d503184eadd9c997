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
}
