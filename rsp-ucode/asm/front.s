; The command that draws a cluster. It puts vertices in SOURCE and takes them to clip space.

draw_cluster:
    .schedule
        lbu other, COMMAND + Command.vertex_blocks
        lw rdram, COMMAND + Command.address
        li blocks_end, SOURCE
        subu first_block, blocks_end, size
        .assert RECORD_BLOCK == 1 << 7 && VertexBlock.SIZE == (1 << 7) + (1 << 4), "mend the shifts"
        sll records_end, other, 7
        sll other, other, 4
        addiu size, size, -1
        addu size, size, records_end
        addu size, size, other
        mtc0 first_block, dma_dmem
        mtc0 rdram, dma_rdram
        mtc0 size, dma_read
    .endschedule
    jal transform
     addiu records_end, records_end, RECORDS
    beqz other, shade_cluster
     nop

; Shading overwrites the clip coordinates, which the clipper will need.
spill_cluster:
    li dmem, RECORDS
    lw rdram, JOB + Job.spill
    jal write_rdram
     subu size, records_end, dmem
    jal wait_for_dma
     nop

shade_cluster:
    li masks, CLIP_MASKS
    li held, 0
    jal shade
     move block, first_block
    beqz to_clip, next_command
     li other, CLIP
    b require_overlay
     li ra, clip_cluster

; Takes the blocks of SOURCE, which may still be arriving, to clip space, and each through `project`.
transform:
.scope
    name_vertex_registers
    .schedule
        load_matrix
        begin_vertices SHADING + Shading.ambient, GUARD
    .endschedule
    wait_for_dma_here
    load_positions
transform_block:
    .schedule
        apply_matrix
        ; A larger w only makes a vertex that is too near seem less far to the side.
        vge divisor, w_whole, ONES
        vmrg near, zeros, TOO_NEAR
        .for row in 0..2
            lqv v(3 + row), VertexBlock.texture + 16 * row(source)
        .endfor
        sqv v3, 6 * 16(record)
    .endschedule
    b project
     sqv v4, 7 * 16(record)
.endscope
