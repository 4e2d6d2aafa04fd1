//! Each rule: a list that breaks it alone, beside a clean one.

use diorama_formats::rdp::{
    self, Format, SYNC_FULL, SYNC_LOAD, SYNC_PIPE, SYNC_TILE, Source, Wrap, mode, op,
};
use diorama_rdp_validator::{Rule, Validator};

const TWO_CYCLE: u64 = 1 << 52;
const COPY: u64 = 2 << 52;
const PRIMITIVE_DEPTH: u64 = 1 << 2;
const CLAMP: [u16; 2] = [Wrap::Clamp.bits(32); 2];

const TRIANGLE: u64 = rdp::command(op::TRIANGLE + 7, 0);
const TEXTURED: u64 = rdp::command(op::TEXTURE_RECTANGLE, 0);
const FILLED: u64 = rdp::fill_rectangle([0, 0], [319, 239]);

const fn modes(bits: u64) -> u64 {
    rdp::command(op::SET_OTHER_MODES, bits)
}

const fn colour(opcode: u8) -> u64 {
    rdp::colour(opcode, [128; 4])
}

const fn target(format: Format, address: u32) -> u64 {
    rdp::image(op::SET_COLOUR_IMAGE, format, 320, address)
}

const fn texture(format: Format, address: u32) -> u64 {
    rdp::image(op::SET_TEXTURE_IMAGE, format, 32, address)
}

/// A tile with rows of 64 bytes.
const fn tile(index: u8, format: Format, address: u32) -> u64 {
    rdp::set_tile(index, format, address, 64, CLAMP)
}

const fn area(opcode: u8, index: u8, last: [u16; 2]) -> u64 {
    rdp::tile_area(opcode, index, [0, 0], last)
}

const fn scissor_from(left: u16) -> u64 {
    rdp::scissor([left, 0], [320, 240])
}

/// All that a triangle needs, with 32 by 16 texels as tile 0.
const SET_UP: [u64; 13] = [
    target(Format::Rgba16, 0x10_0000),
    rdp::command(op::SET_DEPTH_IMAGE, 0x20_0000),
    scissor_from(0),
    modes(mode::CUT_OUT),
    rdp::combiner(Source::ShadedTexel, Source::Texel),
    colour(op::SET_FOG_COLOUR),
    colour(op::SET_BLEND_COLOUR),
    colour(op::SET_FILL_COLOUR),
    texture(Format::Rgba16, 0x30_0000),
    tile(0, Format::Rgba16, 0),
    area(op::LOAD_TILE, 0, [31, 15]),
    tile(7, Format::Rgba16, 0),
    SYNC_TILE,
];

/// The words of commands that are given by their first.
fn words(commands: &[u64]) -> Vec<u64> {
    let whole = |&first: &u64| {
        // Were the rest taken for commands, they would be unknown ones.
        let rest = std::iter::repeat(0x11 << 56);
        let count = rdp::word_count(rdp::opcode(first));
        [first].into_iter().chain(rest).take(count)
    };
    commands.iter().flat_map(whole).collect()
}

fn broken(lists: &[&[u64]]) -> Vec<Rule> {
    let mut validator = Validator::new();
    for words in lists {
        validator.feed(words);
        validator.end_list();
    }
    validator.findings().iter().map(|f| f.rule).collect()
}

fn after_set_up(commands: &[u64]) -> Vec<Rule> {
    broken(&[&words(&[&SET_UP, commands, &[SYNC_FULL]].concat())])
}

/// Checks that `list` breaks `rules` with `wrong` in it, and nothing with `right`.
#[track_caller]
fn check<T, const N: usize>(rules: &[Rule], [wrong, right]: [T; 2], list: impl Fn(T) -> [u64; N]) {
    assert_eq!(after_set_up(&list(wrong)), rules);
    assert_eq!(after_set_up(&list(right)), []);
}

#[test]
fn lists_are_whole_and_end_at_their_full_sync() {
    let drawing = words(&[&SET_UP[..], &[TRIANGLE]].concat());
    let whole = [&drawing[..], &[SYNC_FULL]].concat();
    assert_eq!(broken(&[&whole, &[], &whole]), []);
    assert_eq!(broken(&[&drawing]), [Rule::NoFullSync]);
    assert_eq!(
        broken(&[&drawing[..drawing.len() - 1], &[SYNC_FULL]]),
        [Rule::Truncated]
    );
    assert_eq!(broken(&[&[SYNC_FULL, 0]]), [Rule::AfterFullSync]);
    check(&[Rule::UnknownCommand], [0x31 << 56, 0], |word| [word]);
}

#[test]
fn a_finding_is_the_same_however_the_words_are_cut() {
    let fog = colour(op::SET_FOG_COLOUR);
    let list = words(&[TRIANGLE, TRIANGLE, fog, TRIANGLE, fog, SYNC_FULL]);
    for size in 1..=list.len() {
        let mut validator = Validator::new();
        validator.feed(&[&SET_UP[..], &[SYNC_FULL]].concat());
        validator.end_list();
        list.chunks(size).for_each(|chunk| validator.feed(chunk));
        validator.end_list();
        let texts: Vec<_> = validator.findings().iter().map(|f| f.to_string()).collect();
        let expected = "list 1, command 2 (set fog colour, 0x3800000080808080): earlier drawing may \
            still be using what this changes (and 1 more like it)\nhelp: send a pipe sync first";
        assert_eq!(texts, [expected]);
    }
}

#[test]
fn pipe_syncs() {
    let others = [op::SET_ENVIRONMENT_COLOUR, op::SET_CONVERT, op::SET_KEY_R].map(colour);
    for &change in SET_UP[..9]
        .iter()
        .chain(&others)
        .filter(|&&c| c != scissor_from(0))
    {
        check(&[Rule::NoPipeSync], [SYNC_TILE, SYNC_PIPE], |sync| {
            [TRIANGLE, sync, change]
        });
    }
    let primitive = [op::SET_PRIMITIVE_COLOUR, op::SET_PRIMITIVE_DEPTH].map(colour);
    assert_eq!(
        after_set_up(&[TRIANGLE, scissor_from(0), primitive[0], primitive[1]]),
        []
    );
    assert_eq!(
        after_set_up(&[TRIANGLE, SYNC_TILE, SYNC_LOAD, SET_UP[8]]),
        []
    );
}

#[test]
fn tile_syncs() {
    let rule = &[Rule::NoTileSync];
    for change in [
        tile(0, Format::Rgba16, 0),
        area(op::SET_TILE_SIZE, 0, [7, 7]),
    ] {
        check(rule, [SYNC_PIPE, SYNC_TILE], |sync| {
            [TRIANGLE, sync, change]
        });
    }
    check(rule, [0, 1], |index| {
        [TRIANGLE, tile(index, Format::Rgba16, 0)]
    });
    check(rule, [SYNC_LOAD, SYNC_TILE], |sync| {
        [rdp::load_block(7, 16), sync, tile(7, Format::Rgba16, 0)]
    });
}

#[test]
fn load_syncs() {
    check(&[Rule::NoLoadSync], [SYNC_TILE, SYNC_LOAD], |sync| {
        [TRIANGLE, sync, rdp::load_block(7, 16)]
    });
}

#[test]
fn unset_state() {
    let drawing = [TRIANGLE, SYNC_PIPE, modes(mode::FILL), FILLED, SYNC_FULL];
    assert_eq!(broken(&[&words(&[&SET_UP[..], &drawing].concat())]), []);
    for missing in 0..10 {
        let mut list = [&SET_UP[..], &drawing].concat();
        let setter = rdp::opcode(list.remove(missing));
        assert_eq!(broken(&[&words(&list)]).first(), Some(&Rule::Unset(setter)));
    }
    check(&[Rule::Unset(op::SET_TILE_SIZE)], [7, 0], |index| {
        [TRIANGLE | index << 48]
    });
    let primitive = rdp::combiner(Source::Primitive, Source::One);
    let environment = rdp::combiner(Source::ShadedTexel, Source::One) | 1 << 32;
    for (setter, reader) in [
        (op::SET_PRIMITIVE_COLOUR, primitive),
        (op::SET_ENVIRONMENT_COLOUR, environment),
        (
            op::SET_PRIMITIVE_DEPTH,
            modes(mode::OPAQUE | PRIMITIVE_DEPTH),
        ),
    ] {
        check(&[Rule::Unset(setter)], [0, colour(setter)], |set| {
            [set, reader, TRIANGLE]
        });
    }
}

#[test]
fn shapes_have_what_the_modes_read() {
    for (rule, part) in [
        (Rule::NoShade, 4),
        (Rule::NoTextureCoordinates, 2),
        (Rule::NoDepth, 1),
    ] {
        check(&[rule], [part, 0], |part| {
            [TRIANGLE, TRIANGLE - (part << 56)]
        });
    }
}

#[test]
fn sampled_tmem_has_been_loaded() {
    let rule = &[Rule::TexelsNotLoaded];
    check(rule, [16, 15], |last| {
        [area(op::SET_TILE_SIZE, 0, [31, last]), TRIANGLE]
    });
    check(rule, [32, 16], |height| {
        let wrap = [32, height].map(|size| Wrap::Repeat.bits(size));
        [rdp::set_tile(0, Format::Rgba16, 0, 64, wrap), TRIANGLE]
    });
    check(rule, [512, 1536], |texels| {
        [
            rdp::load_block(7, texels),
            tile(0, Format::Rgba32, 0),
            TRIANGLE,
        ]
    });
}

#[test]
fn indexed_textures_have_their_palette() {
    let list = |(bits, load)| {
        let (palette, indexed) = (
            tile(6, Format::Indexed4, 2048),
            tile(0, Format::Indexed4, 0),
        );
        let fill = area(op::LOAD_PALETTE, 6, [15, 0]);
        [
            palette,
            fill,
            load,
            indexed,
            modes(mode::OPAQUE | bits),
            TRIANGLE,
        ]
    };
    let [all, half] = [2048, 1024].map(|texels| (mode::PALETTE, rdp::load_block(7, texels)));
    check(&[Rule::PaletteNotLoaded], [all, half], list);
    check(&[Rule::PaletteMode], [(0, 0), half], list);
}

#[test]
fn drawing_stays_in_its_image() {
    let rule = &[Rule::ScissorBeyondImage];
    check(rule, [321, 320], |right| {
        [rdp::scissor([0, 0], [right, 240]), TRIANGLE]
    });
    check(rule, [320, 319], |last| {
        [modes(mode::FILL), rdp::fill_rectangle([0, 0], [last, 9])]
    });
    let last = (4 << 20) - 320 * 240 * 2;
    for opcode in [op::SET_COLOUR_IMAGE, op::SET_DEPTH_IMAGE] {
        check(&[Rule::ImageBeyondMemory], [last + 64, last], |address| {
            [rdp::image(opcode, Format::Rgba16, 320, address), TRIANGLE]
        });
    }
}

#[test]
fn images_are_aligned() {
    for opcode in [op::SET_COLOUR_IMAGE, op::SET_DEPTH_IMAGE] {
        check(&[Rule::ImageAlignment], [32, 64], |address| {
            [rdp::command(opcode, address)]
        });
    }
    check(&[Rule::TextureAlignment], [4, 8], |address| {
        [texture(Format::Rgba16, address)]
    });
}

#[test]
fn fill_mode() {
    let fill = |bits| [modes(mode::FILL | bits), FILLED];
    check(&[Rule::FillReadsImage], [mode::READ_IMAGE, 0], fill);
    check(&[Rule::FillUsesDepth], [mode::TEST_DEPTH, 0], fill);
    check(
        &[Rule::FillUsesDepth],
        [mode::WRITE_DEPTH, mode::WRITE_DEPTH | PRIMITIVE_DEPTH],
        fill,
    );
    let after = |command| [command, modes(mode::FILL), FILLED];
    check(
        &[Rule::FillFourBit],
        [Format::Intensity4, Format::Intensity8].map(|f| target(f, 0)),
        after,
    );
    check(&[Rule::FillScissor], [2, 4].map(scissor_from), after);
}

#[test]
fn copy_mode() {
    let after = |command| [command, modes(COPY), TEXTURED];
    check(
        &[Rule::CopyThirtyTwoBit],
        [Format::Rgba32, Format::Rgba16].map(|f| target(f, 0)),
        after,
    );
    check(&[Rule::CopyScissor], [4, 0].map(scissor_from), after);
}

#[test]
fn texture_loads() {
    check(
        &[Rule::LoadFourBit],
        [Format::Indexed4, Format::Indexed8],
        |format| [texture(format, 0), area(op::LOAD_TILE, 7, [7, 7])],
    );
    let load = |(address, texels)| [texture(Format::Rgba16, address), rdp::load_block(7, texels)];
    check(
        &[Rule::TextureAlignment, Rule::LoadMisaligned],
        [(0x14, 29), (0x18, 29)],
        load,
    );
    for harmless in [(0x14, 28), (0x1C, 29)] {
        assert_eq!(after_set_up(&load(harmless)), [Rule::TextureAlignment]);
    }
    check(&[Rule::LoadTooLong], [(0, 2049), (0, 2048)], load);
    check(&[Rule::LoadBeyondTmem], [64, 63], |last| {
        [area(op::LOAD_TILE, 7, [31, last])]
    });
}

#[test]
fn palette_loads() {
    let load = |(format, address, first)| {
        let load = rdp::tile_area(op::LOAD_PALETTE, 6, [first, 0], [15, 0]);
        [texture(format, 0), tile(6, Format::Indexed4, address), load]
    };
    let right = (Format::Rgba16, 2048, 15);
    check(
        &[Rule::LoadFourBit],
        [(Format::Indexed4, 2048, 0), right],
        load,
    );
    check(
        &[Rule::PaletteInLowerHalf],
        [(Format::Rgba16, 1024, 0), right],
        load,
    );
    check(
        &[Rule::PaletteBackwards],
        [(Format::Rgba16, 2048, 16), right],
        load,
    );
}

#[test]
fn two_cycle_hazards() {
    let shaded = rdp::combiner(Source::Shade, Source::Shade);
    let plain = mode::BLENDED | TWO_CYCLE;
    let draw = |(bits, combiner)| [modes(bits), combiner, TRIANGLE];
    let clean = (plain, shaded);
    check(
        &[Rule::TwoCycleAlphaCompare],
        [(plain | mode::TEST_ALPHA, shaded), clean],
        draw,
    );
    // The weight of the blender's second cycle, and then of its first.
    let by_shade = [24, 26].map(|start| (plain | 2 << start, shaded));
    check(&[Rule::TwoCycleShadeAlpha], by_shade, draw);
    // The first texture is added as code 2 in the combiner's second cycle, and as 1 in its first.
    let textured = [shaded & !(7 << 6) | 2 << 6, shaded & !(7 << 15) | 1 << 15];
    check(
        &[Rule::TwoCycleTexel],
        textured.map(|combiner| (plain, combiner)),
        draw,
    );
}

#[test]
fn noise_is_reported_in_few_findings() {
    let mut random = oorandom::Rand64::new(1);
    let noise: Vec<_> = (0..20_000).map(|_| random.rand_u64()).collect();
    assert!((50..400).contains(&broken(&[&noise]).len()));
}
