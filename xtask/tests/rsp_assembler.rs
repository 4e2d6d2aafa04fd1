//! The assembler's cycle counts and its scheduler, against ares's RSP.

#[path = "../../rsp-ucode/assembler/tests/assembler/random.rs"]
mod random;

use std::path::Path;

use diorama_cli::console::{self, Profile};
use diorama_cli::emulator::{Launch, Plan, Session};
use diorama_rsp_asm::{Assembler, DMEM_SIZE, IMEM_SIZE, Program};
use oorandom::Rand32;

const SEEDS: u64 = 60;
const TURNS: [u32; 2] = [2, 12];

/// Gives every register and flag that `BODY` can read a value, times it, and saves the registers.
const FRAME: &str = "
    .for i in 0..16
        lqv v(i), 0x100 + 16 * i
    .endfor
    .for i in 1..10
        lw r(i), 0x200 + 4 * i
    .endfor
    vrcp v0[0], v1[0]
    vrcph v0[1], v1[1]
    vch v29, v2, v3
    vmudm v29, v4, v5
    vadd v29, v4, v5
    .macro read_clock to
        .for i in 0..4
            nop
        .endfor
        mfc0 to, dp_clock
        nop
    .endmacro
    read_clock r20
    BODY
    read_clock r21
    subu r21, r21, r20
    sw r21, 0xFFC
    li r20, 0xC00
    .for i in 0..16
        sqv v(i), 16 * i(r20)
        sw r(i % 12), 0x100 + 4 * i(r20)
    .endfor
    break
";

fn assemble(body: &str) -> Program {
    let source = format!(
        ".code main\n{}{}",
        random::PROLOGUE,
        FRAME.replace("BODY", body)
    );
    let program = Assembler::new().source("test.s", source).assemble("test.s");
    program.unwrap_or_else(|errors| panic!("{errors}"))
}

/// What one program left.
struct Run {
    cycles: u32,
    /// DMEM, with the saved registers in it.
    memory: Vec<u8>,
}

/// Runs each program on the same random DMEM.
fn run<const N: usize>(programs: &[[Program; N]]) -> Vec<Run> {
    let mut random = Rand32::new(1);
    let dmem: Vec<_> = (0..DMEM_SIZE).map(|_| random.rand_u32() as u8).collect();
    let mut payload = Vec::new();
    for program in programs.as_flattened() {
        payload.extend(&dmem);
        payload.extend(&program.sections[0].bytes);
        payload.resize(payload.len().next_multiple_of(IMEM_SIZE as usize), 0);
    }
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/rsp/Cargo.toml");
    let folder = tempfile::tempdir().unwrap();
    let [rom, elf] = ["rsp.z64", "rsp.elf"].map(|name| folder.path().join(name));
    console::build(&manifest, Profile::Release, &[])
        .unwrap()
        .write(&rom)
        .unwrap();
    let plan = Plan {
        payload,
        ..Plan::default()
    };
    let outcome = Session::start(Launch {
        plan,
        ..Launch::new(rom, elf)
    })
    .unwrap()
    .finish()
    .unwrap();
    assert_eq!(outcome.data.len(), programs.len() * N);
    let split = |dmem: &Vec<u8>| {
        let (memory, time) = dmem.split_last_chunk().unwrap();
        Run {
            // The clock has 24 bits.
            cycles: u32::from_be_bytes(*time) & 0xFF_FFFF,
            memory: memory.to_vec(),
        }
    };
    outcome.data.iter().map(split).collect()
}

/// The listing's cycles from the first reading of the clock to the second.
fn listed_cycles(program: &Program) -> u32 {
    let readings = program
        .listing
        .lines()
        .filter(|line| line.contains("dp_clock"));
    let cycle = |line: &str| line.split_whitespace().nth(2).unwrap().parse().unwrap();
    let cycles: Vec<u32> = readings.map(cycle).collect();
    cycles[1] - cycles[0]
}

fn schedule(block: &str) -> String {
    format!(".schedule\n{block}.endschedule\n")
}

#[test]
fn blocks_take_the_listed_cycles_and_do_the_same_when_scheduled() {
    let pair = |seed| {
        let block = random::statements(seed, 5 + 2 * seed as usize);
        [assemble(&block), assemble(&schedule(&block))]
    };
    let programs: Vec<_> = (0..SEEDS).map(pair).collect();
    let runs = run(&programs);
    for (program, run) in programs.as_flattened().iter().zip(&runs) {
        assert_eq!(run.cycles, listed_cycles(program), "{}", program.listing);
    }
    for ([_, program], [plain, scheduled]) in programs.iter().zip(runs.as_chunks().0) {
        assert!(plain.memory == scheduled.memory, "{}", program.listing);
        assert!(scheduled.cycles <= plain.cycles, "{}", program.listing);
    }
}

#[test]
fn loops_take_the_listed_cycles_a_turn_and_do_the_same_when_scheduled() {
    let variants = |seed: u64| {
        let block = random::statements(seed, 1 + seed as usize / 2);
        let [last, slot] = [1, 2].map(|n| random::statements(seed + n * SEEDS, 1));
        let start = "nop\n".repeat(seed as usize % 2);
        let looped = |body: &str, turns| {
            assemble(&format!(
                "li r12, {turns}\n{start}.top:\naddiu r12, r12, -1\n{body}{last}bnez r12, .top\n{slot}"
            ))
        };
        [
            looped(&block, TURNS[0]),
            looped(&block, TURNS[1]),
            looped(&schedule(&block), TURNS[1]),
        ]
    };
    let programs: Vec<_> = (0..SEEDS).map(variants).collect();
    let runs = run(&programs);
    for ([program, _, reordered], [few, many, scheduled]) in programs.iter().zip(runs.as_chunks().0)
    {
        let listed = program.sections[0].loops[0].cycles * (TURNS[1] - TURNS[0]);
        assert_eq!(many.cycles - few.cycles, listed, "{}", program.listing);
        assert!(many.memory == scheduled.memory, "{}", reordered.listing);
    }
}
