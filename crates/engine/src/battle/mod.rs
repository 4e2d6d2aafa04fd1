//! Battles. The engine runs the rounds and the rules, and scripts decide what each fighter does.

mod attack;
mod conditions;
mod encounter;
mod fighters;
mod formation;
mod moves;
pub mod natives;
mod options;
mod role;
pub mod rules;
pub mod scripts;
mod serve;
mod show;
#[cfg(not(target_arch = "mips64"))]
pub mod sight;
mod strike;
mod targets;

use core::fmt::Arguments;

pub use attack::{Attack, Element, Event, Hit, Style, Touch};
pub use conditions::{Affliction, Condition};
pub(crate) use encounter::Encounter;
pub use encounter::{Fight, FirstStrike, Outcome};
pub(crate) use fighters::Combatant;
pub use fighters::{Fighter, Mark, Target};
pub use formation::{Foe, Formation};
use glam::Vec3;
pub use moves::{Aim, Move};
pub(crate) use options::BAR;
pub use options::{Deed, Page};
pub use role::{Chance, Part, PartId, Phase, Pose, Role, Traits};
pub use rules::{Ally, Blow, Perk, Rules};
pub(crate) use serve::serve;
#[doc(hidden)]
pub use show::{Kit, Word};

use crate::camera::Camera;
use crate::cast::Cast;
use crate::effects::EffectCode;
use crate::evt::assemble::Program;
use crate::evt::{self, Imported, List, Overlays, Variables};
use crate::residence::Hosts;
use crate::scene::{Scene, Theatre};
use crate::{Contents, Header, Refusal, TICK_RATE, World};

/// What the file of a battle, a stage or an actor needs.
pub mod prelude {
    pub use super::natives::*;
    pub use super::scripts::command::{self, Mash};
    pub use super::scripts::{moves, stock};
    pub use super::{
        Affliction, Aim, Ally, Attack, Blow, Chance, Condition, Element, Event, Fighter, Foe,
        Formation, Hit, Move, Part, PartId, Perk, Phase, Pose, Role, Rules, Style, Target, Touch,
        Traits,
    };
    pub use crate::common::*;
    pub use crate::{Actor, Battle, parts};

    /// The player, in a battle.
    pub const PLAYER: Fighter = Fighter::PLAYER;
    /// The partner, while one is in the battle.
    pub const PARTNER: Fighter = Fighter::PARTNER;
}

/// What the scripts of a battle act on. It is the first parameter of each of their natives.
pub struct Battle {
    /// It stands still meanwhile.
    pub(crate) world: World,
    pub(crate) camera: Camera,
    pub(crate) cast: Cast,
    pub(crate) scene: Scene,
    pub(crate) bout: Bout,
}

/// All that the rules keep of one battle.
#[derive(Default, Hash)]
pub(crate) struct Bout {
    fighters: fighters::Fighters,
    calls: serve::Calls,
    round: natives::round::Round,
    display: show::Display,
}

impl Battle {
    /// The world that the battle has interrupted, which has the variables.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, to change.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn rules(&self) -> Result<&'static Rules, Refusal> {
        self.world.game.rules.ok_or(Refusal::NoRules)
    }
}

impl evt::Host for Battle {
    const TICK_RATE: u32 = TICK_RATE;
    const LIST: List = List::Battle;

    fn variables(&mut self) -> &mut Variables {
        self.world.variables()
    }

    fn import(&self, overlay: u16, index: u8, overlays: &Overlays) -> Option<Imported<Self>> {
        self.world.residence.import(overlay, index, overlays)
    }

    fn report(&mut self, fault: &evt::Fault<'_>) {
        self.world.report(fault);
    }

    fn print(&mut self, line: Arguments<'_>) {
        self.world.print(line);
    }
}

impl Theatre for Battle {
    fn scene(&mut self) -> &mut Scene {
        &mut self.scene
    }

    fn camera(&mut self) -> &mut Camera {
        &mut self.camera
    }

    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn locate(&self, word: u32) -> Option<Result<Vec3, Refusal>> {
        self.position_of(word)
    }
}

impl Hosts for Battle {
    fn contents(header: &Header) -> Option<&Contents<Self>> {
        match header {
            Header::Battle(contents) | Header::Area(contents, _) | Header::Actor(contents, _) => {
                Some(contents)
            }
            Header::World(_) | Header::Effect(_) => None,
        }
    }

    fn exports(header: &Header) -> &[evt::Export<Self>] {
        Self::contents(header).map_or(&[], |contents| contents.exports)
    }

    fn effect_main(code: &EffectCode) -> Option<&'static Program<Self>> {
        code.main_in_battle
    }

    fn cast(&mut self) -> &mut Cast {
        &mut self.cast
    }
}

/// A script that the engine gives a fighter, and perhaps one more value.
type Hook<A = (Fighter,)> = &'static evt::Code<Battle, A>;

/// A list of up to `N` that a `const fn` can add to.
#[derive(Clone, Copy, Hash)]
struct Few<T, const N: usize>([Option<T>; N]);

impl<T: Copy, const N: usize> Few<T, N> {
    const NONE: Self = Self([None; N]);

    const fn and(mut self, item: T, too_many: &str) -> Self {
        let mut index = 0;
        while index < N && self.0[index].is_some() {
            index += 1;
        }
        assert!(index < N, "{}", too_many);
        self.0[index] = Some(item);
        self
    }

    fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().flatten().copied()
    }
}
