//! Sounds and songs, as `import` and a game's build take them.

use std::fs;

use diorama_cli::gallery;
use diorama_cli::game::{Game, Start};
use hound::WavReader;

use crate::support::{HamletCopy, assert_exit, diorama};

const BEEP: &str = "[[layer]]\nwave = 'sine'\npitch = 500\nlength = 0.5";

#[test]
fn import_says_what_a_file_became_and_saves_what_the_console_plays() {
    let folder = tempfile::tempdir().unwrap();
    let [recipe, first, second] =
        ["beep.toml", "first.wav", "second.wav"].map(|it| folder.path().join(it));
    fs::write(&recipe, BEEP).unwrap();
    let fanfare = gallery().join("assets/music/fanfare.mid");
    for (file, option, preview, facts) in [
        (
            &fanfare,
            "--variation=1",
            &first,
            [
                ": a song\n",
                "instruments: ",
                " of 32 voices",
                "does not loop",
            ],
        ),
        (
            &recipe,
            "--variation=0",
            &first,
            [": a sound\n", "0:00.5", "KiB of ROM", "peaks at -"],
        ),
        (
            &first,
            "--song",
            &second,
            [
                ": a song\n",
                "mono, in 1 voice",
                "back to 0:00.000",
                "peaks at -",
            ],
        ),
    ] {
        let output = diorama(&["import", option, "--preview"])
            .args([preview, file])
            .output();
        assert_exit(&output.unwrap(), 0, &facts);
    }
    let mut wav = WavReader::open(&first).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().sample_rate), (2, 32_000));
    let left = Vec::from_iter(wav.samples::<i16>().step_by(2).map(Result::unwrap));
    let cycles = left[1600..8000]
        .windows(2)
        .filter(|it| it[0] < 0 && it[1] >= 0);
    assert!((99..=101).contains(&cycles.count()), "500 Hz for 0.2 s");
}

#[test]
fn a_game_names_its_audio_and_follows_each_edit() {
    let game = HamletCopy::new();
    let open = || Game::open(game.0.path(), &Start::default()).map(drop);
    let refuses = |parts: &[&str]| {
        let error = format!("{:#}", open().unwrap_err());
        assert!(parts.iter().all(|it| error.contains(it)), "{error}");
    };
    game.write("assets/messages/bell.txt", "== ring\n{voice Big_Bell}Dong");
    game.write("assets/hud/bell.toml", "steps = [\n{ sound = 'big bell' }]");
    refuses(&["bell.txt: line 2: there is no sound `Big_Bell`"]);
    game.write("assets/sounds/Big bell.toml", BEEP);
    open().unwrap();
    let names = fs::read_to_string(game.path(".generated/names.rs")).unwrap();
    for constant in [
        r#"BIG_BELL: ::diorama::Sound = ::diorama::Sound::named("big_bell");"#,
        r#"BREAK: ::diorama::Sound = ::diorama::Sound::named("break_");"#,
        r#"VILLAGE: ::diorama::Song = ::diorama::Song::named("village");"#,
    ] {
        assert!(names.contains(constant), "{constant}");
    }

    game.write("assets/sounds/coin.mp3", "");
    refuses(&["coin.mp3: this kind of file", "export it as WAV"]);
    game.write("assets/sounds/coin.wav", "no recording");
    refuses(&["coin.wav: this is not a whole WAV"]);
    game.remove("assets/sounds/coin.wav");
    game.remove("assets/sounds/coin.mp3");
    game.write("assets/music/village.toml", "volume = 900");
    refuses(&["village.toml: line 1: `volume` is 900"]);
    game.remove("assets/music/village.toml");
    game.edit("game.toml", "title =", "sound_font = 'band.sf2'\ntitle =");
    refuses(&["band.sf2: cannot read the file"]);
    let import = diorama(&["import"])
        .arg(game.path("assets/music/village.mid"))
        .output();
    assert_exit(&import.unwrap(), 1, &["band.sf2: cannot read the file"]);
}
