/* The memory of a stock console, 4 MiB, cut to the engine's budget. See docs/kernel.md. */

ENTRY(_start)

MEMORY {
  core    : ORIGIN = 0x80000000,                        LENGTH = 700K
  /* In another 1 MiB bank than the colour buffers: the RDP keeps a row open in each. */
  depth   : ORIGIN = ORIGIN(core) + LENGTH(core),       LENGTH = 150K
  map     : ORIGIN = ORIGIN(depth) + LENGTH(depth),     LENGTH = 512K
  statics : ORIGIN = ORIGIN(map) + LENGTH(map),         LENGTH = 384K
  stack   : ORIGIN = 0x80000000 + 4M - 128K,            LENGTH = 128K
  colour  : ORIGIN = ORIGIN(stack) - 450K,              LENGTH = 450K
}

__core_start = ORIGIN(core);
__core_end = ORIGIN(core) + LENGTH(core);
__depth_start = ORIGIN(depth);
__map_start = ORIGIN(map);
__map_end = ORIGIN(map) + LENGTH(map);
__statics_end = ORIGIN(statics) + LENGTH(statics);
__heap_end = ORIGIN(colour);
__colour_start = ORIGIN(colour);
__stack_start = ORIGIN(stack);

SECTIONS {
  /* Made for each link. It comes first so that its patterns claim their sections first. */
  INCLUDE overlays.ld

  .text : {
    KEEP(*(.vectors))
    *(.text .text.*)
  } > core
  .rodata : { *(.rodata .rodata.*) } > core
  .data : { *(.data .data.* .sdata .sdata.*) } > core

  .bss (NOLOAD) : {
    __bss_start = .;
    *(.bss .bss.* .sbss .sbss.*)
    . = ALIGN(16);
    __bss_end = .;
  } > statics

  /* Scripts' names and lines stay in the cartridge: an address here is an offset there. The first
     word is left empty, as Rust takes no static to be at zero. */
  .sources 0 (INFO) : {
    LONG(0)
    *(.sources)
  }

  /* defmt's strings stay on the host: each one's address here is its number in the log. */
  .defmt 1 (INFO) : {
    . = 1;
    *(.defmt.prim.*)
    *(.defmt.*)
    KEEP(*(.defmt.end .defmt.end.*))
  }

  /DISCARD/ : { *(.pdr .reginfo .MIPS.* .mdebug.* .eh_frame .got) }
}

PROVIDE(_defmt_timestamp = __defmt_default_timestamp);
PROVIDE(_defmt_panic = __defmt_default_panic);

ASSERT(SIZEOF(.defmt) < 65534, "defmt numbers at most 65534 log strings")
