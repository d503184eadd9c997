//! Counts the physical cores of the fast kind, on a processor that has two kinds. `None` if the system does not tell.

/// Linux lists Intel's performance cores apart, and gives each of ARM's a capacity.
#[cfg(target_os = "linux")]
pub(super) fn cores() -> Option<usize> {
    in_sysfs("/sys/devices".as_ref())
}

#[cfg(target_os = "linux")]
fn in_sysfs(devices: &std::path::Path) -> Option<usize> {
    use std::{collections::HashSet, fs};

    let read = |path: &str| Some(fs::read_to_string(devices.join(path)).ok()?.trim().to_owned());
    let of = |cpu: u32, file: &str| read(&format!("system/cpu/cpu{cpu}/{file}"));
    let listed = read("cpu_core/cpus").or_else(|| read("system/cpu/online"))?;
    let mut cores = HashSet::new();
    for range in listed.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        for cpu in first.parse().ok()?..=last.parse().ok()? {
            // The fastest has 1,024. ARM's middle cores have most of that, and its small ones less than half.
            if of(cpu, "cpu_capacity").and_then(|capacity| capacity.parse().ok()).unwrap_or(1024) >= 600 {
                cores.insert(of(cpu, "topology/thread_siblings_list")?);
            }
        }
    }
    Some(cores.len())
}

#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
pub(super) fn cores() -> Option<usize> {
    let (mut cores, mut size) = (0u32, size_of::<u32>());
    // SAFETY: the name ends in NUL, and the call writes at most `size` bytes.
    let status = unsafe {
        let name = c"hw.perflevel0.physicalcpu".as_ptr();
        libc::sysctlbyname(name, (&raw mut cores).cast(), &raw mut size, std::ptr::null_mut(), 0)
    };
    (status == 0).then_some(cores as usize)
}

#[cfg(windows)]
#[allow(unsafe_code)]
pub(super) fn cores() -> Option<usize> {
    use windows_sys::Win32::System::SystemInformation::{GetLogicalProcessorInformationEx, RelationProcessorCore};

    // Room for over a thousand cores.
    let mut words = vec![0u64; 8192];
    let mut size = size_of_val(&words[..]) as u32;
    // SAFETY: the buffer is aligned as the records are, and the call writes at most `size` bytes.
    let status =
        unsafe { GetLogicalProcessorInformationEx(RelationProcessorCore, words.as_mut_ptr().cast(), &raw mut size) };
    let bytes = Vec::from_iter(words.into_iter().flat_map(u64::to_le_bytes));
    in_records(bytes.get(..size as usize).filter(|_| status != 0)?)
}

/// Each core's record begins with its kind, its size, its flags and its class. The highest class is the fastest.
#[cfg(any(windows, test))]
fn in_records(mut records: &[u8]) -> Option<usize> {
    let mut classes = Vec::new();
    while let &[_, _, _, _, a, b, c, d, _, class, ..] = records {
        classes.push(class);
        records = records.get(u32::from_le_bytes([a, b, c, d]).max(1) as usize..)?;
    }
    let fastest = classes.iter().max()?;
    Some(classes.iter().filter(|class| *class == fastest).count())
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub(super) fn cores() -> Option<usize> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(target_os = "linux")]
    #[test]
    fn linux_tells_the_fast_cores_of_intel_and_arm() {
        let count = |intel: Option<&str>, cpus: &[(&str, u32)]| {
            let devices = tempfile::tempdir().unwrap();
            let write = |path: &str, text: &str| {
                let path = devices.path().join(path);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, format!("{text}\n")).unwrap();
            };
            write("system/cpu/online", &format!("0-{}", cpus.len() - 1));
            intel.inspect(|listed| write("cpu_core/cpus", listed));
            for (cpu, (siblings, capacity)) in cpus.iter().enumerate() {
                write(&format!("system/cpu/cpu{cpu}/topology/thread_siblings_list"), siblings);
                write(&format!("system/cpu/cpu{cpu}/cpu_capacity"), &capacity.to_string());
            }
            in_sysfs(devices.path())
        };
        let hybrid = ["0-1", "0-1", "2-3", "2-3", "4", "5"].map(|siblings| (siblings, 1024));
        assert_eq!([Some("0-3"), Some("0,2-3"), None].map(|intel| count(intel, &hybrid)), [Some(2), Some(2), Some(4)]);
        assert_eq!(count(None, &[("0", 380), ("1", 380), ("2", 870), ("3", 1024)]), Some(2));
    }

    #[test]
    fn windows_tells_them_by_class() {
        let record = |class| [&[0, 0, 0, 0, 48, 0, 0, 0, 1, class][..], &[0; 38]].concat();
        assert_eq!(in_records(&[1, 1, 0, 0, 0].map(record).concat()), Some(2));
        assert_eq!(in_records(&[0; 3].map(record).concat()), Some(3));
        assert_eq!(in_records(&[]), None);
    }
}
