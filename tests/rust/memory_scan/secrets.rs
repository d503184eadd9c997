//! Works out a workspace's secrets, and looks for them in a process.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::time::Duration;

use argon2::{Algorithm, Argon2, Params, Version};
use carrel_vault::Vault;
use secrecy::ExposeSecret;

use crate::support::*;

/// What to look for, by name.
#[derive(Default)]
pub struct Secrets(pub(super) Vec<(String, Vec<u8>)>);

impl Secrets {
    fn bytes(&mut self, name: &str, bytes: &[u8]) {
        // Either half is a find, since an allocator writes over the start of a block that it takes back.
        let (head, tail) = bytes.split_at(bytes.len() / 2);
        self.0.extend([head, tail].map(|half| (name.to_owned(), half.to_vec())));
    }

    pub(super) fn text(&mut self, name: &str, text: &str) {
        self.bytes(name, text.as_bytes());
        self.bytes(name, &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }

    pub(super) fn identity(&mut self, name: &str, key: &str) {
        self.bytes(name, &bech32::decode(key).unwrap().1);
        let digits = key.strip_prefix("AGE-SECRET-KEY-1").unwrap();
        [digits.to_owned(), digits.to_lowercase()].iter().for_each(|text| self.text(&format!("{name} as text"), text));
    }

    /// Adds a passphrase, and each key that it now leads to.
    pub async fn of(&mut self, lab: &Lab, workspace: WorkspaceId, passphrase: &str) {
        self.text("passphrase", passphrase);
        let file: Value = serde_json::from_slice(&fs::read(lab.folder(workspace).join("keys.json")).unwrap()).unwrap();
        let kdf = &file["contents"]["slots"][0]["private_key"]["argon2id"];
        let [memory, passes, lanes] = ["memory_kib", "passes", "lanes"].map(|name| kdf[name].as_u64().unwrap() as u32);
        let argon2 =
            Argon2::new(Algorithm::Argon2id, Version::V0x13, Params::new(memory, passes, lanes, None).unwrap());
        let (salt, mut derived) = (hex::decode(kdf["salt"].as_str().unwrap()).unwrap(), [0; 32]);
        argon2.hash_password_into(passphrase.as_bytes(), &salt, &mut derived).unwrap();
        self.bytes("derived key", &derived);

        let vault = Vault::new(lab.config.home.join("workspaces"));
        let pair = vault.open_slot(workspace.to_string().parse().unwrap(), None, &passphrase.into()).await.unwrap();
        self.identity("private key", pair.private_key().expose_secret());

        self.bytes("text key", &lab.text_key(workspace, None, passphrase).await.unwrap());

        let identity = lab.file("identity", pair.private_key().expose_secret());
        let wrapped = lab.file("wrapped", file["contents"]["database_key"].as_str().unwrap());
        let digits = Command::new("age").args(["--decrypt", "--identity"]).args([identity, wrapped]).output().unwrap();
        self.bytes("database key", &hex::decode(&digits.stdout).unwrap());
        self.text("database key as text", str::from_utf8(&digits.stdout).unwrap());
    }

    /// The names of those that a process has in any memory that it can write to.
    pub fn found_in(&self, process: u32) -> BTreeSet<&str> {
        let pattern = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
        let any = self.0.iter().map(|(_, bytes)| pattern(bytes)).collect::<Vec<_>>().join("|");
        let any = regex::bytes::Regex::new(&format!("(?-u){any}")).unwrap();
        let memory = File::open(format!("/proc/{process}/mem")).unwrap();
        let mut found = BTreeSet::new();
        for line in fs::read_to_string(format!("/proc/{process}/maps")).unwrap().lines() {
            let Some((range, _)) = line.split_once(" rw") else { continue };
            let (start, end) = range.split_once('-').unwrap();
            let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).unwrap());
            // The process runs on, and may have given some of it back.
            let mut bytes = vec![0; (end - start) as usize];
            let length = memory.read_at(&mut bytes, start).unwrap_or(0);
            for hit in any.find_iter(&bytes[..length]) {
                let name = &self.0.iter().find(|(_, bytes)| bytes == hit.as_bytes()).unwrap().0;
                println!("{name} at {:x} in {line}", start + hit.start() as u64);
                found.insert(name.as_str());
            }
        }
        found
    }

    /// SQLCipher masks the raw database key while it is not in use.
    #[track_caller]
    pub fn assert_open_in(&self, process: u32) {
        let found = self.found_in(process);
        assert!(found.is_superset(&["database key as text", "private key"].into()), "{found:?}");
    }

    /// The reply to a lock can overtake the session's background task, which is closing the database.
    #[track_caller]
    pub fn assert_leave(&self, process: u32) {
        for _ in 0..150 {
            if self.found_in(process).is_empty() {
                return;
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        self.assert_gone_from(process);
    }

    #[track_caller]
    pub fn assert_gone_from(&self, process: u32) {
        assert_eq!(self.found_in(process), BTreeSet::new());
    }
}
