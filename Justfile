# List the recipes
default:
    @just --list

# Build the release binary, target/release/dungeon
[group('build')]
build:
    cargo build --release

# Format the code
[group('build')]
fmt:
    cargo fmt --all

# Run the tests, with the manual's examples
[group('check')]
test:
    cargo test

# Build the Python package, and run its tests and type checks
[group('check')]
python:
    crates/dungeon-py/test

# Check formatting, lints and documentation
[group('check')]
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --no-deps

# Fuzz one of the targets that `cargo fuzz list` prints (needs cargo-fuzz)
[group('check')]
fuzz target seconds="60":
    fuzz/run {{target}} {{seconds}}

# Run all that CI runs
[group('check')]
ci:
    .ci/run

# Compare with a queue BFS and the pathfinding crate; see docs/performance.md
[group('measure')]
[positional-arguments]
bench *args:
    cargo bench -p dungeon-cli --bench compare -- "$@"
