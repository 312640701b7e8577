//! Source files as programs, and programs that are given in the wrong way.

use std::fs;
use std::process::Command;

use crate::sandbox::{ANSWERS, Run, Sandbox, TWO, some_of};

/// Each prints the answers to `TWO`.
const SOURCES: [(&str, &str); 10] = [
    ("a b.c", "#include <stdio.h>\nint main() {\n#ifdef ONLINE_JUDGE\nputs(ANSWERS);\n#endif\n}"),
    ("-o.cpp", "#include <cstdio>\nint main() { auto text = ANSWERS; std::puts(text); }"),
    ("old.cc", "#include <cstdio>\nchar line[99];\nint main() { if (gets(line)) puts(ANSWERS); }"),
    ("_a_test.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(ANSWERS) }"),
    ("5.3.2.rs", "#![allow(unused)]\nfn main() { println!(ANSWERS); }"),
    (
        "Main.java",
        "class Main { public static void main(String[] a) { System.out.println(ANSWERS); } }",
    ),
    (
        "uva-532.java",
        "package p; class A {} public final class B \
         { public static void main(String[] a) { System.out.println(ANSWERS); } }",
    ),
    ("$(touch x).py", "print(ANSWERS)"),
    ("SOL.JS.js", "console.log(ANSWERS)"),
    ("script.cpp", "#!/bin/sh\nprintf ANSWERS"),
];

/// The tool for the language of `name`, if this machine lacks it. CI installs them all.
pub fn missing_tool(name: &str) -> Option<&'static str> {
    let tools = [(".java", "javac"), (".py", "python3"), (".js", "node"), (".go", "go")];
    let (_, tool) = tools.into_iter().find(|(ending, _)| name.ends_with(ending))?;
    Command::new(tool).arg("--version").output().is_err().then_some(tool)
}

fn test(sandbox: &Sandbox, source: &str) -> Run {
    fs::create_dir_all(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command("test a.in --timeout 60 --no-sanitize --");
    let run = Run::of(command.arg(source).env("TMPDIR", sandbox.path("tmp")));
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0, "{source} left files");
    run
}

#[test]
fn every_language_is_compiled_elsewhere_and_run() {
    for (name, source) in SOURCES {
        let source = source.replace("ANSWERS", r#""Escaped in 2 minute(s).\nTrapped!""#);
        let sandbox = Sandbox::new().with("a.in", TWO).with("source", source);
        // As on a file system that lets every file be run.
        sandbox.shell(&format!("install -m 755 source './{name}'")).success();
        let run = test(&sandbox, name);
        if let Some(tool) = missing_tool(name) {
            run.ends(2, &format!("cannot start `{tool}`"));
            continue;
        }
        assert_eq!(run.stderr.contains("Compiling: "), name != "script.cpp", "{run:?}");
        run.ends(0, "1 passed");
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 4, "{name} left files");
    }
}

#[test]
fn what_cannot_be_built_is_an_error_and_no_counterexample() {
    for (name, words) in [
        ("a.c", "error: expected"),
        ("a.cpp", "error: expected"),
        ("a.rs", "error: expected"),
        ("a.java", "error: class"),
        ("a.py", "SyntaxError"),
        ("a.js", "SyntaxError"),
    ] {
        if missing_tool(name).is_some() {
            continue;
        }
        let sandbox = Sandbox::new().with(name, "+ = +");
        let run = sandbox.run(&format!("stress {name}"));
        assert!(run.stderr.ends_with(&format!("error: {name} does not compile\n")), "{run:?}");
        assert_eq!(run.ends(2, words), "");
        assert!(!sandbox.path("counterexample.in").exists());
    }
    let sandbox = Sandbox::new().with("a.cpp", "int main() {}");
    Run::of(sandbox.command("stress a.cpp").env("PATH", "")).ends(2, "cannot start `g++`");
    sandbox.shell("touch a.kt; dungeon stress a.kt").ends(2, "give the command that runs it");
    sandbox.run("stress b.cpp").ends(2, "`b.cpp`: No such file");
    assert!(!sandbox.path("counterexample.in").exists());
    sandbox.run("stress a.cpp --seed 5").ends(1, "(seed 5)");
}

#[test]
fn a_misplaced_program_is_told_its_place() {
    let sandbox =
        Sandbox::new().with("tests/a.in", TWO).with("tests/a.out", ANSWERS).with("my sol.py", "");
    for (given, advice) in [
        ("test tests python3 sol.py", "dungeon test tests -- python3 sol.py"),
        ("test tests 'my sol.py' --timeout 5", "dungeon test tests -- 'my sol.py'"),
        ("test sol.cpp tests", "dungeon test tests -- sol.cpp"),
        ("test tests -- 'python3 sol.py'", "need no quotes"),
        ("stress 'python3 -u sol.py'", "need no quotes"),
    ] {
        assert_eq!(sandbox.shell(&format!("dungeon {given}")).ends(2, advice), "");
    }
}

#[test]
fn java_compiles_however_it_was_saved() {
    if missing_tool("a.java").is_some() {
        return;
    }
    let main = r#"public static void main(String[] a) { System.out.println("Escaped in 2 minute(s).\nTrapped!"); }"#;
    let public = format!("public class Main {{ {main} }}");
    let utf16 = format!("\u{feff}{public}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for source in some_of([
        // A comment in GBK.
        [b"// \xb9\xe3\xb6\xc8\n", public.as_bytes()].concat(),
        format!("\u{feff}{public}").into(),
        utf16,
        format!("// public class X\n/* public class Y */ {public}").into(),
        format!("class A {{ String s = \"public class X\"; public class Y {{}} }} {public}").into(),
    ]) {
        let sandbox = Sandbox::new().with("a.in", TWO).with("532.java", source);
        test(&sandbox, "532.java").ends(0, "1 passed");
    }
    let sandbox = Sandbox::new().with("a.in", TWO).with("532.java", "\npublic class Main { ? }");
    test(&sandbox, "532.java").ends(2, "\n532.java:2: error");
}

#[test]
fn the_users_compiler_and_flags_make_both_builds() {
    let source = "#include <stdio.h>\nint main() { puts(FIRST); puts(\"Trapped!\"); }";
    let wrapper = "echo \"$*\" >> calls; exec \"$@\"";
    for (name, compiler, flags, real) in
        [("a.c", "CC", "CFLAGS", "gcc"), ("a.cpp", "CXX", "CXXFLAGS", "g++")]
    {
        let sandbox = Sandbox::new().with("a.in", TWO).with(name, source).with("log.sh", wrapper);
        let mut command = sandbox.command(&format!("test a.in --timeout 30 -- {name}"));
        command.env(compiler, format!("sh log.sh {real}"));
        Run::of(command.env(flags, r#"-DFIRST='"Escaped in 2 minute(s)."'"#)).ends(0, "1 passed");
        let calls = sandbox.read("calls");
        assert_eq!(
            [calls.matches("-DFIRST").count(), calls.matches("-fsanitize=").count()],
            [2, 1]
        );
        Run::of(command.env(flags, "-D'A")).ends(2, "a quote that is not closed");
    }
}

#[test]
fn an_exit_code_beside_right_answers_is_explained() {
    let script = format!("printf '{ANSWERS}'; exit 3");
    let sandbox = Sandbox::new().with("a.in", TWO).with("a.sh", script);
    sandbox.run("test a.in --timeout 30 -- sh a.sh").ends(1, "its answers are right");
}
