//! The second build of C and C++, which names a faulty line.

use crate::sandbox::{Sandbox, TWO, cpp_solution, some_of};

/// It prints the answers to `TWO`, and has `fault` on line 6.
fn source(fault: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int table[30], spare[30]; volatile int n = 30;
int deep(int left) {{ volatile char a[9], b[9], c[9], d[9]; a[n % 9] = b[n % 9] = c[n % 9] = d[n % 9] = 0; return left ? deep(left - 1) + a[3] : 0; }}
int main() {{
    {fault}
    puts("Escaped in 2 minute(s).\nTrapped!");
}}"#
    )
}

#[test]
fn a_finding_begins_with_its_line_and_its_cause() {
    for (name, fault, cause) in some_of([
        ("a b.cpp", "spare[0] = table[n];", "index 30 is out of bounds for an array of 30"),
        ("a.c", "volatile int *p = malloc(4 * n); spare[0] = p[n];", "an index is out of bounds"),
        ("a.c", "n = n + 2147483647;", "a number overflows"),
    ]) {
        let sandbox = Sandbox::new().with("a.in", TWO).with(&format!("d/{name}"), source(fault));
        let test = |flag| sandbox.shell(&format!("dungeon test a.in --timeout 30 {flag} -- d/*"));
        let printed = test("--strict").ends(1, "the output was right here");
        let lines: Vec<&str> = printed.lines().map(str::trim).collect();
        assert!(lines[0].starts_with("RE  a.in"), "{printed}");
        assert!(lines[1].starts_with(&format!("{name}:6: {cause}")), "{printed}");
        assert_eq!(lines[2], format!("| {fault}"));
        test("--strict --no-sanitize").ends(0, "AC ");
    }
}

#[test]
fn leaks_and_the_room_that_a_sanitizer_needs_are_no_fault() {
    let text = source("char *volatile lost = malloc(99); lost = 0; deep(60000);");
    let sandbox = Sandbox::new().with("a.in", TWO).with("a.c", text);
    let run = sandbox.run("test a.in --strict --timeout 30 --memory 12 -- a.c");
    assert!(!run.stderr.contains("note"), "{run:?}");
    run.ends(0, "AC ");
}

#[test]
fn without_a_sanitizer_that_is_said_once() {
    let compiler =
        "#!/bin/sh\ncase \"$*\" in *sanitize=*) exit 1;; esac\nPATH=${PATH#*:} exec gcc \"$@\"";
    let sandbox =
        Sandbox::new().with("a.in", TWO).with("bin/gcc", compiler).with("a.c", source(""));
    let line = "dungeon test a.in a.in --timeout 30 -- a.c a.c";
    for start in ["chmod +x bin/gcc; PATH=$PWD/bin:$PATH", "ulimit -v 4000000;"] {
        let run = sandbox.shell(&format!("{start} {line}"));
        assert_eq!(run.stderr.matches("line cannot be named").count(), 1, "{run:?}");
        run.ends(0, "2 passed");
    }
}

/// Each is harmless in the plain build, and within the memory that the container holds.
const MISUSED_CONTAINERS: [(&str, &str); 4] = [
    ("std::vector<int> v; v.reserve(40); v[n] = 1;", "past the size"),
    ("std::string s; s.reserve(40); s[n] = 1;", "past the size"),
    ("static std::array<std::array<int, 30>, 2> a; a[0][n] = 1;", "past the size"),
    ("std::queue<int> q; q.push(1); q.pop(); n = q.front();", "empty container"),
];

fn assert_named(misuses: &[(&str, &str)], settings: &str) {
    for (fault, cause) in some_of(misuses) {
        let text = source(fault).replace("<stdlib.h>", "\"all.h\"");
        let headers = "#include <array>\n#include <queue>\n#include <string>\n#include <vector>\n";
        let sandbox = Sandbox::new().with("a.in", TWO).with("a.cpp", text).with("all.h", headers);
        let run = sandbox.shell(&format!("{settings} dungeon test a.in --timeout 30 -- a.cpp"));
        let printed = run.ends(0, "a.cpp:6: ");
        assert!(printed.contains(cause) && printed.contains(fault), "{printed}");
    }
}

#[test]
fn a_misused_container_is_named() {
    assert_named(&MISUSED_CONTAINERS, "");
}

#[test]
#[ignore = "it needs Clang with libc++, which CI installs"]
fn a_misused_container_is_named_with_libcpp() {
    // Its older versions have no check in a queue.
    assert_named(&MISUSED_CONTAINERS[..3], "CXX=clang++ CXXFLAGS=-stdlib=libc++");
}

#[test]
fn a_crash_names_its_own_line_after_a_harmless_one() {
    let text = source("spare[0] = table[n];\n    *(volatile int *)(long)n = 1;");
    let sandbox = Sandbox::new().with("a.in", TWO).with("a.c", text);
    for line in ["test a.in --timeout 30 -- a.c", "stress --timeout 30 a.c"] {
        let printed = sandbox.run(line).ends(1, "RE  ");
        assert!(printed.contains("a.c:6: index 30") && printed.contains("a.c:7: "), "{printed}");
    }
}

#[test]
fn a_sanitized_run_that_hangs_is_not_called_clean() {
    let hang = "\n#ifdef __SANITIZE_ADDRESS__\nwhile (n) {}\n#endif";
    let sandbox = Sandbox::new().with("a.in", TWO).with("d/a.c", source(hang));
    for program in ["d/a.c", "d"] {
        sandbox
            .run(&format!("test a.in --timeout 0.5 -- {program}"))
            .ends(0, "could not be checked");
    }
    let hang = "#ifdef __SANITIZE_ADDRESS__\n\
        if (levels * rows * columns == 8) for (volatile int n = 1; n;) {}\n#endif\nint minutes";
    let sandbox = sandbox.with("a.cpp", cpp_solution(&[("int minutes", hang)]));
    let line = "stress a.cpp --timeout 0.3 --duration 0.001 --max-side 2";
    sandbox.run(line).ends(0, "could not be checked");
}
