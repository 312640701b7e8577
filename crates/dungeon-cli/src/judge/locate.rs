//! What the first word of a command stands for.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use which::which;

/// Whether the system would find a program of this name without a folder.
pub fn is_on_path(path: &Path) -> bool {
    is_bare(path) && which(path).is_ok()
}

pub fn is_bare(path: &Path) -> bool {
    path.parent() == Some(Path::new(""))
}

/// Machine code, or a script that names its interpreter. The permission alone does not tell, since
/// some file systems give it to every file.
pub fn is_executable(path: &Path) -> bool {
    which(Path::new(".").join(path)).is_ok()
        && match first_bytes(path) {
            // An attribute in Rust.
            Ok([b'#', b'!', b'[', _]) => false,
            Ok([b'#', b'!', ..]) => cfg!(unix),
            Ok([0x7f, b'E', b'L', b'F'] | [b'M', b'Z', ..]) => true,
            Ok([0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe]) => true,
            // A batch file has no mark.
            Ok(_) => cfg!(windows),
            Err(error) => error.kind() == ErrorKind::PermissionDenied,
        }
}

pub fn is_script(path: &Path) -> bool {
    first_bytes(path).is_ok_and(|bytes| bytes.starts_with(b"#!"))
}

fn first_bytes(path: &Path) -> io::Result<[u8; 4]> {
    let mut bytes = [0; 4];
    File::open(path)?.read_exact(&mut bytes)?;
    Ok(bytes)
}
