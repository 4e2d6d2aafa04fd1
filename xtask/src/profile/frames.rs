//! The costs of frames, as percentages of a sixtieth of a second.

use std::fmt::{self, Display};

use diorama_formats::harness::Times;
use diorama_rdp_cost::{Cost, FRAME, Work};
use zerocopy::big_endian::U32;

const COUNTS_PER_PERCENT: f64 = 46_875_000.0 / 60.0 / 100.0;

pub(crate) struct Frame {
    pub tick: u32,
    /// Its map, and whether it is a battle there.
    pub place: String,
    times: Times,
    rdp: Option<Cost>,
}

/// Whose cost.
#[derive(Clone, Copy)]
pub(crate) enum Figure {
    Cpu,
    Rsp,
    Rdp,
}

const FIGURES: [(Figure, &str); 3] = [
    (Figure::Cpu, "CPU, emulated"),
    (Figure::Rsp, "RSP, emulated"),
    (Figure::Rdp, "RDP, modelled"),
];

fn percent(counts: U32) -> f64 {
    f64::from(counts.get()) / COUNTS_PER_PERCENT
}

impl Frame {
    pub fn new(tick: u32, map: &str, times: Times, rdp: Option<Cost>) -> Self {
        let battle = if times.is_battle == 0 { "" } else { " battle" };
        Self {
            tick,
            place: format!("{map}{battle}"),
            times,
            rdp,
        }
    }

    /// How many parts of sprites, images and messages it has read from the cartridge.
    pub fn parts_read(&self) -> u32 {
        self.times.parts_read.get()
    }

    fn steps(&self) -> [f64; 3] {
        [self.times.tick, self.times.draw, self.times.render].map(percent)
    }

    fn cost(&self, figure: Figure) -> Option<f64> {
        match figure {
            Figure::Cpu => Some(self.steps().iter().sum()),
            Figure::Rsp => Some(percent(self.times.rsp)),
            Figure::Rdp => Some(100.0 * self.rdp?.total() / FRAME),
        }
    }

    /// What its `figure` is made of.
    pub fn details(&self, figure: Figure) -> String {
        let ([tick, draw, render], list) = (self.steps(), self.times.list_bytes);
        match (figure, self.rdp) {
            (Figure::Cpu, _) => format!(
                "tick {tick:.1}, draw {draw:.1}, render {render:.1}; parts read: {}",
                self.parts_read()
            ),
            (_, None) => format!("{list} bytes of list"),
            (
                Figure::Rsp,
                Some(Cost {
                    triangles, bytes, ..
                }),
            ) => {
                format!("{list} bytes of list in, and {triangles} triangles in {bytes} bytes out")
            }
            (Figure::Rdp, Some(cost)) => {
                let share = |work: Work| 100.0 * cost.cycles[work as usize] / FRAME;
                let shares = Work::ALL.map(|(work, name)| format!("{name} {:.1}", share(work)));
                shares.join(", ")
            }
        }
    }
}

/// In the order of their ticks. It displays as a table of places, and the worst frames.
pub(crate) struct Frames(pub Vec<Frame>);

impl Frames {
    /// Those that have a `figure`, from the cheapest.
    pub fn ranked(&self, figure: Figure) -> Vec<(f64, &Frame)> {
        let costs = self.0.iter().filter_map(|it| Some((it.cost(figure)?, it)));
        let mut ranked = Vec::from_iter(costs);
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    pub fn csv(&self) -> String {
        let works = Work::ALL.map(|it| format!(",rdp {}", it.1)).concat();
        let mut csv = format!(
            "tick,place,cpu tick,cpu draw,cpu render,parts read,rsp,triangles,pixels{works}\n"
        );
        for frame in &self.0 {
            let [tick, draw, render] = frame.steps();
            let (place, rsp) = (frame.place.replace('"', "\"\""), percent(frame.times.rsp));
            csv += &format!(
                "{},\"{place}\",{tick:.2},{draw:.2},{render:.2},{},{rsp:.2},",
                frame.tick,
                frame.parts_read()
            );
            csv += &frame.rdp.map_or(",".repeat(1 + Work::ALL.len()), |cost| {
                let works = cost.cycles.map(|it| format!(",{:.2}", 100.0 * it / FRAME));
                let pixels: u32 = cost.pixels.iter().sum();
                format!("{},{pixels}{}", cost.triangles, works.concat())
            });
            csv.push('\n');
        }
        csv
    }
}

impl Display for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranked = FIGURES.map(|it| self.ranked(it.0));
        let mut places = Vec::new();
        for Frame { place, .. } in &self.0 {
            places.extend(Some(place).filter(|it| !places.contains(it)));
        }
        let headings = FIGURES.map(|it| format!("{:>16}", it.1)).concat();
        writeln!(f, "{:<32}{headings}", "% of a frame: median, worst")?;
        for place in places {
            write!(f, "  {place:<30}")?;
            for ranked in &ranked {
                let costs = Vec::from_iter(ranked.iter().filter(|it| it.1.place == *place));
                match costs.get(costs.len() / 2).zip(costs.last()) {
                    Some((median, worst)) => write!(f, "{:>9.1}{:>7.1}", median.0, worst.0)?,
                    None => write!(f, "{:16}", "")?,
                }
            }
            writeln!(f)?;
        }
        writeln!(f, "\nThe worst frames")?;
        for ((figure, name), ranked) in FIGURES.into_iter().zip(&ranked) {
            if let Some((cost, frame @ Frame { tick, place, .. })) = ranked.last() {
                let details = frame.details(figure);
                writeln!(
                    f,
                    "  {name}: {cost:.1} at tick {tick}, on {place}: {details}"
                )?;
            }
        }
        Ok(())
    }
}
