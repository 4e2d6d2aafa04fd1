//! The command queue: order, the ring's halves, waking, and quads.

use anyhow::Result;
use diorama_cli::rig::{Rig, TARGET};
use diorama_formats::mesh::Vertex;
use diorama_formats::microcode::{Quad, RING_HALF_BYTES};
use diorama_formats::rdp::{self, Source, mode, op};
use diorama_formats::rig::STEPS;
use diorama_render::{ClipSpace, Look, clear};
use fastrand::Rng;
use glam::{Affine3A, Vec3};

use crate::{Mesh, random_point, view};

#[test]
fn commands_arrive_whole_and_in_order_however_often_the_rsp_wakes() -> Result<()> {
    let half = RING_HALF_BYTES / 8;
    let lengths = [half - 2, half - 1, half, 3 * half + 5]
        .into_iter()
        .chain(0..)
        .take(STEPS);
    let colour = |index: usize| rdp::command(op::SET_FILL_COLOUR, index as u64);
    let mut expected: Vec<Vec<_>> = lengths
        .map(|length| (length..2 * length).map(colour).collect())
        .collect();

    let mut rig = Rig::new([]);
    for words in &mut expected {
        rig.draw(|list| list.rdp(words.iter().copied()))?;
        words.push(rdp::SYNC_FULL);
    }
    assert!(rig.run()?.rdp_lists == expected);
    Ok(())
}

#[test]
fn a_quad_is_the_two_triangles_of_its_corners() -> Result<()> {
    let random = &mut Rng::with_seed(4);
    let mut cases = Vec::new();
    for _ in 0..40 {
        let [corner, across, down] =
            [24_000_i16..32_000, -12_000..12_000, -12_000..12_000].map(|range| {
                let mut row = [0; 8];
                row[..3].fill_with(|| random.i16(range.clone()));
                row[3..5].fill_with(|| random.i16(-2000..2000));
                row
            });
        let colour = [(); 4].map(|()| random.u8(..));
        let vertex = |index: i16| {
            let lane = |lane: usize| {
                corner[lane].wrapping_add(index % 2 * across[lane] + index / 2 * down[lane])
            };
            Vertex {
                position: [0, 1, 2].map(|axis| lane(axis).cast_unsigned()),
                texture: [3, 4].map(lane),
                colour,
                normal: [0; 3],
            }
        };
        let mesh = Mesh::new((0..4).map(vertex).collect(), vec![[0, 2, 1], [1, 2, 3]]);
        let [corner, across, down] = [corner, across, down].map(|row| row.map(Into::into));
        let mut quad = Quad {
            corner,
            across,
            down,
            colour: [0; 8],
        };
        quad.colour[..4].copy_from_slice(&colour);
        // Many of these cameras are near enough to clip it.
        let centre = Vec3::splat(220.0);
        cases.push((
            quad,
            mesh,
            view(centre + random_point(random) * 150.0, centre, 40.0),
        ));
    }

    let mut rig = Rig::new(cases.iter().map(|(_, mesh, _)| &*mesh.bytes));
    for (quad, mesh, view) in &cases {
        for as_quad in [true, false] {
            rig.draw(|list| {
                clear(TARGET, [0; 3], list)?;
                list.rdp([
                    rdp::command(op::SET_OTHER_MODES, mode::TRANSLUCENT),
                    rdp::combiner(Source::Shade, Source::Shade),
                ])?;
                let space = ClipSpace::new(view).after(&Affine3A::from_scale(Vec3::splat(512.0)));
                list.transform(&space.transform(Vec3::ZERO)?)?;
                list.shading(
                    Look {
                        translucent: true,
                        two_sided: true,
                        ..Look::default()
                    }
                    .into(),
                )?;
                if as_quad {
                    list.quad(quad)
                } else {
                    list.cluster(&mesh.cluster, &mesh.bytes)
                }
            })?;
        }
    }
    let lists = rig.run()?.rdp_lists;
    let mut drawn = 0;
    for [quad, cluster] in lists.as_chunks().0 {
        assert_eq!(quad, cluster);
        drawn += crate::emitted::triangles(quad).len();
    }
    assert!(drawn > 2 * cases.len(), "only {drawn} triangles were drawn");
    Ok(())
}
