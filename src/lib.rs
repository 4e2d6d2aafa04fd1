//! An engine for paper-cut-out RPGs on the Nintendo 64.

#![no_std]
