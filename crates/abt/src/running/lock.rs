//! Gives a folder of results one writer at a time.
//!
//! The lock is the operating system's, so it ends with its process, and the file that a killed run leaves means nothing.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::folder::cannot_use;
use crate::{Error, Result};

const FILE_NAME: &str = ".abt.lock";
const TRIES: usize = 10;

pub struct FolderLock {
    path: PathBuf,
    file: Handle,
}

impl FolderLock {
    /// Makes the folder if need be. It is an error if another writer has it.
    pub fn take(folder: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(folder).and_then(|()| Self::try_take(folder));
        lock.map_err(|error| cannot_use(folder, &error))?
            .ok_or_else(|| in_use(folder).with_hint("wait until it ends, or use another folder"))
    }

    /// `None` if another writer has the folder.
    pub fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        for _ in 0..TRIES {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            // A file system that has no locks can still be used. A run notices if its results are replaced.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(None);
            }
            // The last writer may have removed the file since it was opened.
            let lock = Self { path: path.clone(), file: Handle::from_file(file)? };
            if lock.is_held() {
                return Ok(Some(lock));
            }
        }
        Err(io::Error::other("its lock file keeps changing"))
    }

    /// False once the folder has been removed or moved, after which another writer can have its name.
    pub fn is_held(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|file| file == self.file)
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if self.is_held() {
            fs::remove_file(&self.path).ok();
        }
    }
}

pub fn has_writer(folder: &Path) -> bool {
    let file = File::open(folder.join(FILE_NAME));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// For a folder that is only read, and may not be writable.
pub fn refuse_if_in_use(folder: &Path) -> Result {
    if has_writer(folder) { Err(in_use(folder).with_hint("wait until it ends")) } else { Ok(()) }
}

fn in_use(folder: &Path) -> Error {
    Error::new(format!("the folder {} is in use: another abt is writing to it", folder.display()))
}
