//! `dungeon test`.

mod class;
mod file;
mod marks;
mod row;
mod single;

use std::path::PathBuf;

use anyhow::{Result, bail};
use file::TestFile;

use crate::Status;
use crate::args::Test;
use crate::input::{self, Input};
use crate::judge::{self, Feeding, Lineup, Rules, names_a_program};
use crate::problem::InputError;
use crate::terminal::command_line;

pub fn run(args: &Test) -> Result<Status> {
    let is_tests = |path: &&PathBuf| path.is_dir() || Input::new(path).extension() == "in";
    let (tests, others): (Vec<_>, Vec<_>) = args.paths.iter().partition(is_tests);
    if args.command.is_empty() && others.first().is_some_and(|first| names_a_program(first)) {
        let [tests, others] = [command_line(&tests), command_line(&others)];
        bail!("the program goes last, after `--`: dungeon test {tests} -- {others}");
    }
    let rules = Rules::new(&args.judging, Feeding::Batches);
    let load = |input: Result<Input, InputError>| {
        let input = input?;
        let path = input.path.clone();
        let loaded = TestFile::solve(input).and_then(|file| {
            if !args.command.is_empty() {
                file.refuse_wrong_answer_files(rules.comparison)?;
            }
            Ok(file)
        });
        loaded.map_err(|error| Input::new(&path).error(error))
    };
    let files = input::expand(&args.paths).into_iter().map(load);
    if args.command.is_empty() {
        return single::check_answer_files(files, rules, args.json);
    }
    let lineup = Lineup::of(&args.command)?;
    judge::prepare()?;
    match lineup {
        Lineup::One(one) if args.csv => class::run(files, &[one], rules, args),
        Lineup::One(one) => single::run(files, &one, rules, args.json),
        Lineup::Class(class) => class::run(files, &class, rules, args),
    }
}
