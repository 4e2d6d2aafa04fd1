//! Turns a maker's files into Diorama's ROM layouts.
