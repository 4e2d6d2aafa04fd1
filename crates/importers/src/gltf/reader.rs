//! Adds each object of a file to a [`Scene`], as its role has it.

use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, HashMap};

use diorama_formats::collision::SURFACES;
use diorama_formats::layout::MAX_EXTENT;
use glam::{Vec2, Vec3};

use super::document::{Document, drift};
use super::material::Materials;
use super::mesh::{self, Tally};
use super::objects::{Object, Role};
use super::places;
use super::pool::Pool;
use super::pose::Pose;
use super::properties::Properties;
use super::stance::within;
use crate::error::{Problem, Result};
use crate::layout::{Collider, Flags};
use crate::names::Name;
use crate::report::Report;
use crate::scene::{Face, Layer, MAX_FILE_TRIANGLES, MAX_TRIANGLES, Scene};

/// How far a file of nothing but models may reach, as it can be shrunk.
const FAR: f32 = 1e9;

/// The number that faces know each model by, and its drift.
pub type Drawn = BTreeMap<String, (usize, Option<Vec2>)>;

/// All but the models and clips of a scene.
pub fn read(
    document: &Document,
    pool: &Pool,
    objects: &[Object<'_>],
    report: &mut Report,
) -> Result<(Scene, Drawn)> {
    let is_only_models = objects.iter().all(|it| it.role == Role::Model);
    let mut reader = Reader {
        document,
        materials: Materials::new(document, pool),
        scene: Scene::default(),
        reach: if is_only_models { FAR } else { MAX_EXTENT },
        seen: Tally::new("models", MAX_FILE_TRIANGLES),
        unseen: Tally::new("colliders", MAX_TRIANGLES),
        drawn: Drawn::new(),
        points: HashMap::new(),
        report,
    };
    let mut corners = HashMap::<_, Vec<_>>::new();
    for corner in objects.iter().filter(|it| it.role == Role::Corner) {
        corners.entry(corner.parent).or_default().push(corner);
    }
    // A zone names points.
    let (zones, others): (Vec<_>, Vec<_>) = objects.iter().partition(|it| it.role == Role::Zone);
    for object in others.into_iter().chain(zones) {
        let added = reader.add(
            object,
            corners.remove(&Some(object.node)).unwrap_or_default(),
        );
        added.map_err(|problem| problem.at(format!("object {:?}", object.label)))?;
    }
    reader.scene.images = reader.materials.into_images();
    Ok((reader.scene, reader.drawn))
}

struct Reader<'a> {
    document: &'a Document,
    materials: Materials<'a>,
    scene: Scene,
    reach: f32,
    seen: Tally,
    unseen: Tally,
    drawn: Drawn,
    /// By constant.
    points: HashMap<String, Vec3>,
    report: &'a mut Report,
}

impl Reader<'_> {
    fn add(&mut self, object: &Object<'_>, corners: Vec<&Object<'_>>) -> Result<()> {
        let spot = || places::spot(object);
        match object.role {
            Role::Entry => places::name(&mut self.scene.entries, "entries", object, spot()?),
            Role::Point => {
                let constant = Name::new(object.name()).constant;
                self.points.insert(constant, spot()?.position);
                places::name(&mut self.scene.points, "points", object, spot()?)
            }
            Role::Npc => places::name(&mut self.scene.npcs, "NPCs", object, spot()?),
            Role::Path => self.add_path(object, corners),
            Role::Corner => Ok(()),
            Role::Territory => {
                let territory = places::territory(object, self.faces(object)?.as_flattened())?;
                places::name(
                    &mut self.scene.territories,
                    "territories",
                    object,
                    territory,
                )
            }
            Role::Zone => {
                if object.extras.is_none() {
                    self.report.reduced(
                        "a zone has no properties, so it has the usual camera: \
                         tick Include > Custom Properties when you export from Blender",
                    );
                }
                let zone = (
                    places::zone(object, &self.points)?,
                    self.some_faces(object)?,
                );
                places::name(&mut self.scene.zones, "zones", object, zone)
            }
            Role::Collider => self.add_collider(object, Flags::SOLID),
            Role::Trigger => self.add_collider(object, Flags::empty()),
            Role::Model => self.add_model(object),
            Role::SolidModel => self
                .add_model(object)
                .and_then(|()| self.add_collider(object, Flags::SOLID)),
        }
    }

    /// A path is a curve, or else the empties in it in order of name.
    fn add_path(&mut self, object: &Object<'_>, mut corners: Vec<&Object<'_>>) -> Result<()> {
        let mut edges = Vec::new();
        for pose in Pose::all(self.document, object) {
            edges.extend(mesh::edges(self.document, &pose?)?);
        }
        // So that 10 comes after 9.
        corners.sort_by_key(|corner| corner.label.len());
        let corners = corners
            .iter()
            .map(|corner| Ok(places::spot(corner)?.position));
        let path = match edges[..] {
            [] => corners.collect::<Result<_>>()?,
            _ => places::chain(&edges)?,
        };
        if path.len() < 2 {
            self.report.reduced(format!(
                "{:?} is left out, as a path needs edges, or two or more empties in it: \
                 for a curve, tick Data > Mesh > Loose Edges when you export from Blender",
                object.label
            ));
            return Ok(());
        }
        places::name(&mut self.scene.paths, "paths", object, path)
    }

    fn faces(&mut self, object: &Object<'_>) -> Result<Vec<[Vec3; 3]>> {
        let mut triangles = Vec::new();
        for pose in Pose::all(self.document, object) {
            let shape = mesh::shape(self.document, &pose?, MAX_EXTENT, &mut self.unseen)?;
            triangles.extend(shape.iter().map(|triangle| triangle.positions));
        }
        Ok(triangles)
    }

    fn some_faces(&mut self, object: &Object<'_>) -> Result<Vec<[Vec3; 3]>> {
        let triangles = self.faces(object)?;
        if triangles.is_empty() {
            return Err(Problem::new(
                "a collider, trigger or zone needs faces, and this has none",
                "make it a mesh with faces, such as a plane or a cube",
            ));
        }
        Ok(triangles)
    }

    fn add_collider(&mut self, object: &Object<'_>, mut flags: Flags) -> Result<()> {
        let (triangles, properties) = (self.some_faces(object)?, Properties::of(object.extras)?);
        // In the order of the flags.
        let ignorers = properties.choices("ignored_by", &["player", "npcs", "thrown"])?;
        flags -= Flags::from_bits_retain(ignorers);
        flags.set(Flags::UNSAFE, properties.switch("safe")? == Some(false));
        flags.set(
            Flags::DISABLED,
            properties.switch("enabled")? == Some(false),
        );
        let surface = (properties.choice("surface", &SURFACES)?).unwrap_or_default();
        let collider = match self.scene.colliders.entry(object.name().to_owned()) {
            Vacant(place) => place.insert(Collider {
                flags,
                surface,
                ..Collider::default()
            }),
            Occupied(same) if (same.get().flags, same.get().surface) == (flags, surface) => {
                same.into_mut()
            }
            Occupied(_) => {
                return Err(Problem::new(
                    "a collider and a trigger have this name, or two with different properties",
                    "rename one",
                ));
            }
        };
        collider.triangles.extend(triangles);
        Ok(())
    }

    fn add_model(&mut self, object: &Object<'_>) -> Result<()> {
        let drift = drift(object.extras)?;
        if drift.is_some() && object.primitives.is_empty() {
            return Err(Problem::new(
                "it has the property `pan`, but no faces of its own",
                "put the property on a mesh or a material",
            ));
        }
        let layer = Properties::of(object.extras)?.choice("layer", &["back", "middle", "front"])?;
        let layer = layer.map_or(Layer::Middle, |it| Layer::ALL[usize::from(it)]);
        for pose in Pose::all(self.document, object) {
            let pose = pose?;
            let primitive = pose.primitive;
            let shape = mesh::shape(self.document, &pose, self.reach, &mut self.seen)?;
            if shape.is_empty() {
                self.report.reduced("points and lines are not drawn");
                continue;
            }
            within(self.reach, object.transform.translation.into())?;
            let next = (self.drawn.len(), drift);
            let (model, _) = *self.drawn.entry(object.model.to_string()).or_insert(next);
            let material = self.materials.get(primitive.material, self.report)?;
            let painter = mesh::Painter::new(self.document, &pose, material)?;
            if painter.lacks_uvs() {
                self.report.reduced(
                    "a mesh with a texture has no UV map, so it is one colour: \
                     unwrap it, and tick Data > Mesh > UVs when you export from Blender",
                );
            }
            let mut style = material.style;
            if let Some(sampler) = &mut style.sampler {
                sampler.pans = drift.or(material.drift).is_some();
            }
            if let Some(index) = primitive.material {
                let name = self.document.get(index)?.name.clone();
                let name = name.unwrap_or_else(|| format!("material {index}"));
                (self.scene.materials).insert(index.value(), (name, material.drift));
            }
            let material = primitive.material.map(|index| index.value());
            let faces = self.scene.faces.entry(style).or_default();
            for triangle in &shape {
                let corners = painter.corners(triangle)?;
                faces.push(Face {
                    model,
                    material,
                    layer,
                    corners,
                });
            }
        }
        Ok(())
    }
}
