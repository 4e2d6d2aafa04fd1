//! Lantern Hollow. Each map is a file in `src/maps` and a glTF file in `assets/maps`.

#![no_std]

diorama::game!();
