//! Division by a constant.

/// Divides by multiplying, which takes a quarter of the time (Granlund and Montgomery, 1994).
#[derive(Clone, Copy)]
pub struct Reciprocal {
    /// 2 to the power of `shift`, over the divisor, and a little more.
    pub factor: u32,
    /// Less than 64.
    pub shift: u8,
}

impl Reciprocal {
    /// That of `divisor`, if it is positive.
    pub fn of(divisor: i32) -> Option<Self> {
        let divisor = u64::try_from(divisor).ok().filter(|&divisor| divisor > 0)?;
        let shift = 31 + divisor.next_power_of_two().ilog2() as u8;
        Some(Self {
            factor: ((1 << shift) / divisor + 1) as u32,
            shift,
        })
    }

    /// The quotient, rounded towards zero.
    #[inline(always)]
    pub fn divide(self, dividend: i32) -> i32 {
        let floor = (i64::from(dividend) * i64::from(self.factor)).wrapping_shr(self.shift.into());
        (floor as i32).wrapping_add((dividend < 0).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_are_those_of_division() {
        let near_powers = (1..31).flat_map(|power| [-1, 0, 1].map(|off| (1 << power) + off));
        for divisor in (1..300).chain(near_powers).chain([i32::MAX]) {
            let reciprocal = Reciprocal::of(divisor).unwrap();
            // An error would show first beside the largest multiples.
            let last = i32::MAX / divisor * divisor;
            for near in [0, divisor, -divisor, last, -last, i32::MIN, i32::MAX] {
                for dividend in [-1, 0, 1].map(|off| near.wrapping_add(off)) {
                    assert_eq!(
                        reciprocal.divide(dividend),
                        dividend / divisor,
                        "{dividend} / {divisor}"
                    );
                }
            }
        }
    }
}
