//! Finds the mistakes in RDP commands that only a console would show. `docs/rdp-validator.md`
//! lists the rules.
//!
//! ```
//! use diorama_formats::rdp::{SYNC_FULL, SYNC_PIPE};
//! use diorama_rdp_validator::{Rule, Validator};
//!
//! let mut validator = Validator::new();
//! validator.feed(&[SYNC_FULL, SYNC_PIPE]);
//! validator.end_list();
//! assert_eq!(validator.findings()[0].rule, Rule::AfterFullSync);
//! ```

mod draw;
mod finding;
mod inputs;
mod state;
mod tmem;
mod word;

use diorama_formats::rdp::{op, opcode, word_count};

pub use finding::{Finding, Rule};
use state::State;
use word::Word;

/// Follows an RDP from power-on through its lists of commands.
#[derive(Default)]
pub struct Validator {
    state: State,
    findings: Vec<Finding>,
    list: usize,
    /// How many commands this list has begun.
    commands: usize,
    /// The first word of the latest command.
    latest: u64,
    /// How many more words that command has.
    awaited: usize,
    /// Whether this list has had a full sync.
    synced: bool,
}

impl Validator {
    /// A validator for an RDP with nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks the next words of the list. They may start and end inside a command.
    pub fn feed(&mut self, words: &[u64]) {
        for &word in words {
            if self.awaited > 0 {
                self.awaited -= 1;
                continue;
            }
            let follows_sync = self.commands > 0 && opcode(self.latest) == op::SYNC_FULL;
            (self.latest, self.awaited) = (word, word_count(opcode(word)) - 1);
            self.commands += 1;
            self.synced |= opcode(word) == op::SYNC_FULL;
            if follows_sync {
                self.report(Rule::AfterFullSync);
            }
            for rule in self.state.apply(Word(word)) {
                self.report(rule);
            }
        }
    }

    /// Ends the list. The RDP keeps its state and TMEM for the next.
    pub fn end_list(&mut self) {
        if self.awaited > 0 {
            self.report(Rule::Truncated);
        } else if self.commands > 0 && !self.synced {
            self.report(Rule::NoFullSync);
        }
        self.list += 1;
        (self.commands, self.awaited, self.synced) = (0, 0, false);
    }

    /// What has been found so far, in order. A mistake that each frame repeats is here once.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    fn report(&mut self, rule: Rule) {
        let word = self.latest;
        let same = |old: &&mut Finding| old.rule == rule && opcode(old.word) == opcode(word);
        match self.findings.iter_mut().find(same) {
            Some(old) => old.repeats += 1,
            None => self.findings.push(Finding {
                rule,
                list: self.list,
                index: self.commands - 1,
                word,
                repeats: 0,
            }),
        }
    }
}
