//! The TOML file that says how an image is a sprite.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use serde::Deserialize;

use crate::error::{Problem, Result};

/// Most frames in a sheet.
const MAX_FRAMES: u32 = 1024;
/// The tallest frame, in world units.
const MAX_HEIGHT: f32 = 1024.0;
/// The scale at which the usual camera shows a pixel of the image as one of the screen.
const PIXELS_PER_UNIT: f32 = 1.2;
const DEFAULT_TICKS: u16 = 8;

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    frame: Option<[u32; 2]>,
    feet: Option<[u32; 2]>,
    height: Option<f32>,
    animations: BTreeMap<String, WrittenAnimation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenAnimation {
    frames: Vec<u32>,
    ticks: Option<Ticks>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number of ticks, or a list with one for each frame"
)]
enum Ticks {
    Each(u16),
    Listed(Vec<u16>),
}

/// A checked description, with its defaults filled in.
pub struct Sheet {
    /// Size of a frame, in pixels.
    pub frame: UVec2,
    /// The point of a frame that stands on the ground, in pixels from its top left corner.
    pub feet: Vec2,
    /// Height of a frame, in world units.
    pub height: f32,
    pub animations: BTreeMap<String, Vec<Step>>,
}

/// One picture of an animation.
pub struct Step {
    /// Its frame, counted along the rows of the sheet.
    pub frame: u32,
    /// The tick at which it gives way.
    pub until: u16,
}

impl Sheet {
    /// What `file` says of an image of this size. An empty file describes one frame.
    pub fn parse(file: &[u8], image: UVec2) -> Result<Self> {
        let mut written: Written = toml::from_slice(file).map_err(|error| {
            Problem::new(
                error.to_string().trim_end(),
                "a sprite has `frame`, `feet`, `height` and `[animations]`, \
                 such as `walk = { frames = [0, 1], ticks = 8 }`",
            )
        })?;
        let frame = written.frame.map_or(image, UVec2::from);
        let count = count_frames(image, frame)?;
        let feet = written
            .feet
            .map_or(UVec2::new(frame.x / 2, frame.y), UVec2::from);
        if feet.cmpgt(frame).any() {
            return Err(Problem::new(
                format!("`feet` is {feet}, outside a frame of {frame}"),
                "count it in pixels from the top left corner of one frame",
            ));
        }
        let natural = (frame.y as f32 / PIXELS_PER_UNIT).clamp(1.0, MAX_HEIGHT);
        let height = written.height.unwrap_or(natural);
        if !(1.0..=MAX_HEIGHT).contains(&height) {
            return Err(Problem::new(
                format!("`height` is {height}"),
                format!("give it from 1 to {MAX_HEIGHT} world units: the player is about 37"),
            ));
        }
        if written.animations.is_empty() {
            let all = WrittenAnimation {
                frames: (0..count).collect(),
                ticks: None,
            };
            written.animations.insert("idle".to_owned(), all);
        }
        let animations = written.animations.into_iter().map(|(name, animation)| {
            let steps = animation.steps(count);
            let steps = steps.map_err(|problem| problem.at(format!("animation {name:?}")))?;
            Ok((name, steps))
        });
        Ok(Self {
            frame,
            feet: feet.as_vec2(),
            height,
            animations: animations.collect::<Result<_>>()?,
        })
    }
}

fn count_frames(image: UVec2, frame: UVec2) -> Result<u32> {
    if frame.min_element() == 0 || image % frame != UVec2::ZERO {
        return Err(Problem::new(
            format!("`frame` is {frame}, which does not divide an image of {image}"),
            "give the width and height of one cell of the sheet, in pixels",
        ));
    }
    match (image / frame).element_product() {
        count @ ..=MAX_FRAMES => Ok(count),
        count => Err(Problem::new(
            format!("`frame` is {frame}, which makes {count} frames, more than {MAX_FRAMES}"),
            "make the frames larger, or split the sheet",
        )),
    }
}

impl WrittenAnimation {
    fn steps(self, count: u32) -> Result<Vec<Step>> {
        let frames = self.frames;
        if frames.is_empty() {
            return Err(Problem::new(
                "it has no frames",
                "list at least one in `frames`",
            ));
        }
        if let Some(frame) = frames.iter().find(|&&frame| frame >= count) {
            return Err(Problem::new(
                format!("the sheet has no frame {frame}"),
                format!("its frames are 0 to {}, counted along its rows", count - 1),
            ));
        }
        let ticks = match self.ticks.unwrap_or(Ticks::Each(DEFAULT_TICKS)) {
            Ticks::Each(ticks) => vec![ticks; frames.len()],
            Ticks::Listed(ticks) if ticks.len() == frames.len() => ticks,
            Ticks::Listed(ticks) => {
                return Err(Problem::new(
                    format!(
                        "it has {} frames, but {} in `ticks`",
                        frames.len(),
                        ticks.len()
                    ),
                    "give one number for them all, or one for each",
                ));
            }
        };
        let mut until = 0_u16;
        let step = |(frame, ticks): (u32, u16)| {
            until = until
                .checked_add(ticks)
                .filter(|_| ticks > 0)
                .ok_or_else(|| {
                    Problem::new(
                        format!("a frame lasts {ticks} ticks"),
                        format!(
                            "give each frame at least 1, and all together at most {}",
                            u16::MAX
                        ),
                    )
                })?;
            Ok(Step { frame, until })
        };
        frames.into_iter().zip(ticks).map(step).collect()
    }
}
