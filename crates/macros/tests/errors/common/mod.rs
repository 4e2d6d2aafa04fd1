pub use diorama_evt as evt;
pub use diorama_macros::{evt, native, value};

/// Declares a host, and a scope of it.
macro_rules! host {
    ($Host:ident $list:ident $Scope:ident) => {
        pub struct $Host(evt::Variables);

        impl evt::Host for $Host {
            const TICK_RATE: u32 = 60;
            const LIST: evt::List = evt::List::$list;

            fn variables(&mut self) -> &mut evt::Variables {
                &mut self.0
            }

            fn report(&mut self, _: &evt::Fault<'_>) {}

            fn print(&mut self, _: std::fmt::Arguments<'_>) {}
        }

        pub struct $Scope;

        impl evt::Scope for $Scope {
            type Host = $Host;
        }

        impl evt::Private for $Scope {}
    };
}

host!(World World Here);
host!(Battle Battle Arena);

#[native]
pub fn turn(_: &mut World, _model: i32, _degrees: f32) {}
