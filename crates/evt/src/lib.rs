//! The EVT script machine.

#![no_std]
