/* The memory of a stock console, 4 MiB, cut to the engine's budget. See docs/kernel.md. */

ENTRY(_start)

MEMORY {
  stack   : ORIGIN = 0x80000000 + 4M - 128K,  LENGTH = 128K
  colour  : ORIGIN = ORIGIN(stack) - 450K,    LENGTH = 450K
  /* Whole pages, for actors, effects, entities and screens. */
  pool    : ORIGIN = ORIGIN(colour) - 258K,   LENGTH = 256K
  /* The core, and at once its statics, depth and the heap, so what it does not use is not lost. */
  core    : ORIGIN = 0x80000000,              LENGTH = ORIGIN(pool) - 0x80000000
  /* GDB takes addresses as signed, and finds no frames unless their table is on the code's side. */
  nowhere : ORIGIN = 0x90000000,              LENGTH = 64M
}

__core_start = ORIGIN(core);
/* The TLB mirrors 2 MiB for the pool's overlays, but a game needs the rest for its heap. */
__core_end = ORIGIN(core) + 1280K;
/* The build gives each kind's region the size of its largest overlay. A battle's take the map's place. */
__map_start = ORIGIN(pool) - MAX(__map_size, __battle_size + __stage_size);
__battle_start = __map_start;
__stage_start = __battle_start + __battle_size;
__partner_start = __map_start - __partner_size;
__pool_start = ORIGIN(pool);
__pool_end = ORIGIN(pool) + LENGTH(pool);
__heap_end = __partner_start;
__colour_start = ORIGIN(colour);
__stack_start = ORIGIN(stack);

SECTIONS {
  .text : {
    KEEP(*(.vectors.refill))
    . = ORIGIN(core) + 0x180;
    KEEP(*(.vectors.general))
    /* What runs for each effect lies together, or one piece could evict another from the cache. */
    *(.text._R*7effects5table* .text._R*7effects5sight* .text._R*diorama_render7effects*)
    /* So does what runs for each sprite, and for each turn of a HUD script. */
    *(.text._R*7Sprites10draw_solid* .text._R*7Sprites11draw_common* .text._R*5Store3get* .text._R*5Store5order*)
    *(.text._R*8Elements10take_turns* .text._R*6Runner5apply*)
    /* And what runs for each NPC that looks where it is going. That is a little more than the cache,
       so it begins and ends with the functions of which least is run. */
    *(.text._R*4Body6column0* .text._R*5Rooms5veils* .text._R*3Npc6covers* .text._R*3Npc8carry_on*)
    *(.text._R*4Body6beside*7advance* .text._R*9Obstacles7nearest* .text._R*3Npc11veer_toward*)
    *(.text._R*5World9move_npcs* .text._R*5World8move_npc* .text._R*4Body7advance* .text._R*7Terrain4near*)
    *(.text._R*8Triangle9height_at* .text._R*5Piece4gaps*)
    *(.text._R*3Npc6travel*)
    *(.text._R*3Npc5think*)
    /* And for each block of an entity, and each shape. */
    *(.text._R*5World10draw_props* .text._R*6Canvas5panel*)
    *(.text._R*14diorama_render6shapes*)
    /* And what runs for each block of sound. */
    *(.text._R*13diorama_audio* .text._R*7diorama5audio* .text._R*7diorama3rsp* .text._R*9cartridge6urgent*)
    /* And what runs the scripts, with a map's interpreter beside what it calls for each `lerp`. */
    . = ALIGN(32);
    *(.text._R*7Machine*5WorldE10take_turns*)
    *(.text._R*8uncommon8uncommon*5world5World* .text._R*6Easing7between*)
    . = ALIGN(32);
    *(.text._R*11diorama_evt7machine*)
    /* Those of hot.txt come first, so no edit of cold code moves them. */
    *(.text .text.*)
  } > core
  .rodata : { *(.rodata .rodata.*) } > core
  .data : { *(.data .data.* .sdata .sdata.*) } > core

  /* The build adds its detours round risky multiplies here. */
  .detours (NOLOAD) : { . += 1K + SIZEOF(.text) / 128; } > core

  /* The statics and the heap keep their places in the data cache, whatever comes before. */
  .bss (NOLOAD) : ALIGN(8K) {
    __bss_start = .;
    *(.bss .bss.* .sbss .sbss.*)
    . = ALIGN(16);
    __bss_end = .;
  } > core
  __statics_end = __bss_start + 384K;
  /* In another 1 MiB bank than the colour buffers: the RDP keeps a row open in each. */
  __depth_start = ALIGN(__bss_end, 64);
  __heap_start = ALIGN(__depth_start + 150K, 8K);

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

  /* The build links the overlays itself. This is the address of each thing that they refer to. */
  .imports : { KEEP(*(.imports)) } > nowhere

  /* Only the build reads this, to make the table by which a crash walks the stack. */
  .eh_frame : { *(.eh_frame) } > nowhere

  /DISCARD/ : { *(.overlay.* .pdr .reginfo .MIPS.* .mdebug.* .got) }
}

PROVIDE(_defmt_timestamp = __defmt_default_timestamp);
PROVIDE(_defmt_panic = __defmt_default_panic);

ASSERT(__bss_start <= __core_end, "the code and data will not fit in region 'core'")
ASSERT(__bss_end <= __statics_end, "the zeroed statics will not fit in region 'statics'")
ASSERT(ORIGIN(pool) % 4K == 0, "the pool must start on a page")
ASSERT(SIZEOF(.defmt) < 65534, "defmt numbers at most 65534 log strings")
