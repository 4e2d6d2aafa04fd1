//! Diorama's RSP microcode.

#![no_std]
#![forbid(unsafe_code)]
