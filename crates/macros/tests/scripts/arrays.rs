//! The memory of `MallocArray`.

use diorama_evt::Start;
use diorama_macros::evt;

use crate::stage::*;

evt! {
    /// Allocates enough to fill the words, and then the pointers, several times.
    script churn() {
        Loop(40); MallocArray(100, LVar0); Set(ArrayVar(99), -1); EndLoop;
        Loop(600); MallocArray(1, LVar0); Set(ArrayVar(0), -1); EndLoop;
    }
}

#[test]
fn a_script_can_allocate_each_time_that_it_runs() {
    evt! {
        script once() {
            MallocArray(300, LVar0);
            Add(ArrayVar(299), 1);
            Call(log, ArrayVar(299));
        }
        script main() {
            for _ in 0..20 { once().await; }
        }
    }
    assert_eq!(values(&main), [1; 20]);
}

#[test]
fn an_array_lasts_while_anything_leads_to_it() {
    evt! {
        data shelf = [0];

        script make() {
            MallocArray(50, LVar0);
            MallocArray(2, LVar0);
            Set(ArrayVar(1), LVar1);
        }
        script show() { UseArray(LVar0); Call(log, ArrayVar(1)); }

        script put_away() {
            Set(LVar1, 1); ExecWait(make); Set(MapVar(3), LVar0);
            Set(LVar1, 2); ExecWait(make); UseArray(shelf); Set(ArrayVar(0), LVar0);
            Set(LVar1, 3); ExecWait(make); MallocArray(1, MapVar(4)); Set(ArrayVar(0), LVar0);
            Set(LVar1, 4); ExecWait(make); Add(LVar0, 4); Set(MapVar(5), LVar0);
            Set(LVar1, 5); ExecWait(make);
            Thread; Wait(40); ExecWait(show); EndThread;
        }
        script main() {
            put_away().await;
            churn().await;
            Set(LVar0, MapVar(3)); ExecWait(show);
            UseArray(shelf); Set(LVar0, ArrayVar(0)); ExecWait(show);
            UseArray(MapVar(4)); Set(LVar0, ArrayVar(0)); ExecWait(show);
            UseArray(MapVar(5)); Call(log, ArrayVar(0));
        }
    }
    assert_eq!(values(&main), [1, 2, 3, 4, 5]);
}

#[test]
fn data_is_copied_whole_once_there_is_room() {
    evt! {
        data outer = [inner, 7];
        data inner = [8, 9];

        script hog() { MallocArray(1021, LVar0); Wait(5); }
        script read() {
            UseBuf(outer); BufRead2(LVar0, LVar1); Call(log, LVar1);
            UseBuf(LVar0); BufRead1(LVar1); Call(log, LVar1);
        }
    }
    let mut rig = Rig::new();
    rig.start(&hog, (), Start::default());
    for _ in 0..2 {
        rig.start(&read, (), Start::default());
        rig.run(10);
    }
    assert!(cause(&rig.stage).contains("those in use leave no room"));
    assert_eq!(rig.stage.trace, [(11, 7), (11, 8)]);
}

#[test]
fn arrays_that_are_in_use_still_fill_the_table() {
    evt! {
        script chain() {
            Loop(0); MallocArray(1, LVar1); Set(ArrayVar(0), LVar0); Set(LVar0, LVar1); EndLoop;
        }
    }
    assert!(cause(&play(&chain)).contains("256 arrays and scripts at once"));
}
