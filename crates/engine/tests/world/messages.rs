//! What a player sees of messages, and what their scripts get.

use std::sync::LazyLock;

use diorama::draw::{Area, Bitmap, Flat};
use diorama::evt::Code;
use diorama::prelude::*;
use diorama::{Bundle, Buttons, Contents, Engine, Game, Header, Image, Map, Mode, Pad};
use diorama_formats::message::{Font, Glyph};
use diorama_importers::Name;
use diorama_importers::text::{Sources, Text, import_text};

use crate::rig::*;

const SCRIPT: &str = "
== pages
One{pause 1} two{wait} three

Four

{no_rewind}Five
== slow
Quick {no_hurry}slow{/no_hurry} quick{close}
== ask
Well?{yield}
== options
> Red
> Green {first}
> Blue {cancel}
== reply
{voice low high}{volume 50}Very well, then.
== blanks
{$name}/{$price}/{$thing}
== thing
{red}odd{pause 9}
{$price}
== scrolls
{instant}1{br}2{br}3{scroll 1}4
";
const PAGES: Message = Message::new(0, 0);
const SLOW: Message = Message::new(0, 1);
const ASK: Message = Message::new(0, 2);
const OPTIONS: Message = Message::new(0, 3);
const REPLY: Message = Message::new(0, 4);
const BLANKS: Message = Message::new(0, 5);
const THING: Message = Message::new(0, 6);
const SCROLLS: Message = Message::new(0, 7);
const NAME: Blank = Blank(0);
const PRICE: Blank = Blank(1);
const INSERT: Blank = Blank(2);

const GLYPHS: Bundle = Bundle(0);
/// An image's bundle is this plus its number.
const IMAGES: u16 = 100;
const IDLE: Animation = Animation::new(Bundle(50), 0);
const TALK: Animation = Animation::new(Bundle(50), 1);

static TEXT: LazyLock<Text> = LazyLock::new(|| {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("messages.txt");
    std::fs::write(&file, SCRIPT).unwrap();
    let font = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/fonts/main.txt");
    let sources = Sources {
        files: vec![(Name::new("talk"), file)],
        fonts: vec![(Name::new("main"), font.into())],
        sounds: ["low", "high"].map(Name::new).into(),
        ..Sources::default()
    };
    import_text(&sources).unwrap()
});

/// A game whose map has just started `script`.
fn game(script: &'static Code<World>) -> Rig {
    let image = |number| Bitmap {
        bundle: Bundle(IMAGES + number),
        size: [14; 2],
        cell: [14; 2],
        ..Bitmap::default()
    };
    let game = Box::leak(Box::new(Game {
        images: Vec::from_iter((0..Image::OWN.len() as u16).map(image)).leak(),
        text: diorama::Text {
            glyphs: GLYPHS,
            glyph_count: TEXT.glyph_count,
            messages: Bundle(1),
            files: 1,
            faces: &TEXT.faces,
            blanks: &["name", "price", "thing"],
        },
        ..GAME
    }));
    let floor = ground([-900.0, 0.0], [900.0, 0.0]);
    let mut rig = Rig::new(&[map(script, floor, &[], &[(Vec3::ZERO, 0.0)])]);
    rig.engine = Engine::new(game, Destination::new(Map(0), Entry(0)));
    rig.bundles = vec![TEXT.glyphs.clone(), TEXT.bundles[0].clone()];
    rig.until(REST, |rig| rig.engine.mode() == Mode::World);
    rig
}

impl Rig {
    /// Each piece of the picture that is from a bundle, with its part, first texel and area.
    fn pieces(&self, wanted: Bundle) -> Vec<(u8, [u8; 2], Area)> {
        let picture = self.picture(1.0);
        let pieces = picture
            .flats
            .all()
            .unwrap()
            .iter()
            .filter_map(|flat| match *flat {
                Flat::Piece {
                    part,
                    bundle,
                    rectangle,
                } if bundle == wanted => {
                    let [corner, size] =
                        [rectangle.corner, rectangle.size].map(|it| it.map(i16::from));
                    Some((part, rectangle.from, Area { corner, size }))
                }
                _ => None,
            });
        pieces.collect()
    }

    /// The characters on the screen. Spaces are not drawn.
    fn words(&self) -> String {
        let font = Font {
            store: &self.bundles,
            bundle: GLYPHS,
            count: TEXT.glyph_count,
        };
        let character = |(part, texel, _)| {
            let mut glyphs = (0..).map_while(|number| font.glyph(number));
            let is_it = |it: &Glyph| (it.sheet, it.from) == (part, texel) && it.size[0] > 0;
            glyphs.find(is_it).unwrap().character()
        };
        self.pieces(GLYPHS).into_iter().map(character).collect()
    }

    /// Taps `buttons`, lets things settle, and gives the words.
    fn tap(&mut self, buttons: Buttons) -> String {
        self.hold(Pad { buttons, ..REST }, 1);
        self.hold(REST, 50);
        self.words()
    }

    fn until_words(&mut self, words: &str) -> u32 {
        self.until(REST, |rig| rig.words() == words)
    }
}

#[test]
fn a_message_prints_waits_and_pages_back_and_forth() {
    evt! {
        script main() { thread { wait(1.secs()); show_message(PAGES); log("closed"); } }
    }
    let mut rig = game(main.code());
    rig.until_words("O");
    assert_eq!(rig.until_words("One"), 4);
    assert_eq!(rig.until_words("Onetwo"), 60 + 8);
    assert_eq!(rig.tap(Buttons::Z), "Onetwo");
    for (buttons, words) in [
        (Buttons::A, "Onetwothree"),
        (Buttons::A, "Four"),
        (Buttons::Z, "Onetwothree"),
        (Buttons::B, "Four"),
        (Buttons::A, "Five"),
        (Buttons::Z, "Five"),
    ] {
        assert_eq!((&*rig.tap(buttons), &*rig.log), (words, ""));
    }

    // The stick does nothing meanwhile, and the press that closes it is no jump.
    assert_eq!(rig.hold(RIGHT, 20), Vec3::ZERO);
    for _ in 0..40 {
        assert_eq!(rig.hold(with_a(REST), 1), Vec3::ZERO);
    }
    assert_eq!((&*rig.words(), &*rig.log), ("", "closed\n"));
    assert!(rig.hold(RIGHT, 20).x > 20.0);
}

#[test]
fn a_press_hurries_all_but_what_may_not_be_hurried() {
    evt! {
        script main() { thread { wait(1.secs()); show_message(SLOW); show_message(SCROLLS); } }
    }
    let mut rig = game(main.code());
    rig.until_words("Q");
    rig.hold(with_a(REST), 1);
    assert_eq!(rig.words(), "Quick");
    assert_eq!(rig.until_words("Quickslo"), 5);
    rig.until_words("123");
    rig.hold(REST, 10);
    assert_eq!(rig.words(), "234");
}

#[test]
fn a_choice_gives_its_option_and_the_speech_goes_on() {
    evt! {
        script main() {
            thread {
                loop {
                    show_message(ASK);
                    match choose(OPTIONS) {
                        0 => { log("red"); continue_speech(REPLY); }
                        1 => { log("green"); end_speech(); }
                        _ => log("blue"),
                    }
                }
            }
        }
    }
    let mut rig = game(main.code());
    for (pads, expected) in [
        (&[with_a(REST)][..], "green"),
        (
            &[Pad {
                buttons: Buttons::B,
                ..REST
            }],
            "blue",
        ),
        // A stick that is held moves once, and the cursor goes round.
        (
            &[
                stick(0, -80),
                stick(0, -30),
                stick(0, -80),
                REST,
                stick(0, -80),
                with_a(REST),
            ],
            "red",
        ),
    ] {
        rig.until_words("Well?RedGreenBlue");
        rig.log.clear();
        pads.iter().for_each(|&pad| _ = rig.hold(pad, 3));
        rig.hold(REST, 10);
        assert_eq!(rig.log.trim(), expected);
    }
    rig.orders.clear();
    rig.until_words("Verywell,then.");
    let blips = Vec::from_iter(rig.cues().map(|cue| (Sound(cue.sound), cue.volume)));
    assert_eq!(
        blips[..2],
        ["low", "high"].map(|name| (Sound::named(name), 50))
    );
}

#[test]
fn what_fills_a_blank_is_never_a_tag() {
    evt! {
        script main() {
            fill_text(NAME, "{red}Zoë\n日\u{E6}");
            fill_number(PRICE, i32::MIN);
            fill_message(INSERT, THING);
            thread { show_message(BLANKS); }
        }
    }
    let mut rig = game(main.code());
    assert!(rig.until_words("{red}Zoë??æ/-2147483648/odd-2147483648") < 90);
}

#[test]
fn a_label_follows_its_blanks_however_many_others_there_are() {
    evt! {
        script main() {
            fill_number(PRICE, 12);
            add_hud_text(THING, 50.0, 20.0);
            thread {
                wait(2.secs());
                fill_number(PRICE, 345);
                wait(1.secs());
                for number in 100..200 { add_hud_number(number, 50.0, 50.0); }
            }
        }
    }
    let mut rig = game(main.code());
    // Each is drawn over its shadow.
    assert_eq!(rig.words(), "odd12odd12");
    rig.until(REST, |rig| rig.words() == "odd345odd345");
    rig.hold(REST, 70);
    let numbers = String::from_iter((100..200).map(|it| format!("{it}{it}")));
    for _ in 0..2 {
        assert_eq!(rig.words(), format!("odd345odd345{numbers}"));
    }
}

#[test]
fn a_bubble_follows_its_speaker_who_talks_while_it_prints() {
    evt! {
        script main() {
            let moth = add_figure(IDLE, 0.0, 0.0, 0.0);
            thread {
                wait(1.secs());
                let speech = spawn say(moth);
                while animation_of(moth) != TALK { wait(1.ticks()); }
                while animation_of(moth) != IDLE { wait(1.ticks()); }
                log("pause");
                lerp x in -300.0..300.0 over 4.secs() { move_figure(moth, x, x * x / 300.0, 0.0); }
                kill(speech);
                while is_message_open() { wait(1.ticks()); }
                log("gone");
            }
        }

        script say(moth: Figure) { speak_with(moth, TALK, IDLE, PAGES); }
    }
    let mut rig = game(main.code());
    rig.until(REST, |rig| rig.log == "pause\n");
    assert_eq!(rig.words(), "One");
    let mut tails = Vec::new();
    while !rig.log.contains("gone") {
        let pieces = |image: Image| rig.pieces(Bundle(IMAGES + image.0));
        let all = [Image::BOX_SPEECH, Image::BOX_TAIL, Image::ARROW_DOWN].map(pieces);
        for (.., Area { corner, size }) in all.concat() {
            let margin = Area::SAFE.corner;
            let is_safe = |axis: usize| {
                corner[axis] >= margin[axis]
                    && corner[axis] + size[axis] <= margin[axis] + Area::SAFE.size[axis]
            };
            assert!(is_safe(0) && is_safe(1), "{corner:?} {size:?}");
        }
        tails.extend(all[1].iter().map(|(.., area)| area.corner[0] / 4));
        rig.hold(REST, 1);
    }
    assert!(tails[5] < 60 && tails[230] > 240, "{tails:?}");
    assert_eq!(rig.words(), "");
}

#[test]
fn a_speaker_plays_its_sprites_talk_and_then_what_it_was_playing() {
    const DANCE: Animation = Animation::new(Bundle(2), 0);
    const CHAT: Animation = Animation::new(Bundle(2), 1);
    evt! {
        script main() {
            thread {
                wait(1.secs());
                let doll = add_figure(DANCE, 50.0, 0.0, 0.0);
                thread { speak_to(doll, Figure::PLAYER, REPLY); }
                while animation_of(doll) != CHAT { wait(1.ticks()); }
                while animation_of(doll) != DANCE { wait(1.ticks()); }
                log("said");
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let art = folder.path().join("doll.svg");
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><g id="a"><rect width="9" height="9"/></g></svg>"#;
    std::fs::write(&art, svg).unwrap();
    let description = "animations = { dance.ticks = 9, talk.ticks = 9 }";
    std::fs::write(art.with_extension("toml"), description).unwrap();
    let parts = diorama_importers::import_sprite(&art).unwrap().parts;
    let mut rig = game(main.code());
    (rig.bundles).push(Vec::from_iter(parts.iter().map(|part| part.to_vec())));
    rig.until(REST, |rig| rig.log == "said\n");
    assert_eq!(rig.words(), "Verywell,then.");
}

#[test]
fn a_misuse_stops_its_script_and_frees_the_player() {
    evt! {
        script main() {
            thread { show_message(BLANKS); }
            thread { choose(ASK); }
            thread { show_message(const { Message::new(0, 99) }); }
            thread { end_speech(); }
            thread { fill_text(NAME, "a name that is far too long for any blank"); }
            thread { wait(5.ticks()); show_message(ASK); }
        }
    }
    let mut rig = game(main.code());
    rig.hold(REST, 30);
    for cause in [
        "nothing has filled its blank `{$name}`",
        "`choose` shows the messages that have options",
        "there is no such message",
        "no message is being held open",
        "longer than the 32 bytes",
    ] {
        assert!(rig.log.contains(cause), "{cause}\n{}", rig.log);
    }
    assert!(rig.hold(RIGHT, 20).x > 20.0);
}

#[test]
fn a_battle_has_messages_of_its_own() {
    mod battle {
        use diorama::battle::prelude::*;

        use super::REPLY;

        evt! {
            in diorama::evt::Shared<Battle>;

            pub script brawl() { show_message(REPLY); log("read"); }
            pub script ring() {}
        }
    }
    static HEADERS: [Header; 2] = [
        Header::Battle(Contents {
            main: battle::brawl.code(),
            exports: &[],
        }),
        Header::Battle(Contents {
            main: battle::ring.code(),
            exports: &[],
        }),
    ];
    evt! {
        script main() {
            thread {
                show_message(ASK);
                visit_stage(const { BattleArea(3) }, const { Stage(4) });
                wait(99.secs());
            }
        }
    }
    let mut rig = game(main.code());
    rig.others = vec![(3, &HEADERS[0]), (4, &HEADERS[1])];
    rig.until_words("Verywell,then.");
    rig.tap(Buttons::A);
    assert_eq!(rig.log, "read\n");
    rig.until_words("Well?");
}
