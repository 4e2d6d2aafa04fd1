//! Checks a shape against the state that it is drawn with.

use diorama_formats::rdp::mode::{ALWAYS_BLEND, READ_IMAGE, TEST_ALPHA, TEST_DEPTH, WRITE_DEPTH};
use diorama_formats::rdp::op;

use crate::finding::Rule;
use crate::inputs::{self, Input};
use crate::state::{Owed, State};
use crate::word::{Cycle, Word};

const RANDOM_ALPHA_THRESHOLD: u64 = 1 << 1;
const PRIMITIVE_DEPTH: u64 = 1 << 2;
const ANTIALIAS: u64 = 1 << 3;

/// What a drawing command brings with it.
#[derive(Default)]
struct Shape {
    shade: bool,
    depth: bool,
    /// Its tile, if it has texture coordinates.
    tile: Option<usize>,
    /// Its right edge in quarters of a pixel, if it is a rectangle.
    right: Option<u32>,
}

impl Shape {
    fn of(word: Word) -> Self {
        match word.opcode() {
            opcode @ op::TRIANGLE..=0x0F => Self {
                shade: opcode & 4 != 0,
                tile: (opcode & 2 != 0).then(|| word.bits(48, 3) as usize),
                depth: opcode & 1 != 0,
                right: None,
            },
            opcode => Self {
                tile: (opcode != op::FILL_RECTANGLE).then(|| word.tile()),
                right: Some(word.upper_point()[0]),
                ..Self::default()
            },
        }
    }
}

impl State {
    pub fn draw(&mut self, word: Word) {
        self.owed = Owed {
            pipe: true,
            tile: true,
            load: true,
        };
        let shape = Shape::of(word);
        let needed = [op::SET_COLOUR_IMAGE, op::SET_SCISSOR, op::SET_OTHER_MODES];
        let [Some(image), Some(scissor), Some(modes)] = needed.map(|opcode| self.need(opcode))
        else {
            return;
        };
        let ([left, _], [right, bottom]) = (scissor.upper_point(), scissor.lower_point());
        let pixels = image.width() * bottom.div_ceil(4);
        self.check_end(image.address() + pixels * image.pixel_bits() / 8);
        let inclusive = matches!(modes.cycle(), Cycle::Fill | Cycle::Copy);
        let last = shape.right.unwrap_or(right).min(right);
        let edge = 4 * image.width();
        self.forbid(
            right > edge || inclusive && last == edge,
            Rule::ScissorBeyondImage,
        );
        match modes.cycle() {
            Cycle::Fill => {
                let writes_depth = modes.has(WRITE_DEPTH) && !modes.has(PRIMITIVE_DEPTH);
                self.forbid(image.pixel_bits() == 4, Rule::FillFourBit);
                self.forbid(modes.has(READ_IMAGE), Rule::FillReadsImage);
                self.forbid(modes.has(TEST_DEPTH) || writes_depth, Rule::FillUsesDepth);
                self.forbid(!left.is_multiple_of(16), Rule::FillScissor);
                self.need(op::SET_FILL_COLOUR);
            }
            Cycle::Copy => {
                self.forbid(image.pixel_bits() == 32, Rule::CopyThirtyTwoBit);
                self.forbid(left != 0, Rule::CopyScissor);
                self.read_texture(0, &shape, modes);
            }
            Cycle::One | Cycle::Two => {
                self.combine(&shape, modes);
                self.blend(&shape, modes);
                self.test_depth(&shape, modes, pixels);
            }
        }
    }

    fn combine(&mut self, shape: &Shape, modes: Word) {
        let Some(combiner) = self.need(op::SET_COMBINER) else {
            return;
        };
        let two_cycles = modes.cycle() == Cycle::Two;
        // One-cycle mode uses the settings of the second.
        for input in inputs::combiner(combiner, usize::from(!two_cycles)) {
            self.read(input, shape, modes);
        }
        for input in inputs::combiner(combiner, 1).filter(|_| two_cycles) {
            self.forbid(input == Input::OtherTexel, Rule::TwoCycleTexel);
            match input {
                Input::Texel => self.read(Input::OtherTexel, shape, modes),
                Input::OtherTexel => self.read(Input::Texel, shape, modes),
                _ => self.read(input, shape, modes),
            }
        }
    }

    fn blend(&mut self, shape: &Shape, modes: Word) {
        let two_cycles = modes.cycle() == Cycle::Two;
        let blends = modes.has(ALWAYS_BLEND | ANTIALIAS);
        for input in inputs::blender(modes, 0, blends || two_cycles) {
            self.read(input, shape, modes);
        }
        for input in inputs::blender(modes, 1, blends).filter(|_| two_cycles) {
            self.forbid(input == Input::Shade, Rule::TwoCycleShadeAlpha);
            self.read(input, shape, modes);
        }
        if modes.has(TEST_ALPHA) && !modes.has(RANDOM_ALPHA_THRESHOLD) {
            self.forbid(two_cycles, Rule::TwoCycleAlphaCompare);
            self.read(Input::Blend, shape, modes);
        }
    }

    fn test_depth(&mut self, shape: &Shape, modes: Word, pixels: u32) {
        if !modes.has(TEST_DEPTH | WRITE_DEPTH) {
            return;
        }
        if let Some(image) = self.need(op::SET_DEPTH_IMAGE) {
            self.check_end(image.address() + 2 * pixels);
        }
        if modes.has(PRIMITIVE_DEPTH) {
            self.need(op::SET_PRIMITIVE_DEPTH);
        } else {
            self.forbid(!shape.depth, Rule::NoDepth);
        }
    }

    fn read(&mut self, input: Input, shape: &Shape, modes: Word) {
        let setter = match input {
            Input::Texel => return self.read_texture(0, shape, modes),
            Input::OtherTexel => {
                return self.read_texture(usize::from(modes.cycle() == Cycle::Two), shape, modes);
            }
            Input::Shade => return self.forbid(!shape.shade, Rule::NoShade),
            Input::Primitive => op::SET_PRIMITIVE_COLOUR,
            Input::Environment => op::SET_ENVIRONMENT_COLOUR,
            Input::Fog => op::SET_FOG_COLOUR,
            Input::Blend => op::SET_BLEND_COLOUR,
        };
        self.need(setter);
    }

    /// Reads the shape's tile, or one after it.
    fn read_texture(&mut self, after: usize, shape: &Shape, modes: Word) {
        match shape.tile {
            Some(tile) => self.sample(tile + after, modes),
            None => self.forbid(true, Rule::NoTextureCoordinates),
        }
    }
}
