//! From paths and standard input to readers and grids.

mod load;
mod paths;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
pub use load::{Loaded, markers};
pub use paths::expand;

use crate::output::to_stderr;
use crate::progress;

/// A file, or standard input.
pub struct Input {
    /// `-` for standard input.
    pub path: PathBuf,
    /// The path below the folder that it was found in, or else its last part.
    pub relative: PathBuf,
}

/// What a file holds, by its extension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Npy,
    Tiff,
    Map,
    VoxelMap,
}

impl Input {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), relative: path.file_name().unwrap_or_default().into() }
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn is_terminal(&self) -> bool {
        self.is_stdin() && io::stdin().is_terminal()
    }

    /// The path as the user gave it. It must be escaped for wherever it goes.
    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    pub fn is_compressed(&self) -> bool {
        extension(&self.path) == "gz"
    }

    /// The extension, not counting `.gz`, in lower case.
    pub fn extension(&self) -> String {
        extension(&without_gz(&self.path))
    }

    pub fn format(&self) -> Format {
        match self.extension().as_str() {
            "npy" => Format::Npy,
            "tif" | "tiff" => Format::Tiff,
            "map" => Format::Map,
            "3dmap" => Format::VoxelMap,
            _ => Format::Text,
        }
    }

    /// The length, if this is a plain file: one whose reader never has to wait for a writer.
    pub fn file_length(&self) -> Option<u64> {
        let metadata = if self.is_stdin() {
            stdin_file().and_then(|file| file.metadata())
        } else {
            self.path.metadata()
        };
        metadata.ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
    }

    /// The bytes, decompressed. `before_read` runs before each read that could wait.
    pub fn open_with<'a>(
        &self,
        before_read: impl FnMut() -> io::Result<()> + 'a,
    ) -> io::Result<Box<dyn Read + 'a>> {
        if self.is_terminal() {
            to_stderr(
                "Waiting for a dungeon: type or paste one, and end with `0 0 0`. For help: dungeon --help\n",
            );
        }
        let inner: Box<dyn Read> =
            if self.is_stdin() { Box::new(io::stdin()) } else { Box::new(File::open(&self.path)?) };
        let watched =
            Watched { inner, before_read: self.file_length().is_none().then_some(before_read) };
        Ok(if self.is_compressed() {
            Box::new(MultiGzDecoder::new(watched))
        } else {
            Box::new(watched)
        })
    }

    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        self.open_with(|| Ok(()))
    }
}

/// The file of another extension that goes with `path`: `a.in.gz` and `out` give `a.out`.
pub fn companion(path: &Path, new_extension: &str) -> PathBuf {
    let path = without_gz(path);
    if extension(&path) == "in" {
        path.with_extension(new_extension)
    } else {
        path.with_added_extension(new_extension)
    }
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn without_gz(path: &Path) -> PathBuf {
    if extension(path) == "gz" { path.with_extension("") } else { path.to_owned() }
}

fn stdin_file() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    owned.map(File::from)
}

struct Watched<F> {
    inner: Box<dyn Read>,
    before_read: Option<F>,
}

impl<F: FnMut() -> io::Result<()>> Read for Watched<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.before_read.as_mut().map_or(Ok(()), |before_read| before_read())?;
        self.inner.read(buffer).inspect(|&count| progress::add_bytes(count))
    }
}
