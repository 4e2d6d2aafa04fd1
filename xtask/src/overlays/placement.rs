//! Decides what goes in each overlay, and refuses what would be unsafe or wasteful.
//!
//! A section goes in an overlay if nothing else leads to it, and otherwise in the core. So an
//! overlay refers only to itself and the core, and the core only to itself. The script machine's
//! handles rely on that.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::graph::{Content, Graph, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Core,
    Overlay(usize),
}

/// The place of each section, or `None` for one that nothing leads to.
pub fn place(graph: &Graph) -> Result<Vec<Option<Place>>> {
    let modules = graph.overlays.iter().enumerate();
    let modules = modules
        .map(|(index, overlay)| (overlay.module.as_str(), index))
        .collect();
    let mut walk = Walk {
        graph,
        owners: graph
            .sections
            .iter()
            .map(|section| owner(section, &modules))
            .collect(),
        places: vec![None; graph.sections.len()],
    };
    for (index, section) in graph.sections.iter().enumerate() {
        if section.pinned {
            walk.from(index, Place::Core)?;
        }
    }
    for (index, overlay) in graph.overlays.iter().enumerate() {
        walk.from(overlay.header, Place::Overlay(index))?;
    }
    Ok(walk.places)
}

/// The overlay to which `section` is private: that of the innermost module around its item.
fn owner(section: &Section, modules: &HashMap<&str, usize>) -> Option<usize> {
    // LLVM merges equal constants under the name of any one, so plain data is nobody's.
    if section.content == Content::Constant && section.refers_to.is_empty() {
        return None;
    }
    let path = section.item.as_deref()?.trim_start_matches('<');
    let mut around = path.rmatch_indices("::").map(|(end, _)| &path[..end]);
    around.find_map(|module| modules.get(module).copied())
}

struct Walk<'a> {
    graph: &'a Graph,
    owners: Vec<Option<usize>>,
    places: Vec<Option<Place>>,
}

/// A section that has been reached.
#[derive(Clone, Copy)]
struct Step {
    section: usize,
    /// The place of what refers to it.
    place: Place,
    /// The nearest section before it that has a name.
    referrer: usize,
}

impl Walk<'_> {
    /// Places all that `root` leads to. A section is passed at most twice in all: once into an
    /// overlay, and once more if it turns out to be shared.
    fn from(&mut self, root: usize, origin: Place) -> Result<()> {
        let mut steps = vec![Step {
            section: root,
            place: origin,
            referrer: root,
        }];
        while let Some(step) = steps.pop() {
            let section = &self.graph.sections[step.section];
            let before = self.places[step.section];
            if section.content == Content::Unloaded
                || before == Some(Place::Core)
                || before == Some(step.place)
            {
                continue;
            }
            let stays = before.is_none() && section.content != Content::Writable;
            let place = if stays { step.place } else { Place::Core };
            if let Some(owner) = self.owners[step.section]
                && place != Place::Overlay(owner)
            {
                bail!(self.trespass(step, origin, owner));
            }
            self.places[step.section] = Some(place);
            let referrer = if section.item.is_some() {
                step.section
            } else {
                step.referrer
            };
            steps.extend(section.refers_to.iter().map(|&section| Step {
                section,
                place,
                referrer,
            }));
        }
        Ok(())
    }

    /// Why `step`, on a walk from `origin`, cannot be taken into what is private to `owner`.
    fn trespass(&self, step: Step, origin: Place, owner: usize) -> String {
        let map = &self.graph.overlays[owner].name;
        let (target, referrer) = (self.describe(step.section), self.describe(step.referrer));
        if self.graph.sections[step.section].content == Content::Writable {
            return format!(
                "the map `{map}` has a writable static, {target}, used by {referrer}\n\
                 help: an overlay is loaded afresh on each visit; keep state in a script's \
                 locals or a native's state"
            );
        }
        let outsider = match origin {
            Place::Overlay(other) if other != owner => {
                format!("the map `{}`", self.graph.overlays[other].name)
            }
            _ => "the core".to_owned(),
        };
        format!(
            "{outsider} reaches into the map `{map}`, which may not be loaded: \
             {referrer} refers to {target}\n\
             help: move what they share out of the map's module"
        )
    }

    fn describe(&self, section: usize) -> String {
        match &self.graph.sections[section] {
            Section {
                item: Some(item),
                size,
                ..
            } => format!("`{item}` ({size} bytes)"),
            Section { size, .. } => format!("an exported item ({size} bytes)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::graph::Overlay;
    use super::*;
    use Content::{Code, Constant, Writable};

    const CORE: Option<Place> = Some(Place::Core);
    const A: Option<Place> = Some(Place::Overlay(0));
    const B: Option<Place> = Some(Place::Overlay(1));

    /// Sections 0, 1 and 2 are the entry and the headers of the maps `a` and `b`, and refer to
    /// `roots`. The result is for the `rest`, which count from 3.
    fn places(
        roots: [&[usize]; 3],
        rest: &[(&str, Content, &[usize])],
    ) -> Result<Vec<Option<Place>>, String> {
        let first = [
            ("kernel::boot", Code, roots[0]),
            ("game::a::HEADER", Constant, roots[1]),
            ("game::b::HEADER", Constant, roots[2]),
        ];
        let sections = first
            .iter()
            .chain(rest)
            .map(|&(item, content, refers_to)| Section {
                item: (!item.is_empty()).then(|| item.to_owned()),
                size: 8,
                content,
                pinned: item == "kernel::boot",
                refers_to: refers_to.to_vec(),
            });
        let overlays = [("a", 1), ("b", 2)].map(|(name, header)| Overlay {
            name: name.to_owned(),
            header,
            module: format!("game::{name}"),
        });
        let graph = Graph {
            sections: sections.collect(),
            overlays: overlays.into(),
        };
        place(&graph)
            .map(|places| places[3..].to_vec())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn what_two_maps_share_goes_to_the_core_with_all_that_it_needs() {
        let rest: &[(_, _, &[_])] = &[
            ("game::a::main", Code, &[3, 5]),
            ("game::ab::helper", Code, &[5]),
            ("game::shared", Code, &[6]),
            ("", Constant, &[5]),
            ("game::a::unused", Code, &[4]),
        ];
        assert_eq!(
            places([&[], &[3], &[4]], rest),
            Ok(vec![A, B, CORE, CORE, None])
        );
    }

    #[test]
    fn a_static_of_the_core_stays_there_though_one_map_alone_uses_it() {
        let rest: &[(_, _, &[_])] = &[("game::HOOK", Writable, &[4]), ("game::f", Code, &[])];
        assert_eq!(places([&[], &[3], &[]], rest), Ok(vec![CORE, CORE]));
    }

    #[test]
    fn a_map_cannot_use_another_whichever_is_walked_first() {
        for (item, roots, from, to) in [
            (
                "<game::a::T as core::X>::f",
                [&[][..], &[4], &[3]],
                "b",
                "a",
            ),
            ("game::b::inner::f", [&[], &[3], &[4]], "a", "b"),
        ] {
            let error = places(roots, &[("", Constant, &[4]), (item, Code, &[])]).unwrap_err();
            let expected = format!(
                "the map `{from}` reaches into the map `{to}`, which may not be loaded: \
                 `game::{from}::HEADER` (8 bytes) refers to `{item}` (8 bytes)\n"
            );
            assert!(error.starts_with(&expected), "{error}");
        }
    }
}
