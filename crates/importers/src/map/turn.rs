//! The order in which clusters are drawn. A pixel that is hidden costs the RDP less than half as
//! much as one that is drawn, so what hides goes first, as seen by a camera that looks north.

use std::cmp::Reverse;

use glam::Vec3;

use super::cluster::Cluster;
use crate::scene::{Alpha, area_normal};

/// Clusters within so many units of depth keep their order, in which they share materials.
const LAYER: f32 = 32.0;
/// The share of its area that ground has, seen from above.
const LEVEL: f32 = 0.8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    /// From the nearest layer.
    Upright(Reverse<i32>),
    /// All stands on it, and it hides little.
    Ground,
    /// These are sorted for each picture.
    Translucent,
}

impl Turn {
    /// Each step of its positions is so many `units`.
    pub fn of(cluster: &Cluster, alpha: Alpha, units: f32) -> Self {
        let place =
            |index: u8| Vec3::from(cluster.vertices[usize::from(index)].position.map(f32::from));
        let (mut area, mut level, mut depth) = (f32::MIN_POSITIVE, 0.0, 0.0);
        for corners in cluster.triangles.iter().map(|it| it.map(place)) {
            let normal = area_normal(corners);
            area += normal.length();
            level += normal.y.abs();
            depth += normal.length() * corners.iter().sum::<Vec3>().z / 3.0;
        }
        match alpha {
            Alpha::Translucent => Self::Translucent,
            _ if level > LEVEL * area => Self::Ground,
            _ => Self::Upright(Reverse((depth / area * units / LAYER) as i32)),
        }
    }
}
