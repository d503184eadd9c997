//! A disk without room. It is real: a small file system in a mount namespace of the test's own.

#![cfg(target_os = "linux")]

use std::process::Command;

use super::*;

fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// A disk of 32 MB, and a folder of workspaces on it.
fn small_disk() -> (tempfile::TempDir, PathBuf) {
    let disk = tempfile::tempdir().unwrap();
    run(Command::new("mount").args(["-t", "tmpfs", "-o", "size=32m", "small"]).arg(disk.path()));
    let root = disk.path().join("workspaces");
    (disk, root)
}

fn leave_free(disk: &Path, bytes: u64) {
    let mut file = File::create(disk.join("filler")).unwrap();
    assert!(std::io::copy(&mut std::io::repeat(0), &mut file).is_err());
    file.set_len(file.metadata().unwrap().len() - bytes).unwrap();
}

/// The file of a connection that was dropped takes up room until the connection has closed, on a thread of its own.
fn wait_for_room(disk: &Path, bytes: u64) {
    let has_room = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        fs4::available_space(disk).unwrap() + 4096 >= bytes
    };
    assert!((0..1000).any(has_room));
}

#[test]
fn without_room_a_migration_says_how_much_it_needs_and_changes_nothing() {
    let mut child = Command::new("unshare");
    child.args(["--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap());
    let output = child.args(["--ignored", "disks::in_a_namespace"]).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.contains("4 passed"), "{report}");
}

#[tokio::test]
#[ignore = "runs as the child of without_room_a_migration_says_how_much_it_needs_and_changes_nothing"]
async fn in_a_namespace_a_workspace_migrates_once_it_has_the_room_that_it_asked_for() {
    let ((disk, root), later) = (small_disk(), [step(rebuilding("originals"))]);
    place_workspace(&root);
    change(&root, "UPDATE originals SET bytes = randomblob(800000)").await;
    let ((_, rows), before) = (contents(unlock(&root, &[]).await).await, files(&root));

    // The copy takes 3.8 MB. In the second case it fits, and the disk fills during the step.
    for (free, said) in [(2_500_000, 2), (5_500_000, 5)] {
        leave_free(disk.path(), free);
        let error = unlock(&root, &later).await.err().unwrap();
        assert!(matches!(error, Error::NoRoomToMigrate { needed_mb: 9, free_mb } if free_mb == said), "{error}");
        assert!(files(&root) == before, "{:?}", file_names(&root));
        wait_for_room(disk.path(), free);
    }
    leave_free(disk.path(), 9_000_000);
    assert!(contents(unlock(&root, &later).await).await == (2, rows));

    // A step that rebuilds nothing is content with room for the copy.
    leave_free(disk.path(), 5_500_000);
    let light = [later[0], Step::sql("ALTER TABLE groups ADD COLUMN colour TEXT")];
    assert_eq!(contents(unlock(&root, &light).await).await.0, 3);
    run(Command::new("umount").arg("--lazy").arg(disk.path()));
}

#[tokio::test]
#[ignore = "runs as the child of without_room_a_migration_says_how_much_it_needs_and_changes_nothing"]
async fn in_a_namespace_a_disk_that_fills_during_the_copy_is_named_as_the_cause() {
    let (disk, root) = small_disk();
    place_workspace(&root);
    let database = unlock(&root, &[]).await.unwrap();
    leave_free(disk.path(), 300_000);
    // Past the question of room, as if another program had taken it meanwhile.
    let held = database.hold(database.folder.try_writer(crate::Work::Copy).unwrap().unwrap(), None).await.unwrap();
    let error = held.copy(false).await.err().unwrap();
    assert!(error.is_full(), "{error}");
    database.close().await;
    assert!(files(&root) == files(&stored("workspace")), "{:?}", file_names(&root));
    run(Command::new("umount").arg("--lazy").arg(disk.path()));
}

#[tokio::test]
#[ignore = "runs as the child of without_room_a_migration_says_how_much_it_needs_and_changes_nothing"]
async fn in_a_namespace_a_backup_that_fits_only_in_its_old_format_leaves_nothing() {
    let (disk, root) = small_disk();
    let later = [Step::sql("CREATE TABLE padding AS SELECT randomblob(500000)")];
    leave_free(disk.path(), 800_000);
    let error = restore(&root, &later).await.err().unwrap();
    assert!(matches!(error, Error::NoRoomToMigrate { needed_mb: 3, free_mb: 0 }), "{error}");
    assert_eq!(file_names(&root), [""; 0]);
    wait_for_room(disk.path(), 800_000);

    leave_free(disk.path(), 3_000_000);
    assert_eq!(contents(restore(&root, &later).await).await.0, 2);
    run(Command::new("umount").arg("--lazy").arg(disk.path()));
}

#[tokio::test]
#[ignore = "runs as the child of without_room_a_migration_says_how_much_it_needs_and_changes_nothing"]
async fn in_a_namespace_a_key_file_that_cannot_be_replaced_leaves_no_copy() {
    let root = format_1();
    // Nothing can be renamed onto a mount point.
    let key_file = folder(root.path()).join("keys.json");
    run(Command::new("mount").arg("--bind").args([&key_file, &key_file]));
    let error = unlock(root.path(), &[Step::sql(REBUILD_DOCUMENTS)]).await.err().unwrap();
    assert!(matches!(&error, Error::Io(error) if error.kind() == std::io::ErrorKind::ResourceBusy), "{error}");
    assert!(files(root.path()) == files(&stored("workspace")), "{:?}", file_names(root.path()));
    run(Command::new("umount").arg(&key_file));
}
