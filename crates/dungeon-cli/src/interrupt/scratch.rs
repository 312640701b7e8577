//! Temporary files and folders, which an interrupt removes.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

pub const NO_ROOM: &str = "cannot write to the temporary folder (see TMPDIR)";

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub struct ScratchFolder {
    folder: TempDir,
    _listing: Listing,
}

/// Takes a path off the list when it is dropped.
pub struct Listing(pub PathBuf);

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        let mut unfinished = unfinished();
        let folder = TempDir::with_prefix("dungeon-")?;
        unfinished.push(folder.path().to_owned());
        Ok(Self { _listing: Listing(folder.path().to_owned()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// No interrupt is handled while this is held.
pub fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// Removes the temporary files. No file is begun or finished while the result is held.
pub fn discard_unfinished() -> impl Sized {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        // The process is ending, and has nowhere left to report a failure to.
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    unfinished
}
