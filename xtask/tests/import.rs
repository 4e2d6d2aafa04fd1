//! The `import` command, as a maker runs it.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use diorama_importers::{Kind, import_sprite};
use glam::UVec2;
use image::buffer::ConvertBuffer;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, Pixel};

use crate::support::{assert_exit, assert_golden, diorama};

fn import(file: &Path) -> Output {
    diorama(&["import"]).arg(file).output().unwrap()
}

fn asset(file: &str) -> PathBuf {
    diorama_cli::hamlet().join("assets").join(file)
}

#[test]
fn it_says_what_an_asset_became() {
    for (file, fact) in [
        ("maps/village_green.glb", "entries: EAST, START\n"),
        (
            "sprites/pip.svg",
            "animations: FALL, IDLE, JUMP, RUN, TALK, WALK\n",
        ),
    ] {
        assert_exit(&import(&asset(file)), 0, &[fact, "size: "]);
    }
}

/// Has the program save the preview of `file` in `folder`, and gives the PNG's bytes.
fn preview(file: &Path, folder: &Path) -> Vec<u8> {
    let picture = folder.join("new folder/preview.png");
    let mut command = diorama(&["import", "--preview"]);
    assert_exit(&command.args([&picture, file]).output().unwrap(), 0, &[]);
    fs::read(picture).unwrap()
}

#[test]
fn the_console_draws_a_map() {
    let folder = tempfile::tempdir().unwrap();
    let png = preview(&asset("maps/village_green.glb"), folder.path());
    assert_golden(
        "preview-map",
        &image::load_from_memory(&png).unwrap().to_rgb8(),
    );
}

#[test]
fn the_console_plays_a_sprite_from_both_sides_and_in_each_palette() {
    let folder = tempfile::tempdir().unwrap();
    let art = folder.path().join("pip.svg");
    fs::copy(asset("sprites/pip.svg"), &art).unwrap();
    let description = "outline = 1.4
        palettes.green = { '#8457c4' = '#3f9f4f' }
        [animations]
        blink = { ticks = 6, keys.head = [{ at = 3, image = 'blink' }] }
        kick = { ticks = 6, keys.leg = [{ rotate = 0 }, { at = 1, rotate = -80, ease = 'Hold' }, { at = 5, rotate = -80 }] }";
    fs::write(art.with_extension("toml"), description).unwrap();
    let png = Cursor::new(preview(&art, folder.path()));
    let frames = PngDecoder::new(png).unwrap().apng().unwrap().into_frames();
    let frames = frames.collect_frames().unwrap();
    let ticks = frames
        .iter()
        .map(|it| (Duration::from(it.delay()).as_secs_f32() * 60.0).round());
    assert_eq!(Vec::from_iter(ticks), [1.0, 2.0, 3.0]);
    assert_ne!(frames[0].buffer(), frames[1].buffer());
    assert_golden("preview-sprite", &frames[2].buffer().convert());
}

#[test]
fn the_console_draws_an_image_of_many_pieces_as_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("images/noise.png");
    fs::create_dir(file.parent().unwrap()).unwrap();
    // Neighbours differ so much that a seam, a blur or a shift of one pixel would show.
    let source = image::RgbImage::from_fn(333, 250, |x, y| {
        image::Rgb([x * 83 + y * 7, y * 101, x * y].map(|level| level as u8))
    });
    source.save(&file).unwrap();
    let drawn = image::load_from_memory(&preview(&file, folder.path()))
        .unwrap()
        .to_rgb8();
    assert_eq!(drawn.dimensions(), source.dimensions());
    let worst = drawn
        .iter()
        .zip(source.iter())
        .map(|(a, b)| a.abs_diff(*b))
        .max();
    // Rounding to five bits, and then the dither.
    assert!(worst <= Some(13), "{worst:?}");

    let elsewhere = folder.path().join("noise.png");
    fs::rename(file, &elsewhere).unwrap();
    let output = diorama(&["import", "--image"])
        .arg(elsewhere)
        .output()
        .unwrap();
    assert_exit(&output, 0, &["an image\n", "333x250 pixels"]);
}

#[test]
fn other_peoples_pngs_are_drawn_as_they_are_and_refused_when_damaged() {
    let Some(samples) = std::env::var_os("DIORAMA_SAMPLES").map(PathBuf::from) else {
        // The test runner would hide what `eprintln!` says.
        return writeln!(
            std::io::stderr(),
            "DIORAMA_SAMPLES is not set: skipping its PNGs"
        )
        .unwrap();
    };
    let suite = samples.join("pngsuite").read_dir().unwrap();
    let mut files = Vec::from_iter(suite.map(|entry| entry.unwrap().path()));
    files.retain(|file| Kind::of(file).is_some());
    assert!(!files.is_empty());
    files.push(samples.join("kenney/coin.png"));

    let sprites = Vec::from_iter(files.iter().map(|file| import_sprite(file).unwrap()));
    let films = diorama_cli::preview::films(&Vec::from_iter(&sprites)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (file, film) in files.iter().zip(films) {
        let (source, picture) = (image::open(file).unwrap().to_rgba8(), &film.frames[0].0);
        let corner = film.feet.as_uvec2() - UVec2::new(source.width() / 2, source.height());
        let errors = picture.enumerate_pixels().map(|(x, y, drawn)| {
            let own = source.get_pixel_checked(x.wrapping_sub(corner.x), y.wrapping_sub(corner.y));
            let wanted = own
                .filter(|pixel| pixel[3] >= 128)
                .map_or(picture[(0, 0)], Pixel::to_rgb);
            (0..3)
                .map(|channel| drawn[channel].abs_diff(wanted[channel]))
                .max()
                .unwrap()
        });
        let errors = Vec::from_iter(errors.map(u32::from));
        let worst = *errors.iter().max().unwrap();
        let mean = errors.iter().sum::<u32>() as f32 / (source.width() * source.height()) as f32;
        println!("{}: worst {worst}, mean {mean:.1}", file.display());
        // A step of five bits is 8 of these. Dither adds one, and a full palette another.
        assert!(worst <= 24 && mean <= 8.0, "{}", file.display());

        let (mut bytes, copy) = (
            fs::read(file).unwrap(),
            folder.path().join(file.file_name().unwrap()),
        );
        let pixels = bytes.windows(4).position(|name| name == b"IDAT").unwrap();
        let cut = bytes[..pixels + 12].to_vec();
        bytes[pixels + 12] ^= 0x55;
        for damaged in [cut, bytes] {
            fs::write(&copy, damaged).unwrap();
            let refusal = import_sprite(&copy).unwrap_err().to_string();
            assert!(refusal.starts_with(&format!("{}: it is not a whole PNG", copy.display())));
        }
    }
}

#[test]
fn a_writer_sees_each_page_of_a_file_and_all_of_a_font() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gate.txt");
    let text =
        "== toll: sign\r\nHalt!\r\n\r\n{$price} {icon coin}, please.\r\n== pay\r\n> Yes\r\n> No";
    fs::write(&file, text).unwrap();
    assert_exit(&import(&file), 0, &["TOLL: sign, 216x16 pixels, 2 page(s)"]);
    let png = Cursor::new(preview(&file, folder.path()));
    let frames = PngDecoder::new(png).unwrap().apng().unwrap().into_frames();
    let frames = frames.collect_frames().unwrap();
    assert_eq!(frames.len(), 3);
    assert_golden("preview-message", &frames[1].buffer().convert());

    let font = diorama_cli::gallery().join("assets/fonts/quill.otf");
    assert_exit(&import(&font), 0, &["a font\n", "uvwxyzèé\n"]);
}

#[test]
fn a_missing_or_broken_asset_gives_the_cause_and_the_fix() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("broken.glb"), "glTF").unwrap();
    for (file, cause) in [
        ("missing.png", "cannot read the file"),
        ("broken.glb", "it is not valid glTF"),
        ("hero.toml", "a TOML file is not imported by itself"),
        ("map.blend", "this kind of file cannot be imported"),
    ] {
        let output = import(&folder.path().join(file));
        assert_exit(&output, 1, &[&format!("{file}: {cause}"), "\nhelp: "]);
    }
}
