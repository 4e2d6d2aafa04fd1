//! Diorama's procedural macros.
