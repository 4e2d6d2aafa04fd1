//! Seeded random straight-line code, on so few registers that it is full of hazards. The emulator's
//! test of the assembler uses it too.

use oorandom::Rand32;

/// Sets up the base registers. Each has its own part of DMEM, as the scheduler assumes.
pub const PROLOGUE: &str = ".discard v29\n li r10, 0x400\n li r11, 0x605\n";

pub const THREE_OPERAND: &str = "vmulf vmulu vmulq vmudl vmudm vmudn vmudh vmacf vmacu vmadl vmadm \
    vmadn vmadh vadd vsub vabs vaddc vsubc vlt veq vne vge vcl vch vcr vmrg vand vnand vor vnor \
    vxor vnxor";
pub const SINGLE_LANE: &str = "vrcp vrcpl vrcph vmov vrsq vrsql vrsqh";
pub const TRANSFERS: [(&str, i32); 5] = [
    ("lbv sbv", 1),
    ("lsv ssv", 2),
    ("llv slv", 4),
    ("ldv sdv lpv spv luv suv", 8),
    ("lqv sqv lrv srv lhv shv lfv sfv swv ltv stv", 16),
];

struct Generator {
    random: Rand32,
    registers: u32,
}

/// `count` statements, on scalar registers from r1 and vector registers from v0.
pub fn statements(seed: u64, count: usize) -> String {
    let mut generator = Generator {
        random: Rand32::new(seed),
        registers: [3, 6, 9][seed as usize % 3],
    };
    (0..count).map(|_| generator.statement() + "\n").collect()
}

impl Generator {
    fn below(&mut self, end: u32) -> u32 {
        self.random.rand_range(0..end)
    }

    fn one_of(&mut self, words: &'static str) -> &'static str {
        let words: Vec<_> = words.split(' ').collect();
        words[self.below(words.len() as u32) as usize]
    }

    fn address(&mut self, size: i32) -> String {
        let offset = self.below(4) as i32 * size;
        match self.below(3) {
            0 => format!("{}", 16 + offset),
            base => format!("{}(r{})", offset - size, 9 + base),
        }
    }

    fn statement(&mut self) -> String {
        let [a, b, c] = [(); 3].map(|()| self.below(self.registers));
        let [lane, other_lane, byte] = [8, 8, 16].map(|end| self.below(end));
        let (r, s, t) = (a + 1, b + 1, c + 1);
        let element = self.one_of("   [0q] [1q] [0h] [3h] [0] [2] [7]");
        match self.below(32) {
            0..3 => format!("{} _, v{b}, v{c}{element}", self.one_of(THREE_OPERAND)),
            3..12 => format!("{} v{a}, v{b}, v{c}{element}", self.one_of(THREE_OPERAND)),
            12..14 => format!(
                "{} v{a}[{lane}], v{b}[{other_lane}]",
                self.one_of(SINGLE_LANE)
            ),
            14 => format!("vsar v{a}, {}", self.one_of("high mid low")),
            15 => match self.below(3) {
                0 => "vnop".into(),
                1 => format!("vmacq v{a}"),
                _ => format!(
                    "{} v{a}, {}, v{b}{element}",
                    self.one_of("vrndp vrndn"),
                    c % 2
                ),
            },
            16..23 => {
                let (names, size) = TRANSFERS[self.below(5) as usize];
                let byte = byte * self.below(2);
                format!(
                    "{} v{a}[{byte}b], {}",
                    self.one_of(names),
                    self.address(size)
                )
            }
            23..26 => {
                let name = self.one_of("lb lbu lh lhu lw sb sh sw");
                format!("{name} r{r}, {}", self.address(3))
            }
            26 => format!("{} r{r}, v{b}[{byte}b]", self.one_of("mtc2 mfc2")),
            27 => format!(
                "{} r{r}, {}",
                self.one_of("ctc2 cfc2"),
                self.one_of("vco vcc vce")
            ),
            28 => format!("addiu r{0}, r{0}, {1}", 10 + a % 2, lane as i32 - 4),
            29 => format!(
                "{} r{r}, r{s}, {byte}",
                self.one_of("addi xori sll sra slti")
            ),
            30 if byte < 4 => format!("mfc0 r{r}, dma_busy"),
            _ => format!(
                "{} r{r}, r{s}, r{t}",
                self.one_of("addu sub or nor sltu srlv")
            ),
        }
    }
}
