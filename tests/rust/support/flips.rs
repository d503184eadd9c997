//! Damage to a workspace's database on the disk.

use std::path::PathBuf;

use super::*;

pub const PAGE: usize = 4096;

impl Lab {
    pub fn database_file(&self, workspace: WorkspaceId) -> PathBuf {
        let files = std::fs::read_dir(self.folder(workspace)).unwrap().map(|entry| entry.unwrap().path());
        let is_it =
            |path: &PathBuf| path.extension() == Some("db".as_ref()) && path.to_str().unwrap().contains("data-");
        files.into_iter().find(is_it).unwrap()
    }

    /// Locks everything, and gives each page in use with its table or index, and `leaf`, `internal` or `overflow`.
    pub async fn pages(&self, workspace: WorkspaceId) -> Vec<(u32, String, String)> {
        self.app.lock_all().await;
        let database = self.database(workspace).await;
        let pages = sqlx::query_as("SELECT pageno, name, pagetype FROM dbstat");
        let pages = pages.fetch_all(&mut *database.read().await.unwrap()).await.unwrap();
        assert!(database.truncate_log().await.unwrap());
        database.close().await;
        pages
    }

    pub fn change_page(&self, workspace: WorkspaceId, page: u32, change: impl FnOnce(&mut [u8])) {
        let file = self.database_file(workspace);
        let mut bytes = std::fs::read(&file).unwrap();
        change(&mut bytes[(page as usize - 1) * PAGE..][..PAGE]);
        std::fs::write(file, bytes).unwrap();
    }

    /// Flips a bit in the last page of this kind of each table or index, and unlocks for the owner.
    pub async fn damage(&self, workspace: WorkspaceId, places: &[(&str, &str)]) -> Person {
        let pages = self.pages(workspace).await;
        for &place in places {
            let (page, ..) = pages.iter().rfind(|(_, name, kind)| (&**name, &**kind) == place).expect(place.0);
            self.change_page(workspace, *page, |bytes| bytes[100] ^= 1);
        }
        self.unlock(workspace, "owner", PASSPHRASE).await.unwrap()
    }
}
