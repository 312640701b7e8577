//! A program to judge that is given in the wrong way.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::CommandFactory;

use crate::args::Cli;
use crate::input::Input;
use crate::judge::{is_on_path, names_a_program};
use crate::output::command_line;
use crate::output::diagnostic::BAD;

/// An error with the corrected command, if the program to judge lacks its `--` or is one word
/// with its arguments.
pub fn misplaced_program() -> Option<String> {
    let mut words = env::args_os().skip(1);
    let name = words.next().filter(|name| name == "test" || name == "stress")?;
    let Call { mut ours, mut program, has_dashes } = Call::divide(&name, words)?;
    let first = program.first()?.clone();
    let parts = first.to_str().and_then(shlex::split).filter(|parts| {
        parts.len() > 1 && !Path::new(&first).exists() && is_runnable(parts[0].as_ref())
    });
    let cause = if let Some(parts) = parts {
        program.splice(..1, parts.into_iter().map(OsString::from));
        "no shell is used, so the program and its arguments need no quotes round them"
    } else if name == "test" && !has_dashes {
        "the program goes last, after `--`"
    } else {
        return None;
    };
    ours.splice(..0, ["dungeon".into(), name]);
    ours.push("--".into());
    ours.extend(program);
    Some(format!("{BAD}error{BAD:#}: {cause}:\n  {}\n", command_line(&ours)))
}

/// It may be one word with its arguments.
fn begins_a_program(word: &OsStr) -> bool {
    let head = word.to_str().and_then(|text| text.split_once(' '));
    names_a_program(word)
        || head.is_some_and(|(head, _)| !Path::new(word).exists() && names_a_program(head.as_ref()))
}

fn is_runnable(word: &OsStr) -> bool {
    is_on_path(word) || Path::new(word).is_file()
}

/// The words after `test` or `stress`, as they were probably meant.
struct Call {
    ours: Vec<OsString>,
    program: Vec<OsString>,
    has_dashes: bool,
}

impl Call {
    /// `None` for a call for help.
    fn divide(name: &OsString, mut words: impl Iterator<Item = OsString>) -> Option<Self> {
        let cli = Cli::command();
        let options: Vec<&clap::Arg> = cli.find_subcommand(name)?.get_arguments().collect();
        let (mut ours, mut program, mut has_paths) = (Vec::new(), Vec::new(), false);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy().into_owned();
            let long = text.strip_prefix("--").and_then(|rest| rest.split('=').next());
            let option = options.iter().find(|option| long.is_some() && option.get_long() == long);
            let is_tests =
                Path::new(&word).is_dir() || Input::new(word.as_ref()).extension() == "in";
            let is_for_program = match program.is_empty() {
                true => !is_tests && begins_a_program(&word),
                false => has_paths || !is_tests,
            };
            if text == "--" {
                ours.append(&mut program);
                return Some(Self { ours, program: words.collect(), has_dashes: true });
            } else if text == "-h" || text == "--help" {
                return None;
            } else if let Some(option) = option {
                ours.push(word);
                let has_value = option.get_action().takes_values() && !text.contains('=');
                ours.extend(has_value.then(|| words.next()).flatten());
            } else if is_for_program {
                program.push(word);
            } else {
                has_paths |= program.is_empty();
                ours.push(word);
            }
        }
        Some(Self { ours, program, has_dashes: false })
    }
}
