use diorama_formats::rdp::{Format, Wrap};
use diorama_formats::tmem;

use super::*;

fn modes(bits: u64) -> u64 {
    rdp::command(op::SET_OTHER_MODES, bits)
}

fn screen_at(depth: u64) -> [u64; 2] {
    [
        rdp::command(op::SET_PRIMITIVE_DEPTH, depth << 16),
        rdp::fill_rectangle([0; 2], [320, 240]),
    ]
}

fn milliseconds(words: &[u64]) -> f64 {
    Model::default().cost(words).total() / rates::MILLISECOND
}

#[track_caller]
fn assert_near(found: f64, measured: f64) {
    assert!((found - measured).abs() < 0.002, "{found} ms");
}

#[test]
fn full_screens_take_what_a_console_took() {
    let two_cycles = 1 << 52;
    for (bits, measured) in [
        (mode::PLAIN, 1.309),
        (mode::PLAIN | two_cycles, 2.543),
        (mode::FLAT, 2.881),
        (mode::OPAQUE, 4.144),
        (mode::OPAQUE | mode::READ_IMAGE | two_cycles, 5.329),
    ] {
        assert_near(
            milliseconds(&[&[modes(bits)][..], &screen_at(9)].concat()),
            measured,
        );
    }
}

#[test]
fn what_is_solid_hides_what_follows() {
    let pair = |bits, first, second| {
        milliseconds(&[&[modes(bits)][..], &screen_at(first), &screen_at(second)].concat())
    };
    assert_near(pair(mode::OPAQUE, 5, 9), 4.144 + 1.708);
    assert_near(pair(mode::OPAQUE, 9, 5), 2.0 * 4.144);
}

#[test]
fn a_cut_out_hides_only_where_its_texture_is_solid() {
    // From (0, 0) to (128, 2), at a depth of 5. Each pixel is half a texel on.
    let first = rdp::command(op::TRIANGLE | 3, 1 << 55 | 8 << 32 | 8 << 16);
    let texture = [32767 << 16, 16 << 48, 0, 0, 0, 0, 0, 0];
    let band = [&[first, 0, 0, 128 << 48][..], &texture, &[5 << 48, 0]].concat();
    let load = tmem::load(64, 128, Format::Rgba16, [64, 1], [Wrap::Clamp; 2]);
    let cycles = |solid_texels: usize| {
        let mut model = Model::default();
        model.store(
            64,
            &Vec::from_iter((0..128).map(|it| u8::from(it < 2 * solid_texels))),
        );
        let [front, back] = [mode::CUT_OUT, mode::OPAQUE].map(|it| [modes(it)]);
        let cost = model.cost(&[&load[..], &front, &band, &back, &screen_at(9)].concat());
        [Work::CutOut, Work::Solid].map(|it| cost.cycles[it as usize].round())
    };
    let saved = Rates::of(mode::OPAQUE).shown - Rates::of(mode::OPAQUE).hidden;
    let ([clear, uncovered], [half, covered]) = (cycles(0), cycles(32));
    assert!((half - clear - 16.0 * saved).abs() < 2.0, "{half} {clear}");
    assert!(
        (uncovered - covered - 14.0 * saved).abs() < 2.0,
        "{uncovered} {covered}"
    );
}

#[test]
fn a_triangle_has_its_area_within_the_scissor_and_its_slope_in_depth() {
    // Its corners are at (0, 0), (100, 100) and (0, 100), and its depth is its x.
    let first = rdp::command(op::TRIANGLE | 1, 1 << 55 | 400 << 32 | 400 << 16);
    let triangle = [first, 0, 0, 1 << 16, 1 << 16, 0];
    let cost = |before: &[u64]| {
        Model::default().cost(&[&[modes(mode::OPAQUE)], before, &triangle].concat())
    };
    let solid = Work::Solid as usize;
    assert_eq!(cost(&[]).pixels[solid], 100 * 101 / 2);
    assert_eq!(
        cost(&[rdp::scissor([0, 0], [320, 10])]).pixels[solid],
        10 * 11 / 2
    );

    let behind = |depth| cost(&screen_at(depth)).cycles[solid];
    assert!(behind(0) < behind(50) && behind(50) < behind(100));
    assert_eq!(behind(101), behind(999));
}

#[test]
fn loads_fills_and_syncs_cost_by_their_size() {
    let cost = Model::default().cost(&[
        rdp::SYNC_LOAD,
        rdp::load_block(7, 2048),
        rdp::SYNC_PIPE,
        modes(mode::FILL),
        rdp::fill_rectangle([0; 2], [319, 9]),
    ]);
    let cycles = |work: Work| cost.cycles[work as usize];
    assert_eq!(cycles(Work::Loads), 15.0 + 2.0 * 512.0);
    assert_eq!(cycles(Work::Fills), 10.0 * (15.0 + 2.0 * 80.0));
    assert_eq!(cycles(Work::Commands), 25.0 + 50.0 + 2.0 * 5.0);
}
