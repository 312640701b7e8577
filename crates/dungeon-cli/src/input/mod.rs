//! From paths and standard input to readers and grids.

mod format;
mod load;
mod outline;
mod paths;
mod positions;
mod stack;
mod unpacked;
pub mod volume;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
pub use format::Format;
pub use load::{Chosen, Loaded, Loader};
pub use outline::Outline;
pub use paths::{Below, STACK_HINT, expand, gather, gather_one};
use stack::Slices;
pub use stack::is_hidden;
use unpacked::{Seekable, Unpacked};

use crate::problem::{Doubt, InputError, Warning};
use crate::terminal::progress;

/// A file, or standard input.
pub struct Input {
    /// `-` for standard input.
    pub path: PathBuf,
    /// The path below the folder that it was found in, or else its last part.
    pub relative: PathBuf,
    pub format: Format,
    /// Empty but for a stack.
    pub slices: Slices,
}

impl Input {
    pub fn new(path: &Path) -> Self {
        let relative = path.file_name().unwrap_or_default().into();
        Self {
            path: path.to_owned(),
            relative,
            format: Format::of(path),
            slices: Slices::default(),
        }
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

    pub fn error(&self, cause: impl Into<anyhow::Error>) -> InputError {
        InputError { input: self.name(), cause: Arc::new(cause.into()) }
    }

    pub fn warning(&self, doubt: Doubt) -> Warning {
        Warning { input: self.name(), doubt }
    }

    pub fn is_compressed(&self) -> bool {
        extension(&self.path) == "gz"
    }

    /// The extension, not counting `.gz`, in lower case.
    pub fn extension(&self) -> String {
        extension(&without_gz(&self.path))
    }

    pub fn can_be_read_again(&self) -> bool {
        !self.slices.paths.is_empty() || (!self.is_stdin() && self.path.is_file())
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

    /// The bytes, decompressed.
    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        let stored: Box<dyn Read + Send> = match self.is_stdin() {
            true => Box::new(Counted(io::stdin())),
            false => Box::new(Counted(File::open(&self.path)?)),
        };
        Ok(if self.is_compressed() { Box::new(MultiGzDecoder::new(stored)) } else { stored })
    }

    /// Reads a compressed file to its end, where its checksum is.
    pub fn check_sum(&self) -> io::Result<()> {
        if self.is_compressed() && self.can_be_read_again() {
            io::copy(&mut self.open()?, &mut io::sink())?;
        }
        Ok(())
    }

    /// The bytes, for a reader that seeks, and that takes at most `max_cells`.
    pub fn open_lazily(&self, max_cells: u64) -> io::Result<Box<dyn Seekable>> {
        Ok(match self.is_compressed() {
            true => Box::new(Unpacked::new(self.open()?, max_cells)?),
            false => Box::new(self.open_seekable()?),
        })
    }

    /// The same in a file, which for a compressed input is a temporary one.
    pub fn open_seekable(&self) -> io::Result<File> {
        if !self.is_compressed() {
            return if self.is_stdin() { stdin_file() } else { File::open(&self.path) };
        }
        let mut file = tempfile::tempfile()?;
        io::copy(&mut self.open()?, &mut file)?;
        file.rewind()?;
        Ok(file)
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

pub fn without_gz(path: &Path) -> PathBuf {
    if extension(path) == "gz" { path.with_extension("") } else { path.to_owned() }
}

fn stdin_file() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    owned.map(File::from)
}

/// Tells `progress` of what is read.
struct Counted<R>(R);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| progress::add_bytes(count))
    }
}
