//! Random sprites and icons, as SVG.

use fastrand::Rng;

/// Each image of a sprite, from the bottom up: its name, its middle and its radius.
const IMAGES: [(&str, [i32; 2], i32); 7] = [
    ("far_leg", [20, 50], 5),
    ("leg", [28, 50], 5),
    ("body", [24, 37], 12),
    ("head", [24, 17], 12),
    ("head.blink", [24, 17], 12),
    ("head.open", [24, 17], 12),
    ("arm", [30, 37], 5),
];
/// Each animation, and about how many ticks it lasts.
const ANIMATIONS: [(&str, u32); 8] = [
    ("idle", 60),
    ("walk", 32),
    ("run", 20),
    ("jump", 4),
    ("fall", 4),
    ("talk", 16),
    ("hurt", 12),
    ("attack", 30),
];

/// A drawing, and its TOML file.
pub fn sprite(rng: &mut Rng) -> (String, String) {
    let groups = IMAGES.map(|(name, middle, radius)| {
        format!("<g id=\"{name}\">{}</g>", blot(rng, middle, radius))
    });
    let mut keys = "height = 40\noutline = 1.4\ncolours = 16\n\n[components]\n\
        head.parent = \"body\"\narm.parent = \"body\"\n"
        .to_owned();
    for (name, ticks) in ANIMATIONS {
        keys += &format!("\n[animations.{name}]\nticks = {ticks}\n");
        let half = ticks / 2;
        for component in ["far_leg", "leg", "body", "arm"] {
            let turn = rng.i32(-25..25);
            keys += &format!(
                "keys.{component} = [{{ rotate = {turn} }}, {{ at = {half}, rotate = 0 }}]\n"
            );
        }
        let face = if name == "idle" { "blink" } else { "open" };
        keys += &format!("keys.head = [{{ at = {half}, image = \"{face}\" }}]\n");
    }
    (svg([48, 56], &groups.join("\n")), keys)
}

pub fn icon(rng: &mut Rng) -> String {
    svg([24, 24], &blot(rng, [12, 12], 11))
}

/// A lumpy shape with spots on it.
fn blot(rng: &mut Rng, [x, y]: [i32; 2], radius: i32) -> String {
    let mut shapes = String::new();
    for size in [radius, radius / 2, radius / 3] {
        let [x, y] = [x, y].map(|middle| middle + rng.i32(size - radius..=radius - size) / 2);
        let [wide, high] = [(); 2].map(|()| size as f32 * (1.0 - rng.f32() / 4.0));
        let colour = rng.u32(..1 << 24);
        shapes += &format!(
            "<ellipse cx=\"{x}\" cy=\"{y}\" rx=\"{wide}\" ry=\"{high}\" fill=\"#{colour:06x}\"/>"
        );
    }
    shapes
}

fn svg([width, height]: [u32; 2], shapes: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" stroke=\"#322\">\n{shapes}\n</svg>\n"
    )
}
