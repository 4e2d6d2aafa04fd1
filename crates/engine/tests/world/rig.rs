//! A game made of shapes, and the loop that plays it.

use diorama::draw::DrawList;
use diorama::evt::{Code, Scope};
use diorama::prelude::*;
use diorama::{Buttons, Engine, Fault, Game, LoadedMap, Map, MapCode, Mode, Pad, PlayerSprite};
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

static GAME: Game = Game {
    maps: &["first", "second", "second_cellar"],
    player: PlayerSprite {
        sprite: 7,
        idle: 0,
        walk: 1,
        run: 2,
        jump: 3,
        fall: 4,
    },
};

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

/// A map with four models. Collider 0 is `solid`, and the `triggers` follow. Each entry is a
/// position and a yaw in degrees.
pub fn map(
    main: &'static Code<World>,
    solid: Shape,
    triggers: &[Shape],
    entries: &[(Vec3, f32)],
) -> LoadedMap<'static> {
    let shapes = [solid]
        .into_iter()
        .chain(triggers.iter().cloned())
        .enumerate();
    let colliders = shapes.map(|(index, triangles)| layout::Collider {
        triangles,
        solid: index == 0,
    });
    let entries = entries.iter().map(|&(position, yaw)| layout::Entry {
        position,
        yaw: yaw.to_radians(),
    });
    let bytes = layout::write(4, &Vec::from_iter(colliders), &Vec::from_iter(entries)).unwrap();
    LoadedMap {
        code: Box::leak(Box::new(MapCode { main })),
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
    pub engine: Box<Engine>,
    maps: Vec<LoadedMap<'static>>,
    wanted: Option<Map>,
    /// Whether a map is handed over as soon as it is asked for, or only when it is needed.
    pub loads_early: bool,
    pub log: String,
}

impl Rig {
    /// A game that has not ticked yet. It starts at the first entry of the first map.
    pub fn new(maps: &[LoadedMap<'static>]) -> Self {
        Self {
            engine: Engine::new(&GAME, Destination::new(Map(0), Entry(0))),
            maps: maps.to_vec(),
            wanted: None,
            loads_early: false,
            log: String::new(),
        }
    }

    /// A game that has faded in.
    pub fn started(maps: &[LoadedMap<'static>]) -> Self {
        let mut rig = Self::new(maps);
        rig.until(REST, |rig| rig.engine.mode() == Mode::World);
        rig
    }

    /// A player at the origin of a map that has nothing but `solid`.
    pub fn on(solid: Shape) -> Self {
        Self::started(&[map(nothing.code(), solid, &[], &[(Vec3::ZERO, 0.0)])])
    }

    pub fn try_tick(&mut self, pad: Pad) -> Result<Option<Map>, String> {
        let loaded = self
            .wanted
            .filter(|_| self.loads_early || self.engine.needs_map());
        let loaded = loaded.map(|Map(index)| &self.maps[usize::from(index)]);
        let requests = self.engine.tick(pad, loaded).map_err(Fault::to_string)?;
        self.log += requests.log;
        self.wanted = requests.load.or(self.wanted);
        Ok(requests.load)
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
        let ticks = (1..2000).find(|_| {
            self.hold(pad, 1);
            done(self)
        });
        ticks.expect("it should have happened by now")
    }

    /// The message of the fault that stops the game while `pad` is held.
    pub fn fault(&mut self, pad: Pad) -> String {
        (0..2000)
            .find_map(|_| self.try_tick(pad).err())
            .expect("a fault")
    }

    pub fn position(&self) -> Vec3 {
        self.engine.world().player().position()
    }

    pub fn action(&self) -> Action {
        self.engine.world().player().action()
    }

    pub fn picture(&self, blend: f32) -> DrawList {
        let mut list = DrawList::default();
        self.engine.draw(blend, &mut list);
        list
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.05, "{found} is not {expected}");
}
