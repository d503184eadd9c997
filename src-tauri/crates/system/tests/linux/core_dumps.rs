use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::desktop::Desktop;

#[test]
fn a_crash_dumps_no_core_even_in_a_child_that_asks_for_one() {
    let Some(_) = Desktop::enter() else { return };
    let folder = tempfile::tempdir().unwrap();
    let dumps_core = || {
        let crash = "ulimit -S -c $(ulimit -H -c); kill -ABRT $$";
        Command::new("sh").args(["-c", crash]).current_dir(&folder).status().unwrap().core_dumped()
    };
    // Nothing crashes on a system that would collect the dump, or that allows none anyway.
    let pattern = std::fs::read_to_string("/proc/sys/kernel/core_pattern").unwrap_or_default();
    let may_crash = pattern.starts_with("core") && rlimit::Resource::CORE.get_hard().unwrap() == rlimit::INFINITY;
    if may_crash {
        assert!(dumps_core());
    }

    carrel_system::forbid_core_dumps();
    assert!(rlimit::Resource::CORE.get_hard().unwrap() <= 1);
    assert_eq!(std::fs::read_to_string("/proc/self/coredump_filter").unwrap(), "00000000\n");
    if may_crash {
        assert!(!dumps_core());
    }
}
