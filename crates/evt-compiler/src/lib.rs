//! The compiler for EVT scripts.
