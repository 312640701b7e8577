//! The rules that this thread has used last.
//!
//! A rule takes longer to make than a small grid does to search, and a program with thousands of small
//! grids may well have a new solver for each.

use std::cell::RefCell;
use std::sync::Arc;

use super::rule::Rule;
use crate::bits::OutOfMemory;
use crate::question::Setting;

/// Grids of unlike shapes are stored in up to six orders of their axes. A rule takes 220 kB.
const MOST_RULES: usize = 8;

thread_local! {
    /// The newest is last.
    static RULES: RefCell<Vec<Arc<Rule>>> = const { RefCell::new(Vec::new()) };
}

/// `last` is a solver's own, which goes with it from thread to thread.
pub fn rule_for(
    last: &mut Option<Arc<Rule>>,
    setting: Setting,
    least_cost: u64,
) -> Result<&Rule, OutOfMemory> {
    last.take_if(|rule| !is_for(rule, setting, least_cost));
    match last {
        Some(rule) => Ok(rule),
        None => Ok(last.insert(from_shelf(setting, least_cost)?)),
    }
}

fn is_for(rule: &Rule, setting: Setting, least_cost: u64) -> bool {
    rule.setting == setting && rule.least_cost == least_cost
}

fn from_shelf(setting: Setting, least_cost: u64) -> Result<Arc<Rule>, OutOfMemory> {
    RULES.with_borrow_mut(|rules| {
        let rule = match rules.iter().position(|rule| is_for(rule, setting, least_cost)) {
            Some(nth) => rules.remove(nth),
            None => Arc::new(Rule::new(setting, least_cost)?),
        };
        if rules.len() == MOST_RULES {
            rules.remove(0);
        }
        rules.push(Arc::clone(&rule));
        Ok(rule)
    })
}
