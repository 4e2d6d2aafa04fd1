//! The workloads on which the original interpreter was measured, with a statement for each of its
//! commands. Each copy of a script gets its number, from 1.

use core::num::Wrapping;

use diorama::evt::{Code, variables};
use diorama::prelude::evt;

use crate::host::*;

pub type Main = Code<Bench, (i32,)>;

pub struct Workload {
    pub name: &'static str,
    pub main: &'static Main,
    pub child: Option<&'static Code<Bench, (i32, i32)>>,
    pub copies: i32,
    /// Whether the caches are emptied before each frame.
    pub cold: bool,
    pub endless: bool,
}

const fn busy(name: &'static str, main: &'static Main) -> Workload {
    Workload {
        name,
        main,
        child: None,
        copies: 1,
        cold: false,
        endless: false,
    }
}

const fn many(name: &'static str, main: &'static Main, copies: i32) -> Workload {
    Workload {
        copies,
        cold: true,
        ..busy(name, main)
    }
}

pub static WORKLOADS: [Workload; 13] = [
    busy("a1", a1.code()),
    busy("a2", a2.code()),
    busy("b", b.code()),
    busy("c1", c1.code()),
    busy("c2", c2.code()),
    busy("d", d.code()),
    busy("h", h.code()),
    many("e16", e.code(), 16),
    Workload {
        endless: true,
        ..many("f16", f.code(), 16)
    },
    Workload {
        endless: true,
        ..many("f64", f.code(), 64)
    },
    Workload {
        child: Some(tiny.code()),
        ..many("g1", g1.code(), 16)
    },
    many("g2", g2.code(), 1),
    busy("classic", classic.code()),
];

variables! {
    game { BYTE_10: Wrapping<i8>, FLAG_7: bool, FLAG_1000: bool }
    area { BYTE_2: Wrapping<i8>, FLAG_40: bool }
    map { VAR_0: i32, VAR_3: i32, VAR_4: i32, VAR_5: i32, VAR_6: i32, FLAG_5: bool }
}

evt! {
    script a1(mut v0: i32) {
        let mut v1 = 3;
        let mut v2 = 0;
        let mut v3 = 0;
        let mut v4 = 0;
        let mut v5 = 0;
        for _ in 0..11 {
            for _ in 0..400 {
                v0 += v1;
                v2 = v0;
                v2 -= 7;
                v2 &= 255;
                v3 += v2;
                v1 = v3;
                v1 &= 15;
                v1 += 1;
                v4 |= v2;
                v5 -= v1;
            }
            wait(1.ticks());
        }
        sum_6([v0, v1, v2, v3, v4, v5]);
    }

    /// `a1` in classic commands, which take no parameters.
    script classic(copy: i32) {
        map::VAR_0 = copy;
        classic_a1().await;
    }

    script classic_a1() {
        Set(LVar0, map::VAR_0);
        Set(LVar1, 3);
        Loop(11);
            Loop(400);
                Add(LVar0, LVar1);
                Set(LVar2, LVar0);
                Sub(LVar2, 7);
                BitwiseAndConst(LVar2, 255);
                Add(LVar3, LVar2);
                Set(LVar1, LVar3);
                BitwiseAndConst(LVar1, 15);
                Add(LVar1, 1);
                BitwiseOr(LVar4, LVar2);
                Sub(LVar5, LVar1);
            EndLoop;
            Wait(1);
        EndLoop;
        Call(sum_6, [LVar0, LVar1, LVar2, LVar3, LVar4, LVar5]);
    }

    script a2(mut v0: i32) {
        let mut v1 = 3;
        let mut v2 = 0;
        let mut v3 = 0;
        let mut v4 = 0;
        for _ in 0..11 {
            for _ in 0..400 {
                v0 += v1;
                v0 *= 5;
                v0 &= 65535;
                v2 = v0;
                v2 /= 7;
                v3 += v2;
                v4 = v0;
                v4 %= 13;
                v3 -= v4;
                v1 += 3;
            }
            wait(1.ticks());
        }
        sum_5([v0, v1, v2, v3, v4]);
    }

    script b(copy: i32) {
        let mut v0 = copy as f32;
        let mut v1 = 0.0;
        let mut v2 = 0.0;
        let mut v5 = 0.0;
        let mut v6 = 0.0;
        let v3 = 10.5;
        let v4 = 4.0;
        for _ in 0..11 {
            for _ in 0..400 {
                v0 += 0.25;
                v1 = v0;
                v1 *= 1.5;
                v1 += v3;
                v1 /= v4;
                v1 -= v2;
                v2 = v1;
                v5 -= 0.125;
                v6 = v5;
                v6 *= v4;
            }
            wait(1.ticks());
        }
        sum_floats([v0, v1, v2, v5, v6]);
    }

    script c1(mut v0: i32) {
        let mut v1 = 0;
        let mut v2 = 0;
        let mut v3 = 0;
        let mut v4 = 0;
        for _ in 0..11 {
            for _ in 0..256 {
                v0 *= 13;
                v0 += 7;
                v0 &= 1023;
                v4 = v0;
                v4 &= 4;
                if v0 < 512 {
                    if v0 & 16 != 0 {
                        if v4 == 0 { v1 += 1; v2 += v0; v3 -= 0; } else { v1 += 2; v2 += v0; v3 -= 1; }
                    } else {
                        if v4 == 0 { v1 += 3; v2 += v0; v3 -= 4; } else { v1 += 4; v2 += v0; v3 -= 9; }
                    }
                } else if v0 & 16 != 0 {
                    if v4 == 0 { v1 += 5; v2 += v0; v3 -= 16; } else { v1 += 6; v2 += v0; v3 -= 25; }
                } else {
                    if v4 == 0 { v1 += 7; v2 += v0; v3 -= 36; } else { v1 += 8; v2 += v0; v3 -= 49; }
                }
            }
            wait(1.ticks());
        }
        sum_4([v0, v1, v2, v3]);
    }

    script c2(mut v0: i32) {
        let mut v1 = 0;
        let mut v2 = 0;
        let mut v3 = 0;
        let mut v4 = 0;
        for _ in 0..11 {
            for _ in 0..192 {
                v0 *= 13;
                v0 += 7;
                v0 &= 1023;
                v4 = v0;
                v4 &= 15;
                match v4 {
                    0 => { v1 += 1; v2 += v0; v3 -= 0; }
                    1 => { v1 += 2; v2 += v0; v3 -= 1; }
                    2 => { v1 += 3; v2 += v0; v3 -= 4; }
                    3 => { v1 += 4; v2 += v0; v3 -= 9; }
                    4 => { v1 += 5; v2 += v0; v3 -= 16; }
                    5 => { v1 += 6; v2 += v0; v3 -= 25; }
                    6 => { v1 += 7; v2 += v0; v3 -= 36; }
                    7 => { v1 += 8; v2 += v0; v3 -= 49; }
                    8 => { v1 += 9; v2 += v0; v3 -= 64; }
                    9 => { v1 += 10; v2 += v0; v3 -= 81; }
                    10 => { v1 += 11; v2 += v0; v3 -= 100; }
                    11 => { v1 += 12; v2 += v0; v3 -= 121; }
                    12 => { v1 += 13; v2 += v0; v3 -= 144; }
                    13 => { v1 += 14; v2 += v0; v3 -= 169; }
                    14 => { v1 += 15; v2 += v0; v3 -= 196; }
                    15 => { v1 += 16; v2 += v0; v3 -= 225; }
                }
            }
            wait(1.ticks());
        }
        sum_4([v0, v1, v2, v3]);
    }

    script d(mut v0: i32) {
        let v1 = 2;
        let v2 = 3;
        let v3 = 4;
        for _ in 0..11 {
            for _ in 0..400 {
                acc(v0, v1, v2, v3);
                acc(v0, v1, v2, v3);
                acc(v0, v1, v2, v3);
                acc(v0, v1, v2, v3);
                acc(v0, v1, v2, v3);
                acc(v0, v1, v2, v3);
                acc(v0, v1, v2, v3);
                acc(v0, v1, v2, v3);
                v0 += 1;
            }
            wait(1.ticks());
        }
        sum_1([v0]);
    }

    script h(v0: i32) {
        game::BYTE_10 = v0;
        for _ in 0..11 {
            for _ in 0..300 {
                game::BYTE_10 += 3;
                area::BYTE_2 += game::BYTE_10;
                map::VAR_3 += area::BYTE_2;
                if !game::FLAG_1000 {
                    game::FLAG_1000 = true;
                    map::VAR_4 += 1;
                } else {
                    game::FLAG_1000 = false;
                }
                area::FLAG_40 = game::FLAG_1000;
                map::FLAG_5 = area::FLAG_40;
                map::VAR_5 += map::FLAG_5 as i32;
                game::FLAG_7 = game::BYTE_10 != 0;
                map::VAR_6 += game::FLAG_7 as i32;
            }
            wait(1.ticks());
        }
        sum_8([
            game::BYTE_10, area::BYTE_2, map::VAR_3, map::VAR_4, map::VAR_5, map::VAR_6,
            game::FLAG_1000 as i32, area::FLAG_40 as i32,
        ]);
    }

    script e(copy: i32) {
        wait(100.ticks());
        stamp(copy);
    }

    script f(copy: i32) {
        let mut speed = copy as f32;
        speed *= 0.25;
        loop {
            let (mut x, y, z) = get_pos(copy);
            x += speed;
            if x >= 100.0 {
                x -= 200.0;
            }
            set_pos(copy, x, y, z);
            wait(1.ticks());
        }
    }

    script g1(v0: i32) {
        let mut v1 = 0;
        for _ in 0..61 {
            v1 = tiny(v0, v1).await;
        }
        sum_2([v0, v1]);
    }

    script tiny(v0: i32, v1: i32) -> i32 {
        return v1 + v0;
    }

    script g2(mut v0: i32) {
        for _ in 0..61 {
            for _ in 0..16 {
                v0 += 1;
                thread {
                    map::VAR_0 += v0;
                }
            }
            wait(1.ticks());
        }
        sum_2([v0, map::VAR_0]);
    }
}
