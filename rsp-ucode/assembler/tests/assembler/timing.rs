//! The listing and its cycle counts. `xtask/tests/rsp_assembler.rs` checks them against ares.

use crate::{assemble, lines};

#[test]
fn the_listing_shows_stalls_pairs_blocks_and_loops() {
    let source = "\
.macro copy to
    sqv v2, 16 + to(r1)
.endmacro
start:
    lw r1, 0
    lqv v1, (r1)
    vadd v2, v1, v1[1h]
    lw r2, 4
    nop
    sw r3, 8
.again:
    .schedule
    copy 32
    vxor v3, v3, v3
    .endschedule
    bnez r2, .again
    addiu r2, r2, -1
";
    assert_eq!(assemble(source).listing, include_str!("timing.listing"));
}

#[test]
fn a_loop_at_an_odd_word_cannot_pair_its_first_instruction() {
    let body = "top: / addiu r1, r1, -1 / vxor v1, v2, v2 / bnez r1, top / nop";
    let turn = |source: &str| assemble(&lines(source)).sections[0].loops[0].cycles;
    assert_eq!(turn(body), 4);
    let body = "top: / vxor v1, v2, v2 / addiu r1, r1, -1 / bnez r1, top / nop";
    assert_eq!((turn(body), turn(&format!("nop / {body}"))), (4, 5));
}
