//! The assembler, through its public interface.

mod encodings;
mod errors;
mod language;
mod provenance;
mod random;
mod scheduling;
mod timing;

use diorama_rsp_asm::{Assembler, Errors, Program};

/// Assembles `source`, which starts in the code section `main` on line 1.
fn try_assemble(source: &str) -> Result<Program, Errors> {
    Assembler::new()
        .source("root.s", ".code main\n.include \"test.s\"")
        .source("test.s", source)
        .assemble("root.s")
}

fn assemble(source: &str) -> Program {
    try_assemble(source).unwrap_or_else(|errors| panic!("{errors}"))
}

fn words(source: &str) -> Vec<u32> {
    let program = assemble(source);
    let (words, _) = program.sections[0].bytes.as_chunks();
    words.iter().copied().map(u32::from_be_bytes).collect()
}

/// Statements with ` / ` between them, as lines.
fn lines(statements: &str) -> String {
    statements.replace(" / ", "\n")
}
