//! Flattens a glTF scene's tree, and tells from each object's name what it is for.

use diorama_formats::UNITS_PER_METRE;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::mesh::Primitive;
use gltf::json::{Index, Node};

use super::damaged;
use super::document::{Document, properties, switch};
use crate::error::{Problem, Result};

/// Most objects in a file, and most primitives among them.
const MAX_OBJECTS: usize = 16_384;
const PREFIXES: [(&str, Role); 3] = [
    ("collider.", Role::Collider),
    ("trigger.", Role::Trigger),
    ("entry.", Role::Entry),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Model,
    SolidModel,
    Collider,
    Trigger,
    Entry,
}

pub struct Object<'a> {
    /// Its whole name in the file.
    pub label: &'a str,
    pub role: Role,
    /// From its own metres to the map's units.
    pub transform: Affine3A,
    pub primitives: &'a [Primitive],
}

impl Object<'_> {
    /// Its name in the game.
    pub fn name(&self) -> &str {
        prefixed(self.label).map_or(self.label, |(_, name)| name)
    }
}

/// The objects of the active scene, sorted by name.
pub fn find(document: &Document) -> Result<Vec<Object<'_>>> {
    let root = &document.root;
    let scene = document.get(root.scene.unwrap_or(Index::new(0)))?;
    let metres = Affine3A::from_scale(Vec3::splat(UNITS_PER_METRE));
    let mut pending: Vec<_> = scene
        .nodes
        .iter()
        .rev()
        .map(|&n| (n, metres, None))
        .collect();
    let mut seen = vec![false; root.nodes.len()];
    let mut objects = Vec::new();
    let mut primitives = 0;
    while let Some((index, parent, parent_label)) = pending.pop() {
        let node = document.get(index)?;
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(damaged(format!("node {index} is in the scene twice")));
        }
        let mesh = node.mesh.map(|mesh| document.get(mesh)).transpose()?;
        let inherited = node.name.as_deref().or(parent_label);
        let label = inherited.or(mesh.and_then(|mesh| mesh.name.as_deref()));
        let label = label.unwrap_or_default();
        let object = Object {
            label,
            role: role(node, label).map_err(|problem| problem.at(format!("object {label:?}")))?,
            transform: parent * local_transform(node),
            primitives: mesh.map_or(&[], |mesh| &mesh.primitives),
        };
        let children = node.children.iter().flatten().rev();
        pending.extend(children.map(|&child| (child, object.transform, inherited)));
        primitives += object.primitives.len();
        // A group whose faces are all in unnamed children lends them its name, and is nothing itself.
        let mut children = node.children.iter().flatten();
        let lends = children.any(|&c| root.get(c).is_some_and(|child| child.name.is_none()));
        let skipped = match object.role {
            Role::Entry => node.name.is_none(),
            _ => mesh.is_none() && lends,
        };
        objects.extend((!skipped).then_some(object));
        if objects.len().max(primitives) > MAX_OBJECTS {
            return Err(Problem::new(
                format!("it has more than {MAX_OBJECTS} objects or meshes"),
                "join objects that scripts need not tell apart",
            ));
        }
    }
    objects.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(objects)
}

fn prefixed(label: &str) -> Option<(Role, &str)> {
    PREFIXES.iter().find_map(|&(prefix, role)| {
        let (start, name) = label.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some((role, name))
    })
}

fn role(node: &Node, label: &str) -> Result<Role> {
    if let Some((role, _)) = prefixed(label) {
        return Ok(role);
    }
    let properties = properties(&node.extras)?;
    match properties.get("solid").map(switch) {
        None | Some(Some(false)) => Ok(Role::Model),
        Some(Some(true)) => Ok(Role::SolidModel),
        Some(None) => Err(Problem::new(
            format!("its property `solid` is {}", properties["solid"]),
            "make the property a Boolean or a number",
        )),
    }
}

fn local_transform(node: &Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    let rotation = Vec4::from(node.rotation.unwrap_or_default().0);
    Affine3A::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        Quat::from_vec4(rotation.normalize_or(Vec4::W)),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
