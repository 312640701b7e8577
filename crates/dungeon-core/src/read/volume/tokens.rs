//! Words and numbers in lines.

use crate::read::source::{Mark, Source};
use crate::{Error, FaultKind};

pub struct Tokens<'a, 'input> {
    pub source: &'a mut Source<'input>,
}

impl Tokens<'_, '_> {
    pub fn fault(&mut self, kind: FaultKind, mark: Mark) -> Error {
        self.source.fault(kind, mark, None).into()
    }

    pub fn fault_here(&mut self, kind: FaultKind) -> Error {
        self.fault(kind, self.source.mark())
    }

    pub fn expected(&mut self, what: &'static str) -> Error {
        self.fault_here(FaultKind::Expected { what })
    }

    /// Goes to the next token, on any line. False at the end of the text.
    pub fn next_token(&mut self) -> bool {
        loop {
            self.source.skip_spaces();
            match self.source.peek() {
                Some(b'\n' | b'\r') => self.source.advance_line_end(),
                next => return next.is_some(),
            };
        }
    }

    pub fn at_token_end(&mut self) -> bool {
        self.source.at_space() || self.source.at_line_end()
    }

    pub fn skip_token(&mut self) {
        self.source.skip_spaces();
        while !self.at_token_end() {
            self.source.advance_char();
        }
    }

    /// Reads `word` as the next token on any line.
    pub fn keyword(&mut self, word: &str, what: &'static str) -> Result<(), Error> {
        self.next_token();
        if !self.source.peek_line(word.len()).eq_ignore_ascii_case(word.as_bytes()) {
            return Err(self.expected(what));
        }
        self.source.advance(word.len());
        if self.at_token_end() { Ok(()) } else { Err(self.expected(what)) }
    }

    /// Reads whole numbers from this line.
    pub fn numbers<const COUNT: usize>(
        &mut self,
        what: &'static str,
    ) -> Result<[usize; COUNT], Error> {
        let mut numbers = [0; COUNT];
        for number in &mut numbers {
            self.source.skip_spaces();
            let mark = self.source.mark();
            if !self.source.peek().is_some_and(|byte| byte.is_ascii_digit()) {
                return Err(self.expected(what));
            }
            *number =
                self.source.digits().ok_or_else(|| self.fault(FaultKind::NumberTooLarge, mark))?;
            if !self.at_token_end() {
                return Err(self.expected(what));
            }
        }
        Ok(numbers)
    }

    pub fn line_end(&mut self) -> Result<(), Error> {
        self.source.skip_spaces();
        if self.source.at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }
}
