//! A scratch folder to run `dungeon` in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dungeon");

/// Two dungeons, and their answers.
pub const TWO: &str = "2 1 2\nS.\n\n#E\n\n1 1 3\nS#E\n\n0 0 0\n";
pub const ANSWERS: &str = "Escaped in 2 minute(s).\nTrapped!\n";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The first of `cases`; or with `DUNGEON_THOROUGH` set, as in CI, all.
pub fn some_of<T>(cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let is_thorough = std::env::var_os("DUNGEON_THOROUGH").is_some();
    cases.into_iter().take(if is_thorough { usize::MAX } else { 1 })
}

/// A right solution in C++, in which each of `changes` replaces some text.
#[cfg(unix)]
pub fn cpp_solution(changes: &[(&str, &str)]) -> String {
    let mut source = fs::read_to_string(repository().join("examples/sol.cpp")).unwrap();
    let mended = ("[start.column][start.row]", "[start.row][start.column]");
    for (old, new) in [mended].iter().chain(changes) {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    source
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `dungeon` with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(line.split_whitespace());
        command
    }

    /// Runs `script`, in which `dungeon` is the binary under test.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        let inherited = std::env::var_os("PATH").unwrap();
        let folders = [Path::new(BINARY).parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        Run::of(
            self.program("sh")
                .env("PATH", std::env::join_paths(folders).unwrap())
                .args(["-c", script]),
        )
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::null()).env("COLUMNS", "80");
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        for setting in ["CC", "CXX", "CFLAGS", "CXXFLAGS"] {
            command.env_remove(setting);
        }
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    pub fn run_on(&self, line: &str, input: &str) -> Run {
        fs::write(self.path("stdin"), input).unwrap();
        Run::of(self.command(line).stdin(fs::File::open(self.path("stdin")).unwrap()))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Standard output, after a run that had nothing to complain of.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.code, self.stderr.as_str()), (Some(0), ""), "{}", self.stdout);
        self.stdout
    }

    #[track_caller]
    pub fn prints(self, expected: &str) {
        assert_eq!(self.success(), expected);
    }

    /// Standard output, after a run that exited with `code` and said `message` on either stream.
    #[track_caller]
    pub fn ends(self, code: i32, message: &str) -> String {
        assert!(
            self.code == Some(code)
                && (self.stderr.contains(message) || self.stdout.contains(message)),
            "{self:#?}"
        );
        self.stdout
    }
}
