//! The words of a source in C or a language that looks like it, without its comments.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// What stands between quotes.
    Quoted(&'a str),
    Mark(char),
}

impl<'a> Token<'a> {
    pub fn word(self) -> Option<&'a str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

pub fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let after_first = &text[first.len_utf8()..];
        text = if let Some(comment) = text.strip_prefix("//") {
            after(comment, &['\n', '\r'][..])
        } else if let Some(comment) = text.strip_prefix("/*") {
            comment.split_once("*/").unwrap_or_default().1
        } else if let Some(block) = text.strip_prefix("\"\"\"") {
            block.split_once("\"\"\"").unwrap_or_default().1
        } else if first == '`' {
            after(after_first, &['`'])
        } else if first == '"' || first == '\'' {
            let (quoted, rest) = split_quoted(after_first, first);
            tokens.push(Token::Quoted(quoted));
            rest
        } else if is_in_word(first) {
            let (word, rest) = text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()));
            tokens.push(Token::Word(word));
            rest
        } else {
            tokens.extend((!first.is_whitespace()).then_some(Token::Mark(first)));
            after_first
        };
    }
    tokens
}

fn after<'a>(text: &'a str, ends: &[char]) -> &'a str {
    text.split_once(ends).unwrap_or_default().1
}

/// A quote that is never closed, as in Rust's `'a` or in `1'000`, ends with its line.
fn split_quoted(text: &str, quote: char) -> (&str, &str) {
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        if c == '\n' || (c == quote && !is_escaped) {
            return (&text[..at], &text[at + 1..]);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    (text, "")
}
