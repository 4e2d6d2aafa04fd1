; Cuts the triangles that cross the near plane or the guard band, and draws what is left of each
; as a cluster of its own.

.scope
; These outlast the drawing of a polygon. `first_block` walks the cluster's blocks.
.reg cluster_end = r26, next_mask = r27, waiting = r28, corners = r29

; A point is x, y and w as words, s, t, and four channels of colour.
.const POINT_W = 8
.const POINT_COLOUR = 16
.const POINT_SIZE = 32
; Five planes add ten points, or 32 if rounding made the polygon zigzag across each.
.const POINTS = OUTPUT + LANES * TRIANGLE_SIZE - 35 * POINT_SIZE
.assert POINTS >= SOURCE + VertexBlock.SIZE, "points overlap the polygon's vertex block"
; The polygon uses one block of RECORDS, and leaves the rest for these.
.const FETCHED = RECORDS + RECORD_BLOCK
.const OUTLINE = RECORDS + 2 * RECORD_BLOCK
.const OTHER_OUTLINE = RECORDS + 3 * RECORD_BLOCK
.const SPILLED_COLOURS = SPILL_BYTES / 2

clip_cluster:
    lw rdram, JOB + Job.spill
    li dmem, RECORDS
    subu size, records_end, dmem
    jal write_rdram
     addiu rdram, rdram, SPILLED_COLOURS
    move cluster_end, blocks_end
    li next_mask, CLIP_MASKS
    li records_end, RECORDS + RECORD_BLOCK

clip_block:
    beq first_block, cluster_end, next_command
     lbu waiting, 0(next_mask)
    addiu corners, first_block, -1
    addiu first_block, first_block, TriangleBlock.SIZE
    addiu next_mask, next_mask, 1

next_triangle:
    beqz waiting, clip_block
     andi temp, waiting, 1
    srl waiting, waiting, 1
    beqz temp, next_triangle
     addiu corners, corners, 1

; An outline is the addresses of a polygon's points, from `outline` up to `outline_end`.
.reg free_point = r8, outline = r9, outline_end = r10

fetch_corners:
.scope
    .reg corner = r11, index = r12, spill = r13
    li free_point, POINTS
    li outline, OUTLINE
    li outline_end, OUTLINE
    move corner, corners
.corner:
    lbu index, TriangleBlock.corners(corner)
    lw spill, JOB + Job.spill
    li dmem, FETCHED
    sll index, index, 2
    andi temp, index, 0xFFFF & -RECORD_BLOCK
    addu rdram, spill, temp
    jal read_rdram
     li size, RECORD_BLOCK
    addu rdram, spill, index
    addiu rdram, rdram, SPILLED_COLOURS
    addiu dmem, free_point, POINT_COLOUR
    jal read_rdram
     li size, 8

    andi index, index, RECORD_BLOCK - 1
    srl index, index, 3
    addiu index, index, FETCHED
    .for row in 0..8
        lsv v0[row], 16 * row(index)
    .endfor
    sh free_point, 0(outline_end)
    addiu outline_end, outline_end, 2
    addiu corner, corner, LANES
    li temp, OUTLINE + 3 * 2
    sqv v0, 0(free_point)
    bne outline_end, temp, .corner
     addiu free_point, free_point, POINT_SIZE
.endscope

cut_by_planes:
.scope
    .reg plane = r11, coordinate = r12, keep = r13, flip = r14, reading = r15, writing = r30
    .reg point = r21, distance = r22, previous = r23, previous_distance = r24
    .reg inside = r3, outside = r4, left = r5, span = r6, bit = r25, fraction = r2

    .macro measure out, of
        addu temp, of, coordinate
        lw temp, 0(temp)
        lw out, POINT_W(of)
        and temp, temp, keep
        xor temp, temp, flip
        addu out, out, temp
    .endmacro

    li plane, PLANES
.plane:
    lhu previous, -2(outline_end)
    lhu coordinate, 0(plane)
    lh keep, 2(plane)
    lw flip, 4(plane)
    move reading, outline
    xori outline, outline, OUTLINE ^ OTHER_OUTLINE
    measure previous_distance, previous
    move writing, outline
.point:
    lhu point, 0(reading)
    measure distance, point
    xor temp, distance, previous_distance
    bgez temp, .keep
     addiu reading, reading, 2

    ; Always measuring from the inside gives an edge the same cut in both of its triangles.
    move inside, previous
    move outside, point
    move left, previous_distance
    bltz distance, .divide
     subu span, previous_distance, distance
    move inside, point
    move outside, previous
    move left, distance
    subu span, distance, previous_distance

    ; left / span, bit by bit. A long edge needs more bits than the hardware's reciprocal has.
.divide:
    lui bit, 0x8000
    li fraction, 0
.halve:
    srl span, span, 1
    subu temp, left, span
    bltz temp, .smaller
     sltiu ra, span, 8
    move left, temp
    or fraction, fraction, bit
.smaller:
    beqz ra, .halve
     srl bit, bit, 1

    .scope
        ; Whole parts are in the even lanes. Loading two bytes on puts the fractions there too.
        .reg whole = v0, part = v1, whole_change = v2, part_change = v3, colour = v4, colour_change = v5
        .reg along = v6, fine = v7
        .schedule
            mtc2 fraction, along[1]
            srl fraction, fraction, 16
            mtc2 fraction, along[0]
            lqv whole, 0(inside)
            lqv whole_change, 0(outside)
            ldv colour, POINT_COLOUR(inside)
            ldv colour_change, POINT_COLOUR(outside)
            addiu inside, inside, 2
            addiu outside, outside, 2
            lqv part, 0(inside)
            lqv part_change, 0(outside)
            ; Those loads stop short of the last lane.
            mtc2 zero, part[7]
            mtc2 zero, part_change[7]
            vsubc part_change, part_change, part
            vsub whole_change, whole_change, whole
            vmudm fine, whole_change, along[1]
            vmudl _, part_change, along[0]
            vmadm _, whole_change, along[0]
            vmadm _, fine, ONES
            vmadn part, part, ONES
            vmadh whole, whole, ONES
            vsub colour_change, colour_change, colour
            vmudh _, colour, ONES
            vmadm colour, colour_change, along[0]
            sqv whole, 0(free_point)
            .for word in 0..3
                ssv part[2 * word], 4 * word + 2(free_point)
            .endfor
            sdv colour, POINT_COLOUR(free_point)
            ; Rounding must not leave the point nearer than the near plane.
            lh temp, POINT_W(free_point)
            sh free_point, 0(writing)
            addiu writing, writing, 2
        .endschedule
    .endscope
    bgtz temp, .cut
     lui temp, 1
    sw temp, POINT_W(free_point)
.cut:
    addiu free_point, free_point, POINT_SIZE

.keep:
    bltz distance, .dropped
     move previous, point
    sh point, 0(writing)
    addiu writing, writing, 2
.dropped:
    bne reading, outline_end, .point
     move previous_distance, distance

    beq writing, outline, next_triangle
     addiu plane, plane, PLANE_SIZE
    li temp, PLANES_END
    bne plane, temp, .plane
     move outline_end, writing
.endscope

; The polygon has at most eight corners. Spare lanes repeat the last, so spare triangles are empty.
draw_polygon:
.scope
    .reg point = r11, record = r12, source = r13
    li record, RECORDS
    li source, SOURCE
    addiu outline_end, outline_end, -2
.lane:
    .schedule
        lhu point, 0(outline)
        sltu temp, outline, outline_end
        sll temp, temp, 1
        addu outline, outline, temp
        lqv v0, 0(point)
        ldv v1, POINT_COLOUR(point)
        .for row in 0..8
            ssv v0[row], 16 * row(record)
        .endfor
        addiu source, source, 1
        li temp, SOURCE + LANES
        addiu other, source, VertexBlock.colour - 1
        sbv v1[1b], 0(other)
        sbv v1[3b], 8(other)
        sbv v1[5b], 16(other)
        sbv v1[7b], 24(other)
    .endschedule
    bne source, temp, .lane
     addiu record, record, 2
.endscope

.scope
    name_vertex_registers
    .schedule
        begin_vertices UNLIT, 0x7FFF
        .for row in 0..6
            lqv v(8 + row), 16 * row(record)
        .endfor
        lqv divisor, 4 * 16(record)
        vxor near, ONES, ONES
        ; The points' alpha has been scaled once. It is kept as it is, unless it is fog.
        lhu size, SHADING + Shading.vertex_alpha
        sltu size, zero, size
        .assert FULL_LIGHT == 1 << 8, "mend the shift"
        sll size, size, 8
        mtc2 size, air[3]
        li block, FAN_TRIANGLES
        li blocks_end, FAN_TRIANGLES + TriangleBlock.SIZE
        li masks, SIZES
    .endschedule
    jal project
     li held, 0
    b shade
     li ra, next_triangle
.endscope
.endscope
