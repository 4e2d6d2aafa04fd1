//! Tests of the mending.
