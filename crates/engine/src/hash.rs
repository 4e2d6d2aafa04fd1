//! The state hash, which is the same on the host and on the console.

use core::hash::Hasher;

use fnv::FnvHasher;

/// FNV-1a over big-endian numbers, with sizes as 32 bits.
///
/// The standard library hashes a slice of integers as its bytes in memory, so state must give any
/// that are wider than a byte one at a time.
#[derive(Default)]
pub struct StateHasher(FnvHasher);

impl Hasher for StateHasher {
    fn finish(&self) -> u64 {
        self.0.finish()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn write_u16(&mut self, number: u16) {
        self.write(&number.to_be_bytes());
    }

    fn write_u32(&mut self, number: u32) {
        self.write(&number.to_be_bytes());
    }

    fn write_u64(&mut self, number: u64) {
        self.write(&number.to_be_bytes());
    }

    fn write_u128(&mut self, number: u128) {
        self.write(&number.to_be_bytes());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u32(number as u32);
    }
}

/// Hashes each of `floats`, with a denormal as the zero that the console makes of it.
pub fn floats(state: &mut impl Hasher, floats: impl IntoIterator<Item = f32>) {
    for float in floats {
        let is_tiny = float == 0.0 || float.is_subnormal();
        state.write_u32(if is_tiny { 0 } else { float.to_bits() });
    }
}

#[cfg(test)]
mod tests {
    use core::hash::Hash;

    use super::*;

    fn hash_of(feed: impl FnOnce(&mut StateHasher)) -> u64 {
        let mut hasher = StateHasher::default();
        feed(&mut hasher);
        hasher.finish()
    }

    #[test]
    fn byte_order_and_word_size_do_not_show() {
        let bytes = [0, 0, 0, 1, 0xFF, 0xFE, 0, 0, 0, 3];
        assert_eq!(
            hash_of(|state| (Some(-2_i16), 3_usize).hash(state)),
            hash_of(|state| state.write(&bytes))
        );
    }

    #[test]
    fn denormals_and_both_zeros_are_alike() {
        let zeros = hash_of(|state| floats(state, [0.0, 0.0]));
        assert_eq!(hash_of(|state| floats(state, [-0.0, 1e-40])), zeros);
        assert_ne!(hash_of(|state| floats(state, [0.0, 1e-30])), zeros);
    }
}
