//! A game made of shapes, and the loop that plays it.

use diorama::draw::DrawList;
use diorama::evt::{Code, Scope};
use diorama::prelude::*;
use diorama::{
    Buttons, Contents, Engine, Fault, Game, Header, Kind, Loaded, Map, Mode, Pad, PlayerSprite,
    Request,
};
use diorama_audio::{Cue, Loop, Order};
use diorama_formats::layout::Layout;
use diorama_importers::layout;

/// The scope of every test's scripts.
pub struct Here;

impl Scope for Here {
    type Host = World;
}

impl diorama::evt::Private for Here {}

evt! {
    pub script nothing() {}
}

pub static GAME: Game = Game {
    images: &[],
    hud: diorama::Bundle(0),
    text: diorama::Text::EMPTY,
    overlays: &[
        (Kind::Map, "first"),
        (Kind::Map, "second"),
        (Kind::Map, "second_cellar"),
        (Kind::Battle, "brawl"),
        (Kind::Stage, "ring"),
        (Kind::Partner, "moth"),
        (Kind::Partner, "newt"),
        (Kind::Actor, "imp"),
        (Kind::Actor, "ogre"),
        (Kind::Effect, "puff"),
        (Kind::Entity, "chest"),
        (Kind::Entity, "spark"),
        (Kind::Actor, "hero"),
        (Kind::Actor, "moth"),
        (Kind::Actor, "newt"),
        (Kind::Screen, "chart"),
    ],
    player: PlayerSprite {
        sprite: 7,
        animations: [0, 1, 2, 0, 0, 4, 0, 1, 0, 0, 0, 3, 3, 4, 3, 3, 4, 4, 4],
    },
    ..Game::EMPTY
};

const WORDS: Message = Message::new(0, 0);
const PICTURE: diorama::draw::Bitmap = diorama::draw::Bitmap {
    bundle: diorama::Bundle(0),
    size: [16; 2],
    cell: [16; 2],
    lightness: 0,
    is_solid: false,
    has_solid_middle: false,
};

items! {
    APPLE: Ware::new(WORDS, Image(0)).heals(5, 1),
    KEY: Ware::key(WORDS, Image(0)),
    CHARM: Ware::badge(WORDS, Image(0), 2),
}

/// The same, with images and items.
pub static FURNISHED: Game = Game {
    images: &[PICTURE; Image::OWN.len()],
    items: diorama::Catalogue {
        wares: WARES,
        ..diorama::Catalogue::EMPTY
    },
    ..GAME
};

#[derive(Clone, Copy)]
pub struct LoadedMap<'a> {
    code: &'static Header,
    layout: Layout<'a>,
}

pub type Shape = Vec<[Vec3; 3]>;

pub fn quad([a, b, c, d]: [Vec3; 4]) -> Shape {
    vec![[a, b, c], [a, c, d]]
}

/// A strip of ground, 200 deep, from one x and height to another.
pub fn ground([x0, y0]: [f32; 2], [x1, y1]: [f32; 2]) -> Shape {
    quad(
        [
            [x0, y0, -100.0],
            [x0, y0, 100.0],
            [x1, y1, 100.0],
            [x1, y1, -100.0],
        ]
        .map(Vec3::from),
    )
}

/// Strips that join the `points` in turn. Two with one x make a wall.
pub fn profile(points: &[[f32; 2]]) -> Shape {
    points
        .windows(2)
        .flat_map(|pair| ground(pair[0], pair[1]))
        .collect()
}

/// A wall 300 high between two points in plan.
pub fn wall(from: Vec2, to: Vec2) -> Shape {
    let corners = [(from, -100.0), (to, -100.0), (to, 200.0), (from, 200.0)];
    quad(corners.map(|(point, y)| Vec3::new(point.x, y, point.y)))
}

pub fn solid(triangles: Shape) -> layout::Collider {
    made_of(Surface::Plain, triangles)
}

pub fn made_of(surface: Surface, triangles: Shape) -> layout::Collider {
    layout::Collider {
        triangles,
        flags: layout::Flags::SOLID,
        surface: surface as u8,
        model: None,
    }
}

/// Its `yaw` is in degrees.
pub fn spot(position: Vec3, yaw: f32) -> layout::Spot {
    let yaw = yaw.to_radians();
    layout::Spot { position, yaw }
}

/// Four models, these colliders, and an entry at the origin.
pub fn plan(colliders: impl IntoIterator<Item = layout::Collider>) -> layout::Plan {
    layout::Plan {
        movables: layout::Movables::plain(4),
        colliders: colliders.into_iter().collect(),
        entries: vec![spot(Vec3::ZERO, 0.0)],
        ..layout::Plan::default()
    }
}

pub fn planned(main: &'static Code<World>, plan: &layout::Plan) -> LoadedMap<'static> {
    laid_out(main, plan.write().unwrap())
}

/// A map with four models. Collider 0 is `shape`, and the `triggers` follow. Each entry is a
/// position and a yaw in degrees.
pub fn map(
    main: &'static Code<World>,
    shape: Shape,
    triggers: &[Shape],
    entries: &[(Vec3, f32)],
) -> LoadedMap<'static> {
    let triggers = triggers.iter().map(|triangles| layout::Collider {
        triangles: triangles.clone(),
        ..layout::Collider::default()
    });
    let plan = layout::Plan {
        entries: Vec::from_iter(entries.iter().map(|&(position, yaw)| spot(position, yaw))),
        ..plan([solid(shape)].into_iter().chain(triggers))
    };
    planned(main, &plan)
}

/// A map with the layout in `bytes`.
pub fn laid_out(main: &'static Code<World>, bytes: Vec<u8>) -> LoadedMap<'static> {
    LoadedMap {
        code: Box::leak(Box::new(Header::World(Contents { main, exports: &[] }))),
        layout: Layout::read(bytes.leak()).unwrap(),
    }
}

pub fn stick(x: i8, y: i8) -> Pad {
    Pad {
        x,
        y,
        ..Pad::default()
    }
}

pub fn with_a(pad: Pad) -> Pad {
    Pad {
        buttons: Buttons::A,
        ..pad
    }
}

pub const REST: Pad = Pad::from_bytes([0; 4]);
pub const RIGHT: Pad = Pad::from_bytes([0, 0, 80, 0]);
pub const LEFT: Pad = Pad { x: -80, ..REST };

pub struct Rig {
    /// The parts of each.
    pub bundles: Vec<Vec<Vec<u8>>>,
    /// With no bytes, there is none.
    pub chip: std::cell::RefCell<Vec<u8>>,
    pub engine: Box<Engine>,
    maps: Vec<LoadedMap<'static>>,
    /// That of the stage.
    pub stage: Layout<'static>,
    /// The overlays that are not maps, each with its index.
    pub others: Vec<(u16, &'static Header)>,
    /// The overlays that have been asked for, and not let go of.
    pub resident: Vec<u16>,
    wanted: Option<Map>,
    layout: Option<Layout<'static>>,
    /// Whether a map is handed over as soon as it is asked for, or only when it is needed.
    pub loads_early: bool,
    pub log: String,
    /// In how many ticks the motor has run.
    pub rumbled: u32,
    /// Those of every tick.
    pub orders: Vec<Order>,
    /// These are the last tick's.
    pub loops: Vec<Loop>,
    pub acoustics: (u8, u8),
}

impl Rig {
    /// A game that has not ticked yet. It starts at the first entry of the first map.
    pub fn new(maps: &[LoadedMap<'static>]) -> Self {
        Self {
            engine: Engine::new(&GAME, Destination::new(Map(0), Entry(0))),
            maps: maps.to_vec(),
            stage: Layout::read(diorama_importers::Map::default().layout.leak()).unwrap(),
            others: Vec::new(),
            bundles: Vec::new(),
            chip: vec![0xFF; diorama_formats::save::CHIP_BYTES].into(),
            resident: Vec::new(),
            wanted: None,
            layout: None,
            loads_early: false,
            log: String::new(),
            rumbled: 0,
            orders: Vec::new(),
            loops: Vec::new(),
            acoustics: (0, 0),
        }
    }

    /// The same for another `game`, whose overlays are those of [`GAME`].
    pub fn of(game: &'static Game, maps: &[LoadedMap<'static>]) -> Self {
        Self {
            engine: Engine::new(game, Destination::new(Map(0), Entry(0))),
            ..Self::new(maps)
        }
    }

    /// The same, once it has faded in.
    pub fn playing(game: &'static Game, maps: &[LoadedMap<'static>]) -> Self {
        let mut rig = Self::of(game, maps);
        rig.until(REST, |rig| rig.engine.mode() == Mode::World);
        rig
    }

    /// A game that has faded in.
    pub fn started(maps: &[LoadedMap<'static>]) -> Self {
        Self::playing(&GAME, maps)
    }

    /// A player at the origin of a map that has nothing but `solid`.
    pub fn on(solid: Shape) -> Self {
        Self::started(&[map(nothing.code(), solid, &[], &[(Vec3::ZERO, 0.0)])])
    }

    /// A player at the origin of a map that has these colliders.
    pub fn among(
        main: &'static Code<World>,
        colliders: impl IntoIterator<Item = layout::Collider>,
    ) -> Self {
        Self::started(&[planned(main, &plan(colliders))])
    }

    pub fn try_tick(&mut self, pad: Pad) -> Result<Option<Map>, String> {
        let is_loaded = self.loads_early || self.engine.needs_loads();
        if is_loaded && let Some(Map(index)) = self.wanted.take() {
            self.layout = Some(match GAME.kind(index) {
                Some(Kind::Map) => self.maps[usize::from(index)].layout,
                _ => self.stage,
            });
        }
        let header = |overlay| {
            let maps = (0..).zip(self.maps.iter().map(|map| map.code));
            let found = maps
                .chain(self.others.iter().copied())
                .find(|&(index, _)| index == overlay);
            Some(
                found
                    .filter(|_| is_loaded && self.resident.contains(&overlay))?
                    .1,
            )
        };
        let loaded = Loaded {
            layout: self.layout,
            header: &header,
            store: &self.bundles,
            chip: &self.chip,
        };
        let requests = self.engine.tick(pad, &loaded).map_err(Fault::to_string)?;
        self.log += requests.log;
        self.rumbled += u32::from(requests.rumbles);
        let score = requests.score;
        self.orders.extend(score.orders);
        (self.loops, self.acoustics) = (score.loops.to_vec(), (score.reverb, score.variation));
        for &request in requests.loads {
            match request {
                Request::Foresee(_) => {}
                Request::Assets(map) => (self.wanted, self.layout) = (Some(map), None),
                Request::Load(overlay) => {
                    let kind = |overlay| GAME.kind(overlay).unwrap();
                    let shares_memory = |&other: &u16| match (kind(overlay), kind(other)) {
                        (Kind::Map, them) | (them, Kind::Map) if them.is_for_battle() => true,
                        (own, them) => other == overlay || own == them && !own.is_pooled(),
                    };
                    assert!(
                        !self.resident.iter().any(shares_memory),
                        "{overlay} over {:?}",
                        self.resident
                    );
                    self.resident.push(overlay);
                }
                Request::Unload(overlay) => self.resident.retain(|&other| other != overlay),
            }
        }
        Ok(self.wanted)
    }

    /// Holds `pad` for `ticks`, and gives the player's position.
    pub fn hold(&mut self, pad: Pad, ticks: u32) -> Vec3 {
        for _ in 0..ticks {
            self.try_tick(pad).unwrap_or_else(|fault| panic!("{fault}"));
        }
        self.position()
    }

    /// Holds `pad` until `done`, and gives the number of ticks.
    pub fn until(&mut self, pad: Pad, done: impl Fn(&Self) -> bool) -> u32 {
        let ticks = (1..2500).find(|_| {
            self.hold(pad, 1);
            done(self)
        });
        ticks.unwrap_or_else(|| panic!("it should have happened by now:\n{}", self.log))
    }

    /// The message of the fault that stops the game while `pad` is held.
    pub fn fault(&mut self, pad: Pad) -> String {
        (0..2000)
            .find_map(|_| self.try_tick(pad).err())
            .expect("a fault")
    }

    pub fn cues(&self) -> impl Iterator<Item = &Cue> {
        self.orders.iter().filter_map(|order| match order {
            Order::Play(cue) => Some(cue),
            _ => None,
        })
    }

    /// The sounds that have been played since the last call, but for steps.
    pub fn take_sounds(&mut self) -> Vec<Sound> {
        let sounds = self.cues().map(|cue| Sound(cue.sound));
        let sounds = Vec::from_iter(sounds.filter(|&it| it != Sound::STEP));
        self.orders.clear();
        sounds
    }

    pub fn position(&self) -> Vec3 {
        self.engine.world().player().position()
    }

    pub fn action(&self) -> Action {
        self.engine.world().player().action()
    }

    pub fn picture(&self, blend: f32) -> DrawList {
        let mut list = DrawList::default();
        self.engine.draw(blend, &self.bundles, &mut list);
        list
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.05, "{found} is not {expected}");
}
