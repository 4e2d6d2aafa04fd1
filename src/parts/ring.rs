//! Finds room in the cache's memory. A hand goes round it, and each new part lies where that is.

use alloc::collections::VecDeque;

/// The places of parts, as bytes from the start of the memory.
pub struct Ring {
    size: u32,
    hand: u32,
    /// In the order in which the hand will come to them.
    tenants: VecDeque<Tenant>,
}

#[derive(Clone, Copy)]
pub struct Tenant {
    pub key: u32,
    /// The turn in which the hand last left it behind.
    pub passed_in: u32,
    start: u32,
    end: u32,
}

impl Ring {
    pub fn new(size: usize, most_tenants: usize) -> Self {
        Self {
            size: size as u32,
            hand: 0,
            tenants: VecDeque::with_capacity(most_tenants),
        }
    }

    /// How many [steps](Self::step) take the hand all the way round.
    pub fn lap(&self) -> usize {
        self.tenants.len() + 1
    }

    /// Gives `key` the `len` bytes at the hand, if they are free.
    pub fn take(&mut self, key: u32, len: usize, turn: u32) -> Option<usize> {
        let (start, end) = (self.hand, self.hand + len as u32);
        (end <= self.next().map_or(self.size, |it| it.start)).then(|| {
            self.leave_behind(Tenant {
                key,
                passed_in: turn,
                start,
                end,
            });
            start as usize
        })
    }

    /// Frees the next part's place if it `leaves`, and otherwise moves the hand past it.
    pub fn step(&mut self, turn: u32, leaves: impl FnOnce(Tenant) -> bool) {
        let Some(tenant) = self.next() else {
            return self.hand = 0;
        };
        self.tenants.pop_front();
        if !leaves(tenant) {
            self.leave_behind(Tenant {
                passed_in: turn,
                ..tenant
            });
        }
    }

    pub fn clear(&mut self) {
        self.tenants.clear();
        self.hand = 0;
    }

    /// The first between the hand and the end of the memory.
    fn next(&self) -> Option<Tenant> {
        let front = self.tenants.front().copied();
        front.filter(|it| it.start >= self.hand)
    }

    fn leave_behind(&mut self, tenant: Tenant) {
        self.hand = tenant.end;
        self.tenants.push_back(tenant);
    }
}
