//! Which instructions of a block must come before which.

use fixedbitset::FixedBitSet;

use super::ranges::Ranges;
use crate::effects::Effects;
use crate::pipeline::Usage;

pub struct Graph {
    /// For each instruction, those that it must follow, without the ones that these imply.
    pub parents: Vec<Vec<usize>>,
    /// For each instruction, all that it must follow.
    pub ancestors: Vec<FixedBitSet>,
    /// For each instruction, those whose results it waits for, and for how many cycles.
    pub inputs: Vec<Vec<(usize, u32)>>,
    /// For each instruction, the readers of the flags and accumulator that it writes.
    pub readers: Vec<Vec<usize>>,
    /// For each instruction, all that must come so that it can and its ranges can close.
    pub needs: Vec<FixedBitSet>,
    /// For each instruction, the fewest cycles from it to the block's end.
    pub heights: Vec<u32>,
}

impl Graph {
    pub fn new(effects: &[Effects], usages: &[Usage], barriers: &[usize], ranges: &Ranges) -> Self {
        let count = effects.len();
        let mut readers = vec![Vec::new(); count];
        for &(writer, reader) in &ranges.links {
            readers[writer].push(reader);
        }
        let mut parents = vec![Vec::new(); count];
        let mut inputs = vec![Vec::new(); count];
        let mut ancestors: Vec<FixedBitSet> = Vec::new();
        for (later, second) in effects.iter().enumerate() {
            let fence = barriers.iter().copied().rfind(|&at| at <= later);
            let mut found = FixedBitSet::with_capacity(count);
            for (earlier, first) in effects[..later].iter().enumerate().rev() {
                let fenced = Some(earlier) < fence && first.uses_memory() && second.uses_memory();
                if !(fenced || first.conflicts(second) || readers[earlier].contains(&later)) {
                    continue;
                }
                let latency = usages[earlier].latency(&usages[later]);
                inputs[later].extend(latency.map(|cycles| (earlier, cycles)));
                if !found.put(earlier) {
                    found.union_with(&ancestors[earlier]);
                    parents[later].push(earlier);
                }
            }
            ancestors.push(found);
        }
        let mut heights = vec![0; count];
        for later in (0..count).rev() {
            let same_unit =
                |&p: &usize| (p, (usages[p].is_vector == usages[later].is_vector).into());
            let waits = inputs[later].iter().copied();
            for (earlier, cycles) in parents[later].iter().map(same_unit).chain(waits) {
                heights[earlier] = heights[earlier].max(heights[later] + cycles);
            }
        }
        Self {
            needs: needs(&ancestors, &readers),
            parents,
            ancestors,
            inputs,
            readers,
            heights,
        }
    }
}

fn needs(ancestors: &[FixedBitSet], readers: &[Vec<usize>]) -> Vec<FixedBitSet> {
    let mut needs = ancestors.to_vec();
    for (set, readers) in needs.iter_mut().zip(readers) {
        set.extend(readers.iter().copied());
    }
    // Warshall's transitive closure.
    for via in 0..needs.len() {
        let further = needs[via].clone();
        for set in needs.iter_mut().filter(|set| set.contains(via)) {
            set.union_with(&further);
        }
    }
    needs
}
