//! A lit, textured, depth-tested grid: drawn, facing away, and off the screen.

use std::sync::OnceLock;

use anyhow::{Result, ensure};
use diorama_engine::draw::{Light, View};
use diorama_formats::mesh::{STEPS_PER_TEXEL, Vertex};
use diorama_formats::rdp::{self, Format, Source, Wrap, mode, op};
use diorama_formats::scenery::Cluster;
use diorama_formats::tmem;
use diorama_render::{ClipSpace, Error, List, Look, clear};
use glam::{Affine3A, Quat, Vec3};

use super::{Cost, extra_costs, range};
use crate::bench::{Measurement, once};
use crate::rig::{Rig, TARGET};

/// Vertices across and down. The first is the peers' mesh.
const SIZES: [[u8; 2]; 4] = [[8, 8], [16, 4], [7, 6], [5, 5]];
/// How far the camera has gone round the grid and over it, in degrees. The first gives the figure.
const TURNS: [[f32; 2]; 3] = [[0.0, 0.0], [-50.0, 15.0], [35.0, -40.0]];
/// A cost is the difference between these many copies, which leaves out all else in the list.
const FEW: usize = 10;
const MANY: usize = 50;
/// The triangles that a grid keeps, to show what its vertices cost.
const KEPT: usize = 2;
const TEXTURE_SIDE: u16 = 32;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Drawn,
    FacingAway,
    OffScreen,
}

struct Grid {
    cluster: Cluster,
    bytes: Vec<u8>,
    triangles: usize,
}

/// What one copy of a grid took.
struct Trial {
    fate: Fate,
    triangles: usize,
    cost: Cost,
}

pub fn drawn() -> Result<Measurement> {
    let each = |trial: &Trial| trial.cost / trial.triangles;
    let costs: Vec<_> = trials(Fate::Drawn)?.into_iter().map(each).collect();
    let size = |([across, down], costs): (&[u8; 2], &[Cost])| {
        let cycles = range(costs.iter().map(|cost| cost.cycles));
        format!("{cycles} for {across} by {down}")
    };
    let sizes = Vec::from_iter(SIZES.iter().zip(costs.chunks(TURNS.len())).map(size));
    Ok(Measurement {
        value: costs[0].cycles,
        note: format!(
            "{}; from {} cameras, {}",
            costs[0].dma(),
            TURNS.len(),
            sizes.join(", "),
        ),
    })
}

pub fn facing_away() -> Result<Measurement> {
    rejected(Fate::FacingAway)
}

pub fn off_screen() -> Result<Measurement> {
    rejected(Fate::OffScreen)
}

/// The peers' figures leave out the vertices. So does the difference from a grid that has them all.
fn rejected(fate: Fate) -> Result<Measurement> {
    let trials = trials(fate)?;
    let each = |[whole, bare]: &[&Trial; 2]| (whole.cost - bare.cost) / (whole.triangles - KEPT);
    let costs: Vec<_> = trials.as_chunks().0.iter().map(each).collect();
    let whole = trials[0].cost / trials[0].triangles;
    Ok(Measurement {
        value: costs[0].cycles,
        note: format!(
            "{}; {} for all grids and cameras; with vertices and dispatch, {:.1} cycles and {:.1} bytes",
            costs[0].dma(),
            range(costs.iter().map(|cost| cost.cycles)),
            whole.cycles,
            whole.bytes_in,
        ),
    })
}

/// For each size and turn, the whole grid; and then its bare vertices, unless it is drawn.
fn trials(fate: Fate) -> Result<Vec<&'static Trial>> {
    static TRIALS: OnceLock<Result<Vec<Trial>>> = OnceLock::new();
    let all = once(&TRIALS, run)?.iter();
    Ok(all.filter(|trial| trial.fate == fate).collect())
}

fn run() -> Result<Vec<Trial>> {
    let grids = SIZES.map(|size| [usize::MAX, KEPT].map(|most| Grid::new(size, most)));
    let texels = Vec::from_iter((0..TEXTURE_SIDE * TEXTURE_SIDE).map(|index| index as u8));
    let mut cases = Vec::new();
    for [whole, bare] in &grids {
        for turn in TURNS {
            cases.push((Fate::Drawn, whole, turn));
            for fate in [Fate::FacingAway, Fate::OffScreen] {
                cases.extend([(fate, whole, turn), (fate, bare, turn)]);
            }
        }
    }
    let meshes = grids.iter().flatten().map(|grid| &*grid.bytes);
    let rig = Rig::new(meshes.chain([&*texels]));
    let costs = extra_costs(rig, &cases, |&(fate, grid, turn), more, list| {
        set_up(&view(fate, turn), &texels, list)?;
        let copies = if more { MANY } else { FEW };
        (0..copies).try_for_each(|_| list.cluster(&grid.cluster, &grid.bytes))
    })?;
    let trial = |(&(fate, &Grid { triangles, .. }, _), cost): (_, Cost)| {
        let cost = cost / (MANY - FEW);
        let expected = if fate == Fate::Drawn { triangles } else { 0 };
        ensure!(
            cost.drawn == expected as f64,
            "{} triangles of a grid were drawn, not {expected}",
            cost.drawn
        );
        Ok(Trial {
            fate,
            triangles,
            cost,
        })
    };
    cases.iter().zip(costs).map(trial).collect()
}

impl Grid {
    /// All of the vertices, and at most `most` of the triangles.
    fn new([across, down]: [u8; 2], most: usize) -> Self {
        let vertex = |index: u8| {
            let cell = [index % across, index / across];
            let place = |cell: u8, side: u8| u16::from(cell) * (u16::MAX / u16::from(side - 1));
            Vertex {
                position: [place(cell[0], across), place(cell[1], down), 0],
                texture: cell.map(|cell| i16::from(cell) * 16 * STEPS_PER_TEXEL),
                colour: [cell[0] * 16, cell[1] * 16, 255, 255],
                normal: [0, 0, 127],
            }
        };
        let vertices: Vec<_> = (0..across * down).map(vertex).collect();
        let cells = (0..across * (down - 1)).filter(|corner| corner % across < across - 1);
        let triangles: Vec<_> = cells
            .flat_map(|a| [[a, a + 1, a + across + 1], [a, a + across + 1, a + across]])
            .take(most)
            .collect();
        let mut bytes = Vec::new();
        let cluster = Cluster::pack(&vertices, &triangles, |packed| {
            bytes = packed;
            0
        });
        Self {
            cluster,
            bytes,
            triangles: triangles.len(),
        }
    }
}

fn view(fate: Fate, turn: [f32; 2]) -> View {
    let centre = Vec3::new(100.0, 100.0, 0.0);
    let [round, over] = turn.map(f32::to_radians);
    let turn = Quat::from_rotation_y(round) * Quat::from_rotation_x(over);
    let back = turn * Vec3::new(40.0, 100.0, 560.0);
    let (eye, target) = match fate {
        Fate::Drawn => (centre + back, centre),
        Fate::FacingAway => (centre - back, centre),
        Fate::OffScreen => (centre + back, centre + turn * Vec3::X * 320.0),
    };
    View {
        eye,
        target,
        field_of_view: 25_f32.to_radians(),
        sky: [0; 3],
        light: Light::default(),
        fog: None,
    }
}

fn set_up(view: &View, texels: &[u8], list: &mut List) -> Result<(), Error> {
    clear(TARGET, view.sky, list)?;
    list.rdp([
        // Only the commands matter here, so spare the emulator the pixels.
        rdp::scissor([0; 2], [4; 2]),
        rdp::command(op::SET_OTHER_MODES, mode::OPAQUE),
        rdp::combiner(Source::ShadedTexel, Source::One),
    ])?;
    let load = tmem::load(
        list.locate(texels),
        texels.len(),
        Format::Intensity8,
        [TEXTURE_SIDE; 2],
        [Wrap::Repeat; 2],
    );
    list.rdp(load)?;
    let space = ClipSpace::new(view).after(&Affine3A::from_scale(Vec3::splat(200.0)));
    list.transform(&space.transform(view.light.direction)?)?;
    list.shading(
        Look {
            light: Some(view.light),
            ..Look::default()
        }
        .into(),
    )
}
