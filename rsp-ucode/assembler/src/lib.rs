//! An assembler for the Nintendo 64's RSP.
