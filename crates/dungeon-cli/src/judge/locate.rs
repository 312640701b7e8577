//! What the first word of a command stands for.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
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
            Ok([b'#', b'!', ..]) => cfg!(unix) && has_interpreter(path),
            Ok([0x7f, b'E', b'L', b'F'] | [b'M', b'Z', ..]) => true,
            Ok([0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe]) => true,
            // A batch file has no mark.
            Ok(_) => cfg!(windows),
            Err(error) => error.kind() == ErrorKind::PermissionDenied,
        }
}

/// The system cannot start a script whose first line ends in CRLF, or names no file.
fn has_interpreter(script: &Path) -> bool {
    let mut line = Vec::new();
    let read =
        File::open(script).and_then(|file| BufReader::new(file).read_until(b'\n', &mut line));
    let line = String::from_utf8_lossy(&line);
    let interpreter = line.trim_start_matches("#!").split_whitespace().next().unwrap_or_default();
    read.is_ok() && !line.ends_with("\r\n") && Path::new(interpreter).exists()
}

fn first_bytes(path: &Path) -> io::Result<[u8; 4]> {
    let mut bytes = [0; 4];
    File::open(path)?.read_exact(&mut bytes)?;
    Ok(bytes)
}
