//! Every instruction, read back by an independent disassembler.

use rabbitizer::{Instruction, InstructionDisplayFlags, InstructionFlags, IsaExtension, Vram};

use crate::random::{SINGLE_LANE, THREE_OPERAND, TRANSFERS};
use crate::words;

fn disassemble(word: u32) -> String {
    let flags = InstructionFlags::new_extension(IsaExtension::RSP)
        .with_all_pseudos(false)
        .with_j_as_branch(false);
    let instruction = Instruction::new(word, Vram::new(0), flags);
    assert!(instruction.is_valid(), "{word:#010x} has stray bits");
    let style = InstructionDisplayFlags::new()
        .with_named_gpr(false)
        .with_named_rsp_cop0(true)
        .with_opcode_ljust(0);
    instruction.display(&style, None::<&str>, 0).to_string()
}

fn check(source: &str, expected: &str) {
    let mut words = words(&format!("{source}\nnop"));
    words.pop();
    let text: Vec<_> = words.into_iter().map(disassemble).collect();
    assert_eq!(text.join(" / "), expected, "{source}");
}

fn check_each(mnemonics: &str, operands: &str, expected: &str) {
    for name in mnemonics.split(' ') {
        check(&format!("{name} {operands}"), &format!("{name} {expected}"));
    }
}

#[test]
fn scalar_arithmetic() {
    let three = "add addu sub subu and or xor nor slt sltu sllv srlv srav";
    check_each(three, "r1, r18, ra", "$1, $18, $ra");
    check_each("sll srl sra", "r30, r2, 31", "$30, $2, 31");
    check_each(
        "addi addiu slti sltiu",
        "r3, r20, -32768",
        "$3, $20, -0x8000",
    );
    check_each("andi ori xori", "r3, zero, 0xFFFF", "$3, $zero, 0xFFFF");
    check_each("lui", "r9, 0x8001", "$9, 0x8001");
    check("break", "break 0");
}

#[test]
fn scalar_loads_and_stores() {
    let all = "lb lbu lh lhu lw sb sh sw";
    check_each(all, "r5, -3(r22)", "$5, -0x3($22)");
    check_each(all, "r5, 0xFFC", "$5, 0xFFC($zero)");
    check_each(all, "r5, (r7)", "$5, 0x0($7)");
}

#[test]
fn branches() {
    check_each("beq bne", "r1, r2, 0x40", "$1, $2, . + 4 + (0xF << 2)");
    check_each(
        "blez bgtz bltz bgez bltzal bgezal",
        "r17, 0",
        "$17, . + 4 + (-0x1 << 2)",
    );
    check_each("j jal", "0xFFC", "func_00000FFC");
    check_each("jr jalr", "r9", "$9");
    check_each("jalr", "r4, r9", "$4, $9");
}

#[test]
fn pseudo_instructions() {
    check("nop", "nop");
    check("move r1, r2", "or $1, $2, $zero");
    check("b 8", "beq $zero, $zero, . + 4 + (0x1 << 2)");
    check("beqz r3, 8", "beq $3, $zero, . + 4 + (0x1 << 2)");
    check("bnez r3, 8", "bne $3, $zero, . + 4 + (0x1 << 2)");
    check("li r1, -5", "addiu $1, $zero, -0x5");
    check("li r1, 0xFFFF_FFFB", "addiu $1, $zero, -0x5");
    check("li r1, 0x8000", "ori $1, $zero, 0x8000");
    check("li r1, 0x12_0000", "lui $1, 0x12");
    check("li r1, -0x8001", "lui $1, 0xFFFF / ori $1, $1, 0x7FFF");
    check("li r1, later\nlater:", "addiu $1, $zero, 0x4");
}

#[test]
fn coprocessor_moves() {
    for (ours, theirs) in [
        ("dma_dmem", "SP_MEM_ADDR"),
        ("dma_rdram", "SP_DRAM_ADDR"),
        ("dma_read", "SP_RD_LEN"),
        ("dma_write", "SP_WR_LEN"),
        ("sp_status", "SP_STATUS"),
        ("dma_full", "SP_DMA_FULL"),
        ("dma_busy", "SP_DMA_BUSY"),
        ("semaphore", "SP_SEMAPHORE"),
        ("dp_start", "DPC_START"),
        ("dp_end", "DPC_END"),
        ("dp_current", "DPC_CURRENT"),
        ("dp_status", "DPC_STATUS"),
        ("dp_clock", "DPC_CLOCK"),
        ("dp_busy", "DPC_BUFBUSY"),
        ("dp_pipe_busy", "DPC_PIPEBUSY"),
        ("dp_tmem_busy", "DPC_TMEM"),
    ] {
        check_each(
            "mtc0 mfc0",
            &format!("r6, {ours}"),
            &format!("$6, {theirs}"),
        );
    }
    for (number, name) in ["vco", "vcc", "vce"].iter().enumerate() {
        check_each(
            "ctc2 cfc2",
            &format!("r6, {name}"),
            &format!("$6, ${number}"),
        );
    }
    check_each("mtc2 mfc2", "r6, v21[7]", "$6, $v21[14]");
    check_each("mtc2 mfc2", "r6, v21[5b]", "$6, $v21[5]");
}

#[test]
fn vector_operations() {
    let spread = ["", "[0q]", "[1q]", "[0h]", "[1h]", "[2h]", "[3h]"].map(String::from);
    for element in spread
        .into_iter()
        .chain((0..8).map(|lane| format!("[{lane}]")))
    {
        let (ours, theirs) = (format!("v31{element}"), format!("$v31{element}"));
        check_each(
            THREE_OPERAND,
            &format!("v1, v18, {ours}"),
            &format!("$v1, $v18, {theirs}"),
        );
        check_each(
            "vrndp vrndn",
            &format!("v9, 1, {ours}"),
            &format!("$v9, $v1, {theirs}"),
        );
    }
    check_each(SINGLE_LANE, "v17[2], v6[5]", "$v17[2], $v6[5]");
    for (number, third) in ["high", "mid", "low"].iter().enumerate() {
        check(
            &format!("vsar v4, {third}"),
            &format!("vsar $v4, $v0, $v0[{number}]"),
        );
    }
    check("vmacq v5", "vmacq $v5, $v0, $v0");
    check("vnop", "vnop");
}

#[test]
fn vector_loads_and_stores() {
    for (names, size) in TRANSFERS {
        // The disassembler shows the seven bits of an offset without their sign.
        let (least, most) = (64 * size, 63 * size);
        check_each(
            names,
            &format!("v9[3], -{least}(r30)"),
            &format!("$v9[6], {least:#X}($30)"),
        );
        check_each(
            names,
            &format!("v30[15b], {most}"),
            &format!("$v30[15], {most:#X}($zero)"),
        );
        check_each(names, "v1, (r2)", "$v1[0], 0x0($2)");
    }
}
