//! Files that appear whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::interrupt::scratch::{Listing, unfinished};
use crate::interrupt::{self, Ending};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Dropped without `commit`, it leaves whatever was at the path.
pub struct AtomicFile {
    pub path: PathBuf,
    /// Where `path` leads. A link stays a link.
    target: PathBuf,
    temporary: NamedTempFile,
    /// Dropped after the file, so that it is never there unlisted.
    _listing: Listing,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        check_replaceable(path)?;
        let existing = path.metadata().ok();
        let target = follow_links(path)?;
        let folder =
            target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        interrupt::take_over(Ending::BySignal)?;

        let mut unfinished = unfinished();
        let mut builder = tempfile::Builder::new();
        builder.prefix(".dungeon-");
        let temporary = match existing {
            // Private until it has the old file's permissions.
            Some(existing) => {
                let temporary = builder.tempfile_in(folder)?;
                inherit_access(temporary.as_file(), &existing)?;
                temporary
            }
            None => builder.make_in(folder, |path| File::create_new(path))?,
        };
        unfinished.push(temporary.path().to_owned());
        let _listing = Listing(temporary.path().to_owned());
        Ok(Self { path: path.to_owned(), target, temporary, _listing })
    }

    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub fn commit(self) -> io::Result<()> {
        // A power cut must not leave an empty file in place of the old one.
        if self.target.exists() {
            self.file().sync_all()?;
        }
        let _no_interrupt = unfinished();
        self.temporary.persist(&self.target).map(drop).map_err(io::Error::from)
    }
}

/// A rename asks only the folder for permission, so the file is asked here.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    let Ok(existing) = path.metadata() else { return Ok(()) };
    if !existing.is_file() {
        return Err(io::Error::other("not a plain file, so it will not be replaced"));
    }
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if existing.permissions().readonly()
        || File::options().write(true).open(path).is_err_and(is_denied)
    {
        return Err(io::Error::other("it is read-only, so it will not be replaced"));
    }
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link to a file that is yet to be made.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn inherit_access(file: &File, from: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only a member to a group.
        let _ = fchown(file, Some(from.uid()), Some(from.gid()))
            .or_else(|_| fchown(file, None, Some(from.gid())));
    }
    match file.metadata()?.permissions() == from.permissions() {
        // Some file systems have one mode for all, and refuse to be told it.
        true => Ok(()),
        false => file.set_permissions(from.permissions()),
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
