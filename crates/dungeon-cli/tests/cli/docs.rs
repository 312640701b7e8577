//! Runs the manual's `console` blocks. In their output, `[..]` stands for any text in a line.

use std::fs;

use crate::sandbox::{Sandbox, repository};
use crate::volumes::volume;

/// A solution in C++. `AXES` and `SIDE` are where the mistakes go.
const SOURCE: &str = r#"#include <stdio.h>
#include <string.h>
char cell[30][30][31];
int steps[30][30][SIDE], queue[27001][3], move[8] = {0, 0, 1, 0, 0, -1, 0, 0};
int main() {
    int L, R, C;
    while (scanf("%d %d %d", &L, &R, &C) == 3 && L) {
        int head = 0, tail = 0, answer = -1;
        memset(steps, 0, sizeof steps);
        for (int l = 0; l < L; l++) for (int r = 0; r < R; r++) {
            if (scanf("%s", cell[l][r]) != 1) return 1;
            for (int c = 0; c < C; c++) if (cell[l][r][c] == 'S')
                queue[0][0] = l, queue[0][1] = r, queue[0][2] = c, tail = 1;
        }
        for (; head < tail; head++) for (int way = 0; way < 6; way++) {
            int *at = queue[head], l = at[0] + move[way], r = at[1] + move[way + 1], c = at[2] + move[way + 2];
            if (l < 0 || r < 0 || c < 0 || l >= L || r >= R || c >= C || cell[l][r][c] == '#') continue;
            if (l == queue[0][0] && AXES) continue;
            if (steps[l][r][c]) continue;
            steps[l][r][c] = steps[at[0]][at[1]][at[2]] + 1;
            if (cell[l][r][c] == 'E') answer = steps[l][r][c];
            queue[tail][0] = l, queue[tail][1] = r, queue[tail++][2] = c;
        }
        if (answer < 0) puts("Trapped!"); else printf("Escaped in %d minute(s).\n", answer);
    }
}"#;

fn source(side: &str, [row, column]: [u8; 2]) -> String {
    let axes = format!("r == queue[0][{row}] && c == queue[0][{column}]");
    SOURCE.replace("SIDE", side).replace("AXES", &axes)
}

fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("[..]") {
        None => pattern == line,
        Some((before, after)) => line.strip_prefix(before).is_some_and(|rest| {
            (0..=rest.len()).any(|skip| rest.get(skip..).is_some_and(|rest| matches(after, rest)))
        }),
    }
}

/// The exit code that goes with what an example shows.
fn exit_code(shown: &str) -> i32 {
    let is_verdict =
        |line: &str| ["WA ", "RE ", "TLE ", "MLE "].iter().any(|v| line.starts_with(v));
    if shown
        .lines()
        .any(|line| is_verdict(line) || line.contains(": invalid, ") || line.contains("  WA  "))
    {
        1
    } else if shown.lines().any(|line| line.starts_with("error: ")) {
        2
    } else {
        0
    }
}

/// What the pages take for granted: `testdata/`, a scan, and solutions with and without mistakes.
fn surroundings() -> Sandbox {
    let sandbox = Sandbox::new()
        .with("scan.tif", volume("plain.tif"))
        .with("sol.cpp", source("30", [2, 1]))
        .with("short.cpp", source("29", [1, 2]))
        .with("class/ada.c", source("30", [1, 2]))
        .with("class/bo.c", source("30", [2, 1]))
        .with("class/cy.c", "int main(");
    std::os::unix::fs::symlink(repository().join("testdata"), sandbox.path("testdata")).unwrap();
    sandbox
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let mut count = 0;
    for page in pages.chain([repository().join("README.md")]) {
        let (sandbox, text) = (surroundings(), fs::read_to_string(&page).unwrap());
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let run = sandbox.shell(&format!("exec 2>&1; {command}"));
            assert_eq!(run.code, Some(exit_code(shown)), "{}: `{command}`", page.display());
            let printed = run.stdout;
            let same = shown.lines().count() == printed.lines().count()
                && shown.lines().zip(printed.lines()).all(|(pattern, line)| matches(pattern, line));
            assert!(same, "{}: `{command}` printed\n{printed}", page.display());
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let sandbox = surroundings();
    sandbox.run("show testdata/sample.in --case 1 -o sample.svg").success();
    assert_eq!(
        sandbox.read("sample.svg"),
        fs::read_to_string(repository().join("docs/sample.svg")).unwrap()
    );
}
