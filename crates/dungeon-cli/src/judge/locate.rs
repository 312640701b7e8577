//! What the first word of a command stands for.

use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::language::Language;

/// Whether the system would find a program of this name without a folder.
pub fn is_on_path(word: &OsStr) -> bool {
    let mut name = word.to_owned();
    name.push(env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_default();
    is_bare(Path::new(word))
        && env::split_paths(&folders).any(|folder| may_be_run(&folder.join(&name)))
}

pub fn is_bare(path: &Path) -> bool {
    path.parent() == Some(Path::new(""))
}

/// Machine code, or a script that names its interpreter. The permission alone does not tell, since
/// some file systems give it to every file.
pub fn is_executable(path: &Path) -> bool {
    let first_bytes = || {
        let mut bytes = [0; 4];
        File::open(path).and_then(|mut file| file.read_exact(&mut bytes)).map(|()| bytes)
    };
    may_be_run(path)
        && match first_bytes() {
            // An attribute in Rust.
            Ok([b'#', b'!', b'[', _]) => false,
            Ok([b'#', b'!', ..]) => cfg!(unix),
            Ok([0x7f, b'E', b'L', b'F'] | [b'M', b'Z', ..]) => true,
            Ok([0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe]) => true,
            Ok(_) | Err(_) => false,
        }
}

/// Whether `word` is far likelier a program than a file of tests.
pub fn names_a_program(word: &OsStr) -> bool {
    let path = Path::new(word);
    match path.exists() {
        true => is_executable(path) || (path.is_file() && Language::of(path).is_some()),
        false => is_on_path(word) || Language::of(path).is_some(),
    }
}

fn may_be_run(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
            return false;
        }
        metadata.is_file()
    })
}
