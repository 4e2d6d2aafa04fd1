//! What each overlay of a generated game declares, and does to move the game on.

use std::fmt::Write;

use anyhow::Result;
use diorama_formats::overlay::Kind::{self, Actor, Battle, Effect, Entity, Map, Partner, Stage};

use super::scene::CARDS;
use super::size::{FOES, FOLK, FORMATIONS, Size, TOPICS};

const AIS: [&str; 6] = ["BASIC", "GUARD", "HOP", "FLY", "TACKLE", "SLEEPER"];
const STAY: &str = "wait(60.secs());\n";

/// The part of an overlay that is not random. Its scripts start `work`, which is.
pub struct Plot {
    pub statics: String,
    pub scripts: String,
}

impl Plot {
    fn main(statics: String, before: &str, after: &str) -> Self {
        let scripts = format!("pub script main() {{\n{before}work().await;\n{after}}}\n");
        Self { statics, scripts }
    }
}

pub fn of(size: Size, kind: Kind, index: usize) -> Result<Plot> {
    Ok(match kind {
        Map => map(size, index)?,
        Battle => Plot {
            statics: formations(size, index)?,
            scripts: String::new(),
        },
        Actor => enemy(size, index),
        Partner => {
            let statics = format!("static ME: Character = {};", character(size, index + 1));
            Plot::main(statics, "join_player(&ME);\n", STAY)
        }
        Effect => Plot::main(
            "static PUFFS: Swarm = Swarm::burst(image::FX_PUFF, 8, 0.5).ring(4.0, 20.0);
pub fn draw(it: &mut Sight, size: f32) { it.play(&PUFFS).scale(size); }"
                .to_owned(),
            "",
            "",
        ),
        Stage | Entity | Kind::Screen => Plot::main(String::new(), "", STAY),
    })
}

/// Any number stands for some sprite.
fn animations(size: Size, sprite: usize) -> String {
    format!("anim::sprite{}", sprite % size.sprites())
}

fn character(size: Size, sprite: usize) -> String {
    let anim = animations(size, sprite);
    format!("Character::new({anim}::IDLE).walks({anim}::WALK).runs({anim}::RUN)")
}

/// It is peopled, speaks, starts its share of the other overlays, and leads to the next map.
fn map(size: Size, map: usize) -> Result<Plot> {
    let area = size.area(map);
    let (mut folk, mut talk) = (String::new(), String::new());
    for npc in 0..FOLK {
        let [hello, again, hint, about] =
            TOPICS.map(|topic| format!("msg::area{area}::{}{map}_{npc}", topic.to_uppercase()));
        let (who, met) = (character(size, map * FOLK + npc), met(map, npc));
        writeln!(
            folk,
            "{who}.at(npc::FOLK{npc}).ai(Ai::WANDER).described_by({about}).on(Occasion::Interact, &talk{npc}),"
        )?;
        writeln!(
            talk,
            "script talk{npc}(me: Figure) {{
if !crate::game::{met} {{ speak(me, {hello}); }} else if random(1) == 0 {{ speak(me, {again}); }} else {{ speak(me, {hint}); }}
crate::game::{met} = true;
}}"
        )?;
    }
    // Each stage's first formation is fought on one map.
    let fought = size.share(Stage, Map, map).next();
    let (stage, formation) = match fought {
        Some(stage) => (stage, 0),
        None => (size.user(Map, map, Stage), 1 + map % (FORMATIONS - 1)),
    };
    let battle = size.name(Battle, size.user(Stage, stage, Battle));
    let item = format!("item::ITEM{}", map * size.items() / size.count(Map));
    let foes = size
        .share(Actor, Stage, stage)
        .zip(0..FOES)
        .map(|(actor, foe)| {
            let (who, ai) = (character(size, actor), AIS[actor % AIS.len()]);
            format!("{who}.at(npc::FOE{foe}).ai(Ai::{ai}).drops(Drops::NONE.coins(1, 3)),\n")
        });
    let statics = format!(
        "static FOLK: Group = Group::new(&[\n{folk}]);
static FOES: Group = Group::new(&[\n{}]).fights(battle::{battle}::STAGE{stage}_{formation});",
        String::from_iter(foes)
    );

    let mut tour = String::new();
    for (kind, native, rest) in [
        (Partner, "set_partner", ""),
        (Entity, "start_entity", ""),
        (Effect, "play_effect", ", 0.0, 20.0, 0.0, 1.5"),
    ] {
        for index in size.share(kind, Map, map) {
            writeln!(tour, "{native}({}{rest});", size.constant(kind, index))?;
        }
    }
    writeln!(tour, "speak(npc::FOLK0, msg::area{area}::WELCOME{map});")?;
    if fought.is_some() {
        // The map is seen again before it is left.
        tour += "fight_npc(npc::FOE0);\nheal_fully();\nwait(10.ticks());\n";
    }
    let (song, card) = (map * size.songs() / size.count(Map), map % CARDS);
    let next = size.name(Map, (map + 1) % size.count(Map));
    // The picture fades in only once `main` has ended.
    let scripts = format!(
        "pub script main() {{
play_music(song::SONG{song});
add_npcs(&FOLK);
add_npcs(&FOES);
place_item({item}, 60.0, 0.0, 40.0, Flag::NONE);
spawn crate::area{area}::bob(model::CARD{card});
thread {{
work().await;
{tour}go_to_map(to::{next}::START);
}}
}}
{talk}"
    );
    Ok(Plot { statics, scripts })
}

/// The flag of an NPC.
pub fn met(map: usize, npc: usize) -> String {
    format!("MET{map}_{npc}")
}

fn formations(size: Size, area: usize) -> Result<String> {
    let mut out = String::new();
    for stage in size.share(Stage, Battle, area) {
        let enemies = size.share(Actor, Stage, stage).zip(0..);
        let foes = Vec::from_iter(
            enemies.map(|(it, column)| format!("Foe::new({}, {column})", size.constant(Actor, it))),
        );
        for formation in 0..FORMATIONS {
            let foes = foes[..foes.len() - formation % foes.len()].join(", ");
            writeln!(
                out,
                "pub static STAGE{stage}_{formation}: Formation = Formation::on(stage::STAGE{stage}, &[{foes}]).opens_with(&work);"
            )?;
        }
    }
    Ok(out)
}

/// Two parts, and the start of a `ROLE`.
fn role(size: Size, name: &str, sprite: usize) -> String {
    let (anim, name) = (animations(size, sprite), name.to_uppercase());
    format!(
        "parts! {{
BODY: Part::new({anim}::IDLE).pose(Pose::Run, {anim}::RUN).pose(Pose::Attack, {anim}::ATTACK).pose(Pose::Hurt, {anim}::HURT),
TWIN: Part::new({anim}::TALK).offset(-12, 20, -4).is(Traits::UNTARGETABLE),
}}
pub static ROLE: Role = Role::new(msg::names::{name}, PARTS).described_by(msg::names::ABOUT_{name})"
    )
}

/// It outlasts one blow of the player's and one of the partner's, and so has one turn.
fn enemy(size: Size, actor: usize) -> Plot {
    let stage = size.user(Actor, actor, Stage);
    let leader = size.share(Actor, Stage, stage).next().unwrap_or(actor);
    let (leader, role) = (
        size.name(Actor, leader),
        role(size, &size.name(Actor, actor), actor),
    );
    let effect = size.constant(Effect, actor % size.count(Effect));
    Plot {
        statics: role + ".hp(3).worth(3, 1).attack(Attack::new(1)).on_turn(&turn);",
        scripts: format!(
            "pub script taunt(times: i32) -> i32 {{ tally(times); return times + 1; }}
script turn(me: Fighter) {{
work().await;
tally(actor::{leader}::taunt({actor}).await);
pose(me, Pose::Attack);
play_effect({effect}, at(target(me)), 0.5);
command::block(8.ticks()).await;
strike(me);
rest(me);
}}
"
        ),
    }
}

/// The player's actor is the first, and the partners' follow.
pub fn ally_name(fighter: usize) -> String {
    format!("ally{fighter}")
}

/// Its first move, which tapping A chooses, hits all enemies.
pub fn ally(size: Size, fighter: usize) -> Plot {
    let name = format!("msg::names::{}", ally_name(fighter).to_uppercase());
    Plot {
        statics: format!(
            "{}.moves(&[
Move::new({name}, image::STAR, &sweep).aims(Aim::ALL).attack(Attack::new(1)),
moves::jump({name}, 1),
moves::hammer({name}, 1),
]);",
            role(size, &ally_name(fighter), fighter)
        ),
        scripts: "script sweep(me: Fighter) {
work().await;
pose(me, Pose::Attack);
strike(me);
while next_target(me) { strike(me); }
}
"
        .to_owned(),
    }
}
