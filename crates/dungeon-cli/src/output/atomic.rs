//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// Dropped without `commit`, it leaves whatever was at the path.
pub struct AtomicFile {
    pub path: PathBuf,
    temporary: NamedTempFile,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("not a plain file, so it will not be replaced"));
        }
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Made like any other file, so that it gets the usual permissions and not private ones.
        let temporary = tempfile::Builder::new()
            .prefix(".dungeon-")
            .make_in(folder, |path| File::create_new(path))?;
        Ok(Self { path: path.to_owned(), temporary })
    }

    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub fn commit(self) -> io::Result<()> {
        self.temporary.persist(&self.path).map(drop).map_err(io::Error::from)
    }
}

/// Replaces the file at `path` with what `contents` writes.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let atomic = AtomicFile::create(path)?;
        let mut writer = BufWriter::new(atomic.file());
        contents(&mut writer).and_then(|()| writer.flush())?;
        drop(writer);
        atomic.commit()
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
