//! Turns a draw list into commands for Diorama's microcode.

#![no_std]
#![forbid(unsafe_code)]
