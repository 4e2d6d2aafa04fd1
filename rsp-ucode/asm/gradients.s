; How a triangle's attributes change across it, with an attribute in each lane. triangles.s runs these.

; Until its gradients are stored, a triangle's slot holds a row of factors and its corners' records.
; The factors are two weights for x, two for y, 1/area as whole and fraction, and how far below the
; top of its scan line the first corner is. Then comes that corner's record.
.const FACTORS = SHADE
.const CORNER_RECORDS = FACTORS + 14

.macro name_gradient_registers
    .reg slot = r8, first_record = r1, second_record = r2, third_record = r3
    .reg factors = v0, first = v1, second = v2, third = v3, major_slope = v24
    .reg per_x = v4, per_x_fraction = v5, per_y = v6, per_y_fraction = v7
    .reg per_line = v25, per_line_fraction = v26
.endmacro

; The differences along two edges, weighted by the factors from `lane` on.
.macro weigh out_high, out_low, lane
    vmudh _, second, factors[lane]
    vmadh _, third, factors[lane + 1]
    vsar out_high, high
    vsar out_low, mid
.endmacro

.macro over_area whole, fraction, in_high, in_low
    vmudl _, in_low, factors[5]
    vmadm _, in_high, factors[5]
    vmadn fraction, in_low, factors[4]
    vmadh whole, in_high, factors[4]
.endmacro

.macro load_corners offset
    lhu first_record, offset + CORNER_RECORDS(slot)
    lhu second_record, offset + CORNER_RECORDS + 2(slot)
    lhu third_record, offset + CORNER_RECORDS + 4(slot)
    lqv first, RECORDS(first_record)
    lqv second, RECORDS(second_record)
    lqv third, RECORDS(third_record)
    lqv factors, offset + FACTORS(slot)
.endmacro

; For the triangle `offset` bytes after `slot`, whose corners are loaded.
.macro find_gradients offset, x_high, x_low, y_high, y_low
    llv major_slope, offset + EDGES + 20(slot)
    vsub second, second, first
    vsub third, third, first
    weigh x_high, x_low, 0
    weigh y_high, y_low, 2
    over_area per_x, per_x_fraction, x_high, x_low
    over_area per_y, per_y_fraction, y_high, y_low
    vmadl _, per_x_fraction, major_slope[1]
    vmadm _, per_x, major_slope[1]
    vmadn per_line_fraction, per_x_fraction, major_slope[0]
    vmadh per_line, per_x, major_slope[0]
.endmacro

; Colour is in the first four lanes, texture in the next three and depth in the last.
.macro store_attributes whole, fraction, offset
    sdv whole[0], SHADE + offset(slot)
    sdv fraction[0], SHADE + offset + 16(slot)
    sdv whole[4], TEXTURE + offset(slot)
    sdv fraction[4], TEXTURE + offset + 16(slot)
.endmacro

; Stores are what limits the loop, so a merge saves one. VCC must have only the last lane.
.macro store_gradient whole, fraction, offset, depth_offset, depth
    store_attributes whole, fraction, offset
    vmrg depth, fraction, whole[7]
    slv depth[6], DEPTH + depth_offset(slot)
.endmacro

; Stores what `find_gradients` found, and the start, in `slot`. It needs `zeros`.
.macro store_gradients
    .reg lead_whole = v12, lead_fraction = v13, top = v14, start = v15, start_fraction = v16
    ; The RDP starts at the top of the first corner's scan line.
    vor top, first, first
    vmudl _, per_line_fraction, factors[6]
    vmadm lead_whole, per_line, factors[6]
    vmadn lead_fraction, ONES, ZERO
    vsubc start_fraction, zeros, lead_fraction
    vsub start, top, lead_whole
    store_gradient per_x, per_x_fraction, 8, 4, v17
    store_gradient per_y, per_y_fraction, 40, 12, v18
    store_gradient per_line, per_line_fraction, 32, 8, v19
    store_attributes start, start_fraction, 0
    ssv start[7], DEPTH(slot)
    ssv start_fraction[7], DEPTH + 2(slot)
.endmacro
