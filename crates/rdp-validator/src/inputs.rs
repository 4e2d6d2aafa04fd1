//! What the combiner and the blender read.

use crate::word::Word;

#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    /// The shape's own tile in the first cycle. In the second, the two texels change places.
    Texel,
    OtherTexel,
    Primitive,
    Shade,
    Environment,
    Fog,
    Blend,
}

/// The inputs with the codes 1 to 5 in every field, and with 8 to 12 as a colour's multiplier.
const CODED: [Input; 5] = [
    Input::Texel,
    Input::OtherTexel,
    Input::Primitive,
    Input::Shade,
    Input::Environment,
];

/// Where `a`, `b`, `c` and `d` of `(a - b) * c + d` start, in each cycle.
const COLOUR_FIELDS: [[u32; 4]; 2] = [[52, 28, 47, 15], [37, 24, 32, 6]];
const ALPHA_FIELDS: [[u32; 4]; 2] = [[44, 12, 41, 9], [21, 3, 18, 0]];

/// The inputs that can change the result of the combiner's `cycle`, 0 or 1.
pub fn combiner(word: Word, cycle: usize) -> impl Iterator<Item = Input> {
    let formula = move |starts: [u32; 4], widths: [u32; 4], first_zero: u32| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|field| word.bits(starts[field], widths[field]));
        // Codes 6 and 7 mean different things as `a` and as `b`.
        let cancels = (a == b && a < 6) || c >= first_zero;
        let c = if (8..=12).contains(&c) { c - 7 } else { c };
        [d, a, b, c].into_iter().take(if cancels { 1 } else { 4 })
    };
    let colour = formula(COLOUR_FIELDS[cycle], [4, 4, 5, 3], 16);
    let codes = colour.chain(formula(ALPHA_FIELDS[cycle], [3; 4], 7));
    codes.filter_map(|code| CODED.get(code.checked_sub(1)? as usize).copied())
}

/// The inputs of the blender's `cycle`. If it does not blend, it passes its first colour on.
pub fn blender(modes: Word, cycle: u32, blends: bool) -> impl Iterator<Item = Input> {
    let code = |start: u32| modes.bits(start - 2 * cycle, 2) as usize;
    let colours = [None, None, Some(Input::Blend), Some(Input::Fog)];
    let weights = [None, Some(Input::Fog), Some(Input::Shade), None];
    let inputs = [colours[code(30)], weights[code(26)], colours[code(22)]];
    inputs
        .into_iter()
        .take(if blends { 3 } else { 1 })
        .flatten()
}
