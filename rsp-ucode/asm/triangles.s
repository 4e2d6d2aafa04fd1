; Turns blocks of triangles into RDP commands.
;
; Rejecting, sorting and edges are done with a triangle in each lane. Then each triangle that is
; left gets its gradients. The work is cut into blocks so that both units are busy in each.

.scope
.reg POWERS = v31, CODES = v30
.reg ZERO = v31[0], TWO = v31[1], THIRTY_SECOND = v31[2], QUARTER = v31[3]
.reg EIGHTH = v31[4], EIGHT = v31[5], STEP_BITS = v31[7]
; vmulf reads its operands as twice as large.
.reg HALF = v31[3], MINUS_HALF = v31[6]
.reg SIDE_BITS = v30[0], MINUS_ONE = v30[1], HALF_LEFT_BIT = v30[2], Y_CENTRE = v30[3]
.reg MEAN_OPCODE = v30[4]
.reg drawn = r1, last_slot = r25

; The corners: in source order at first, then from top to bottom. X is in eighths of a pixel and
; y in quarters. Each sits where the part of the command that is made from it will.
.reg x1 = v24, y1 = v11, record1 = v7
.reg x2 = v12, y2 = v10, record2 = v25
.reg x3 = v13, y3 = v9, record3 = v26

; v0 to v7 become each triangle's row of factors.
.reg second_in_x = v0, third_in_x = v1, second_in_y = v2, third_in_y = v3
.reg inverse_whole = v4, inverse_fraction = v5, lead = v6

; v8 to v23 become its edges. The major edge joins the top and bottom corners.
.reg opcode = v8, lower_x = v12, lower_x_fraction = v13, lower_dx = v14, lower_dy = v15
.reg major_x = v16, major_x_fraction = v17, major_dx = v18, major_dy = v19
.reg upper_x = v20, upper_x_fraction = v21, upper_dx = v22, upper_dy = v23
; Minus `lead`.
.reg back_whole = v27, back_fraction = v13

; Puts the higher of corners a and b in `top`, and the other in `bottom`, which may be b.
.macro order top_y, top_x, top_record, bottom_y, bottom_x, bottom_record, a_y, a_x, a_record, b_y, b_x, b_record
    vlt top_y, a_y, b_y
    vmrg top_x, a_x, b_x
    vmrg top_record, a_record, b_record
    vmrg bottom_y, b_y, a_y
    vmrg bottom_x, b_x, a_x
    vmrg bottom_record, b_record, a_record
.endmacro

.macro reciprocal out_high, out_low, dy
    .for lane in 0..8
        vrcp out_low[lane], dy[lane]
        vrcph out_high[lane], dy[lane]
    .endfor
.endmacro

; Replaces dx and dy with the whole part and the fraction of their ratio, given dy's reciprocal.
.macro slope dx, dy, inverse_high, inverse_low
    vmudm _, dx, inverse_low
    vmadh _, dx, inverse_high
    vsar dx, high
    vsar dy, mid
    ; The RDP drops these bits from each step. Dropping them from the start as well makes an edge
    ; cover the same samples in both of its triangles.
    vand dy, dy, STEP_BITS
.endmacro

; Where an edge from the top corner crosses the top of that corner's scan line.
.macro edge_start x, x_fraction, whole, fraction
    vmudm _, x1, EIGHTH
    vmadl _, fraction, back_fraction
    vmadm _, whole, back_fraction
    vmadn x_fraction, fraction, back_whole
    vmadh x, whole, back_whole
.endmacro

; A triangle that is not drawn has the slot of the next, so these stores must keep their order.
.macro store_rows first, offset
    .for lane in 0..8
        sqv v(first + lane), offset(r(8 + lane))
        .barrier
    .endfor
.endmacro

; Draws from `block` to `blocks_end`, but only notes at `masks` and in `to_clip` what must be clipped.
draw_triangles:
    lqv POWERS, TRIANGLE_CONSTANTS - DATA(data)
    lqv CODES, TRIANGLE_CONSTANTS + 16 - DATA(data)
    move link, ra
    li to_clip, 0

next_block:
.scope
    .reg on_screen = r2, to_cut = r3
    .reg across = v6, up = v8, windings = v14, least = v15, area = v16, third_across = v17
    ; `whole` is 1 unless the first or second corner must be clipped.
    .reg sides = v27, whole = v18, clipped = v20

    ; Even triangles' places go in one register, and odd triangles' in the next.
    .macro place corner, x, y, record, flagged_y
        .for lane in 0..8
            lbu r(8 + lane), TriangleBlock.corners + 8 * corner + lane(block)
            llv v(16 + 2 * corner + lane % 2)[lane & 6], SCREEN(r(8 + lane))
        .endfor
        vne _, POWERS, POWERS[0q]
        vmrg flagged_y, v(17 + 2 * corner), v(16 + 2 * corner)[1q]
        veq _, POWERS, POWERS[0q]
        vmrg x, v(16 + 2 * corner), v(17 + 2 * corner)[0q]
        vmudh _, ONES, Y_CENTRE
        vmadm y, flagged_y, THIRTY_SECOND
        luv record, TriangleBlock.corners + 8 * corner(block)
        vmudl record, record, THIRTY_SECOND
    .endmacro

    beq block, blocks_end, return_by_link
     llv windings, SHADING + Shading.windings - DATA(data)
    .schedule
        ; All that needs only two corners is done while the third is gathered.
        place 0, x1, y1, record1, v22
        place 1, x2, y2, record2, v23
        vand sides, v22, SIDE_BITS
        vand sides, sides, v23
        vnor whole, x1, x2
        vand whole, whole, ONES
        vmudh least, windings, windings[1]
        vlt least, least, ZERO
        vsub across, x2, x1
        vsub up, y1, y2
        vmudh across, across, windings[0]
        vmudh up, up, windings[0]
        order v0, v1, v2, y2, x2, record2, y1, x1, record1, y2, x2, record2

        place 2, x3, y3, record3, v19
        vand sides, sides, v19
        veq _, sides, ZERO
        cfc2 on_screen, vcc
        vand clipped, x3, ONES
        vge _, clipped, whole
        cfc2 to_cut, vcc
        and to_cut, to_cut, on_screen
        xor on_screen, on_screen, to_cut
        sb to_cut, 0(masks)
        or to_clip, to_clip, to_cut

        ; A back's area is negative. It becomes `least`, which is zero unless backs are drawn.
        vsub area, y3, y1
        vsub third_across, x3, x1
        vmudh _, third_across, up
        vmadh area, area, across
        vge area, area, least[0]
        vne _, area, ZERO
        cfc2 drawn, vcc
        and drawn, drawn, on_screen

        order v3, v4, v5, y3, x3, record3, y2, x2, record2, y3, x3, record3
        addiu masks, masks, 1
    .endschedule
    beqz drawn, next_block
     addiu block, block, TriangleBlock.SIZE
.endscope

find_factors:
.scope
    .reg sizes = v16, area_high = v20, area_low = v21, correction = v20, boost = v13, rest = v27
    .schedule
        ; A running sum gives each drawn triangle the next slot of OUTPUT.
        ctc2 drawn, vcc
        lqv sizes, EACH_SIZE - DATA(data)
        vmrg sizes, sizes, ZERO
        sqv sizes, SIZES - DATA(data)
        li r8, OUTPUT + TRIANGLE_BIAS
        .for lane in 1..8
            lhu r(8 + lane), SIZES - DATA + 2 * (lane - 1)(data)
            addu r(8 + lane), r(8 + lane), r(7 + lane)
        .endfor
        lhu size, SIZES - DATA + 2 * 7(data)
        addu size, size, r15
        addiu last_slot, size, -TRIANGLE_SIZE
        subu size, size, r8

        order y1, x1, record1, y2, x2, record2, v0, v1, v2, v3, v4, v5
        vsub major_dx, x3, x1
        vsub major_dy, y3, y1
        vsub upper_dx, x2, x1
        vsub upper_dy, y2, y1
        vsub lower_dx, x3, x2
        vsub lower_dy, y3, y2
        reciprocal major_x, major_x_fraction, major_dy

        ; Twice the area, in sixteenths of a pixel. It is positive if the major edge is on the left.
        vmulf second_in_y, major_dx, MINUS_HALF
        vmulf third_in_y, upper_dx, HALF
        vmudh _, third_in_y, major_dy
        vmadh opcode, second_in_y, upper_dy
        vsar area_high, high
        vsar area_low, mid

        ; An estimate of 2^31 / area, and a Newton step for it, which is a half if it is exact.
        vrcph inverse_whole[0], area_high[0]
        .for lane in 0..8
            vrcpl inverse_fraction[lane], area_low[lane]
            vrcph inverse_whole[lane], area_high[(lane + 1) % 8]
        .endfor
        vmudh _, area_high, inverse_whole
        vmadl _, area_low, inverse_fraction
        vmadm _, area_high, inverse_fraction
        vmadn correction, area_low, inverse_whole
        vnor correction, correction, correction

        ; Gradients need 2^34 / area. That would overflow for a small triangle and 2^31 / area
        ; is too coarse for a large one, so the missing 8 goes to whichever factor has room.
        vabs boost, opcode, opcode
        vge _, boost, QUARTER
        vmrg boost, ONES, EIGHT
        lqv rest, EACH_SIXTEEN - DATA(data)
        vmrg rest, rest, TWO
        vmudn inverse_fraction, inverse_fraction, rest
        vmadh inverse_whole, inverse_whole, rest
        vmudl _, inverse_fraction, correction
        vmadm inverse_whole, inverse_whole, correction
        vmadn inverse_fraction, ONES, ZERO
        vmudh second_in_x, major_dy, boost
        vsub third_in_x, y1, y2
        vmudh third_in_x, third_in_x, boost
        vmudh second_in_y, second_in_y, boost
        vmudh third_in_y, third_in_y, boost
        vmudn lead, y1, QUARTER
        vmudn back_fraction, lead, MINUS_ONE
        vmadh back_whole, ONES, ZERO
        transpose 0

        slope major_dx, major_dy, major_x, major_x_fraction
        edge_start major_x, major_x_fraction, major_dx, major_dy
        reciprocal upper_x, upper_x_fraction, upper_dy
    .endschedule
.endscope

    ; The last block's commands must leave OUTPUT first.
    wait_for_dma_here

store_edges:
.scope
    name_gradient_registers
    .reg zeros = v27
    .schedule
        mtc0 ring, dp_end
        .for lane in 0..8
            ssv record2[lane], CORNER_RECORDS + 2(r(8 + lane))
            ssv record3[lane], CORNER_RECORDS + 4(r(8 + lane))
            .barrier
        .endfor
        store_rows 0, FACTORS
        load_corners 0

        slope upper_dx, upper_dy, upper_x, upper_x_fraction
        edge_start upper_x, upper_x_fraction, upper_dx, upper_dy
        transpose 16
        store_rows 16, EDGES + 16

        reciprocal v27, lower_x_fraction, lower_dy
        slope lower_dx, lower_dy, v27, lower_x_fraction
        vabs opcode, opcode, HALF_LEFT_BIT
        vadd opcode, opcode, MEAN_OPCODE
        vmudm lower_x, x2, EIGHTH
        vmadn lower_x_fraction, ONES, ZERO

        find_gradients 0, per_x, per_x_fraction, per_y, per_y_fraction
        transpose 8
        store_rows 8, EDGES
        vxor zeros, ONES, ONES
        ; For `store_gradient`.
        veq _, POWERS, POWERS[7]
    .endschedule

; Each pass stores one triangle while it works on the next. The last works on rubbish.
.triangle:
    .schedule
        store_gradients
        load_corners TRIANGLE_SIZE
        find_gradients TRIANGLE_SIZE, v8, v9, v10, v11
    .endschedule
    bne slot, last_slot, .triangle
     addiu slot, slot, TRIANGLE_SIZE
.endscope

; What `emit` does, but DMA is known to be idle.
send_block:
    subu temp, ring_end, ring
    subu temp, temp, size
    or temp, temp, held
    bltz temp, hold_block
     li dmem, OUTPUT
    mtc0 dmem, dma_dmem
    mtc0 ring, dma_rdram
    addiu temp, size, -1
    addu ring, ring, size
    b next_block
     mtc0 temp, dma_write

; The ring's half is full, or these are cards, which have only one block.
hold_block:
    bgez held, emit_from
     li ra, next_block
return_by_link:
    jr link
     nop
.endscope
