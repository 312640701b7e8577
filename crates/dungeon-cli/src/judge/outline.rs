//! What a source file tells of its place in a program: whether it can start one, and what it uses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::language::{Language, read_text};
use super::locate::is_executable;
use super::tokens::{Token, tokens};

pub struct Outline {
    pub path: PathBuf,
    pub language: Language,
    /// True of every script that does something, which may still be another's module.
    pub has_main: bool,
    /// The files, modules or classes that it names.
    uses: HashSet<String>,
    /// In a language whose files are linked: the names that it defines, and all its other words.
    pub defines: HashSet<String>,
    pub needs: HashSet<String>,
}

impl Outline {
    pub fn read(path: &Path, language: Language) -> Self {
        // A file that cannot be read is taken for a program, and so gets a row that says why.
        let text = read_text(path);
        let is_own_program = text.is_err() || is_executable(path);
        let text = text.unwrap_or_default();
        let tokens = tokens(&text);
        let is_script = match language {
            Language::Python => {
                !(marks_a_package(path) || text.trim().is_empty() || only_defines(&text))
            }
            language => language == Language::JavaScript,
        };
        let uses = match language {
            Language::C | Language::Cpp => included_files(&tokens),
            Language::Rust => rust_modules(&tokens),
            Language::Go => HashSet::new(),
            Language::Java => foreign_classes(&tokens),
            Language::Python => python_modules(&text),
            Language::JavaScript => javascript_modules(&tokens),
        };
        let defines = match language {
            Language::C | Language::Cpp | Language::Go => functions_and_globals(&tokens),
            Language::Java => declared_classes(&tokens),
            Language::Rust | Language::Python | Language::JavaScript => HashSet::new(),
        };
        let words = tokens.iter().filter_map(|token| token.word());
        Self {
            path: path.to_owned(),
            language,
            has_main: is_own_program
                || is_script
                || (language != Language::Python && has_main(&tokens)),
            uses,
            needs: words.filter(|word| !defines.contains(*word)).map(str::to_owned).collect(),
            defines,
        }
    }

    /// Whether `other` is a part of this, even if it has a `main`.
    pub fn takes_in(&self, other: &Self) -> bool {
        if self.language.is_c_or_cpp() {
            return self.includes(other);
        }
        self.names(other)
    }

    /// Whether `other` is pasted into this by `#include`, and so is not compiled by itself.
    pub fn includes(&self, other: &Self) -> bool {
        self.language.is_c_or_cpp() && self.has_use(other, &last_part(&other.path))
    }

    /// Whether this names `other`, or in C a header that is called as `other` is.
    pub fn names(&self, other: &Self) -> bool {
        let name = stem(&other.path);
        let package = other.path.parent().map(last_part).unwrap_or_default();
        self.has_use(other, &name) || self.has_use(other, &format!("{package}.{name}"))
    }

    /// A file of that name in another student's folder does not count.
    fn has_use(&self, other: &Self, name: &str) -> bool {
        self.uses.contains(name)
            && self.language.links_with(other.language)
            && self.path.parent().is_some_and(|folder| other.path.starts_with(folder))
    }
}

pub fn marks_a_package(path: &Path) -> bool {
    path.ends_with("__init__.py")
}

/// Whether it defines functions or classes, and runs none of them.
fn only_defines(python: &str) -> bool {
    const DEFINITIONS: [&str; 2] = ["def ", "class "];
    const IDLE: [&str; 7] = [" ", "\t", "#", "@", ")", "import ", "from "];
    let begins = |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let lines = || python.split(['\n', '\r']).filter(|line| !line.is_empty());
    lines().any(|line| begins(line, &DEFINITIONS))
        && lines().all(|line| begins(line, &DEFINITIONS) || begins(line, &IDLE))
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A call, as in `Main.main(args)`, is not one.
fn has_main(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|nth| {
        tokens[nth..].starts_with(&[Token::Word("main"), Token::Mark('(')])
            && tokens[..nth].last() != Some(&Token::Mark('.'))
    })
}

/// Each with its ending, and without.
fn included_files(tokens: &[Token]) -> HashSet<String> {
    let mut names = HashSet::new();
    for pair in tokens.windows(2) {
        if let [Token::Word("include"), Token::Quoted(file)] = pair {
            names.extend([last_part(Path::new(file)), stem(Path::new(file))]);
        }
    }
    names
}

fn rust_modules(tokens: &[Token]) -> HashSet<String> {
    let module = |three: &[Token]| match three {
        [Token::Word("mod"), Token::Word(name), Token::Mark(';')] => Some(name.to_string()),
        _ => None,
    };
    tokens.windows(3).filter_map(module).collect()
}

/// Names before `(...) {`, and those outside all brackets that are given a value or a length.
fn functions_and_globals(tokens: &[Token]) -> HashSet<String> {
    const KEYWORDS: [&str; 8] =
        ["if", "for", "while", "switch", "catch", "func", "return", "sizeof"];
    let mut names = HashSet::new();
    // For each bracket that is open, the word before it.
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut is_extern = false;
    for (nth, &token) in tokens.iter().enumerate() {
        let before = tokens[..nth].last().and_then(|token| token.word());
        let is_global = open.is_empty() && !is_extern;
        match token {
            Token::Word("extern") => is_extern = true,
            Token::Mark('=' | '[') if is_global => names.extend(before),
            Token::Mark(';') => is_extern = false,
            Token::Mark('(' | '{') => open.push(before),
            Token::Mark('}') => drop(open.pop()),
            Token::Mark(')') => {
                let has_body = matches!(
                    tokens[nth + 1..],
                    [Token::Mark('{' | ':'), ..]
                        | [Token::Word("const" | "noexcept"), Token::Mark('{'), ..]
                );
                names.extend(open.pop().flatten().filter(|_| has_body));
            }
            // Go has no prototypes, and puts a function's type before its body.
            Token::Word(name) if matches!(before, Some("func" | "type" | "var")) && is_global => {
                names.insert(name);
            }
            _ => {}
        }
    }
    names.into_iter().filter(|name| !KEYWORDS.contains(name)).map(str::to_owned).collect()
}

fn declared_classes(tokens: &[Token]) -> HashSet<String> {
    let declared = |pair: &[Token]| match pair {
        [Token::Word("class" | "interface" | "enum" | "record"), name] => {
            name.word().map(str::to_owned)
        }
        _ => None,
    };
    tokens.windows(2).filter_map(declared).collect()
}

/// The classes that it uses as `new Name` or `Name.member`, and does not declare.
fn foreign_classes(tokens: &[Token]) -> HashSet<String> {
    let used = |pair: &[Token]| match *pair {
        [Token::Word("new" | "extends" | "implements"), Token::Word(name)] => Some(name.to_owned()),
        [Token::Word(name), Token::Mark('.')] if name.starts_with(char::is_uppercase) => {
            Some(name.to_owned())
        }
        _ => None,
    };
    let used: HashSet<String> = tokens.windows(2).filter_map(used).collect();
    &used - &declared_classes(tokens)
}

/// `import a.b` gives `a` and `b`. `from a import b` gives `a` and `a.b`, as `b` may be a function.
fn python_modules(text: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    let code = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    for statement in code.flat_map(|line| line.split(';')) {
        let words: Vec<&str> =
            statement.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["import", ref modules @ ..] | ["from", ".", "import", ref modules @ ..] => {
                let aliases = modules.windows(2).filter(|pair| pair[0] == "as");
                let aliases: Vec<&str> = aliases.map(|pair| pair[1]).collect();
                let modules = modules.iter().filter(|module| !aliases.contains(module));
                names.extend(modules.flat_map(|module| module.split('.')).map(str::to_owned));
            }
            ["from", module, "import", ref members @ ..] => {
                let package = module.rsplit('.').next().unwrap_or_default();
                names.extend(module.split('.').map(str::to_owned));
                names.extend(members.iter().map(|member| format!("{package}.{member}")));
            }
            _ => {}
        }
    }
    names
}

/// Only a path that begins with a dot names one of the program's own files.
fn javascript_modules(tokens: &[Token]) -> HashSet<String> {
    let module = |token: &Token| match token {
        Token::Quoted(path) if path.starts_with("./") => Some(stem(Path::new(path))),
        _ => None,
    };
    tokens.iter().filter_map(module).collect()
}
