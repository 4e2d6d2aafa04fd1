; Takes vertices from clip space to what the RDP interpolates, eight at a time.

; What `project` takes. Its callers name these too.
.macro name_vertex_registers
    .reg source = r8, record = r9, screen = r10
    .reg SMALL = v31, LARGE = v30
    .reg x_whole = v8, x_fraction = v9, y_whole = v10, y_fraction = v11, w_whole = v12, w_fraction = v13
    ; The whole part of w but at least 1, and TOO_NEAR where it was less.
    .reg divisor = v14, near = v15, TOO_NEAR = v31[4]
    ; The first half of a Shading; and its fog and alpha, with the guard band's limit in the last lane.
    .reg lights = v24, air = v25
    .reg zeros = v26
    ; The largest 1/w of a vertex that is not clipped.
    .reg nearest = v27
.endmacro

.macro begin_vertices lights_address, guard
    lqv SMALL, VERTEX_CONSTANTS - DATA(data)
    lqv LARGE, VERTEX_CONSTANTS + 16 - DATA(data)
    lqv lights, lights_address - DATA(data)
    ldv air, SHADING + Shading.fog_start - DATA(data)
    vxor zeros, ONES, ONES
    vxor nearest, ONES, ONES
    li temp, guard
    mtc2 temp, air[7]
    li source, SOURCE
    li record, RECORDS
    li screen, SCREEN
    li other, 0
.endmacro

.macro load_positions
    .for axis in 0..3
        lqv v(axis), VertexBlock.position + 16 * axis(source)
    .endfor
.endmacro

.scope
name_vertex_registers
.reg ZERO = v31[0], TWO = v31[1], FOUR = v31[2], EIGHT = v31[3]
.reg THIRTY_TWO = v31[5], NEAR_EDGE = v31[6], FAR_EDGE = v31[7]
.reg X_SCALE = v30[0], Y_SCALE = v30[1], X_CENTRE = v30[2], KIBI = v30[3]
.reg MINUS_TWO = v30[4], FARTHEST = v30[5], OPAQUE = v30[6], BRIGHTEST = v30[7]
; 2^30 / w.
.reg inverse_high = v16, inverse_low = v17
.reg screen_x = v18, screen_y = v19

; These rows wait for `shade` where the position and the texture were.
.const INVERSE = VertexBlock.position, LIT = INVERSE + 2 * 16
.assert LIT + 3 * 16 <= VertexBlock.colour, "lit colours overwrite the alpha"

; The bit for each side of the screen that `place` is beyond.
.macro sides out, place, before, after
    vge _, place, NEAR_EDGE
    vmrg out, zeros, before
    vlt _, place, FAR_EDGE
    vmrg out, out, after
.endmacro

; A block's places are stored during the work that follows it. Before the first, rubbish is.
.macro store_places
    .for lane in 0..8
        ssv screen_x[lane], 4 * (lane - LANES)(screen)
        ssv screen_y[lane], 4 * (lane - LANES) + 2(screen)
    .endfor
.endmacro

; Places and lights one block, and has `transform_block` make the next if there is one.
; It leaves `other` not zero if a vertex is too near or beyond the guard band.
.align 8
project:
.scope
    .reg facing = v3, estimate = v6, correction = v7, x = v6, y = v7
    .reg x_sides = v8, y_sides = v9, reach = v10, y_reach = v11, clipped = v12, kept = v13
    .schedule
        store_places
        .for row in 0..6
            sqv v(8 + row), 16 * row(record)
        .endfor

        invert divisor, w_fraction, estimate, correction, inverse_low
        sqv inverse_high, INVERSE(source)
        sqv inverse_low, INVERSE + 16(source)

        ; Light is here to fill the reciprocal's stalls. The sun is in the matrix's spare lanes.
        .for axis in 0..3
            lpv v(axis), VertexBlock.normal + 8 * axis(source)
        .endfor
        vmulf _, v0, v21[4]
        vmacf _, v1, v21[5]
        vmacf facing, v2, v21[6]
        vge facing, facing, ZERO
        .for channel in 0..3
            vmudh _, ONES, lights[channel]
            vmacf v(channel), facing, lights[4 + channel]
            vlt v(channel), v(channel), BRIGHTEST
        .endfor
        .for channel in 0..3
            lpv v(5 - channel), VertexBlock.colour + 8 * channel(source)
            vmudl v(5 - channel), v(5 - channel), v(channel)
            sqv v(5 - channel), LIT + 16 * channel(source)
        .endfor

        divide x, x_whole, x_fraction
        divide y, y_whole, y_fraction
        sides x_sides, x, ONES, TWO
        sides y_sides, y, FOUR, EIGHT

        vabs reach, x, x
        vabs y_reach, y, y
        vge reach, reach, near
        vge reach, reach, y_reach
        vge _, reach, air[7]
        cfc2 temp, vcc
        or other, other, temp
        vmrg clipped, ONES, ZERO
        vmrg kept, zeros, inverse_high
        vge nearest, nearest, kept

        vmulf screen_x, x, X_SCALE
        vmudh _, screen_x, TWO
        vmadh _, ONES, X_CENTRE
        vmadh screen_x, clipped, ONES
        ; Wrapping keeps the bits of a clipped vertex whole, where clamping would set them all.
        vmulf screen_y, y, Y_SCALE
        vmudn _, screen_y, THIRTY_TWO
        vmadn _, near, ONES
        vmadn _, x_sides, ONES
        vmadn screen_y, y_sides, ONES

        addiu record, record, RECORD_BLOCK
        addiu source, source, VertexBlock.SIZE
        load_positions
    .endschedule
    bne record, records_end, transform_block
     addiu screen, screen, 4 * LANES
    jr ra
     nop
.endscope

; Turns RECORDS into one row for each vertex, and runs on into `draw_triangles`.
; It needs `screen` and the vector registers as `project` left them.
shade:
.scope
    .reg alpha = v8, s = v9, t = v10, w = v11, depth = v14, fog = v15
    .reg scale_whole = v22, scale_fraction = v23

    ; What takes longest is begun a block ahead.
    .macro look_ahead
        .assert FOG_STEPS == 32, "fog is measured in other steps"
        lqv inverse_high, INVERSE(source)
        lqv inverse_low, INVERSE + 16(source)
        lqv w_whole, 4 * 16(record)
        lqv w_fraction, 5 * 16(record)
        vmudn _, w_fraction, THIRTY_TWO
        vmadh fog, w_whole, THIRTY_TWO
        vsub fog, fog, air[0]
        vge fog, fog, ZERO
    .endmacro

    .schedule
        store_places
        ; The RDP divides by only the whole part of W, so the cluster's nearest vertex gets almost
        ; the largest W there is. The margin of a 64th covers the reciprocal's error.
        vge nearest, nearest, nearest[1q]
        vge nearest, nearest, nearest[2h]
        vge nearest, nearest, nearest[4]
        vmudh _, ONES, ONES
        vmadh _, nearest, ONES
        vmadm nearest, nearest, KIBI
        vrcp scale_fraction[0], nearest[0]
        vrcph scale_whole[0], nearest[0]
        li source, SOURCE
        li record, RECORDS
        look_ahead
    .endschedule
.block:
    .schedule
        vmudm _, inverse_high, scale_fraction[0]
        vmadn _, inverse_low, scale_whole[0]
        vmadh w, inverse_high, scale_whole[0]
        lqv s, 6 * 16(record)
        lqv t, 7 * 16(record)
        vmulf s, s, w
        vmulf t, t, w
        find_depth depth

        lpv alpha, VertexBlock.colour + 8 * 3(source)
        vmudn _, alpha, air[3]
        vmadh _, fog, air[1]
        vmadm alpha, fog, air[2]
        vlt alpha, alpha, OPAQUE

        ; Each row is loaded as a diagonal. That gives each vertex a register, turned by its number.
        .for channel in 0..3
            ltv v0[(8 - channel) % 8], LIT + 16 * channel(source)
        .endfor
        .macro turn row, field
            sqv row, SCRATCH - DATA + 16 * (field - 3)(data)
            ltv v0[8 - field], SCRATCH - DATA + 16 * (field - 3)(data)
        .endmacro
        turn alpha, 3
        turn s, 4
        turn t, 5
        turn w, 6
        turn depth, 7

        addiu source, source, VertexBlock.SIZE
        addiu record, record, RECORD_BLOCK
        look_ahead
        .for lane in 0..7
            sqv v(lane)[lane], RECORD_SIZE * (lane - LANES)(record)
        .endfor
    .endschedule
    bne record, records_end, .block
     sqv v7[7], -RECORD_SIZE(record)
.endscope
.endscope
