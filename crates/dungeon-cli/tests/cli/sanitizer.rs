//! The second build of C and C++, which names a faulty line.

use crate::sandbox::{Sandbox, TWO, some_of};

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
        let printed = test("").ends(1, "the output was right here");
        let lines: Vec<&str> = printed.lines().map(str::trim).collect();
        assert!(lines[0].starts_with("RE  a.in"), "{printed}");
        assert!(lines[1].starts_with(&format!("{name}:6: {cause}")), "{printed}");
        assert_eq!(lines[2], format!("| {fault}"));
        test("--no-sanitize").ends(0, "AC ");
    }
}

#[test]
fn leaks_and_the_room_that_a_sanitizer_needs_are_no_fault() {
    let text = source("char *volatile lost = malloc(99); lost = 0; deep(60000);");
    let sandbox = Sandbox::new().with("a.in", TWO).with("a.c", text);
    let run = sandbox.run("test a.in --timeout 30 --memory 12 -- a.c");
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
