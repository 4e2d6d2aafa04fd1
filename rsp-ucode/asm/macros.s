; What more than one overlay does.

; As `wait_for_dma`, without the call.
.macro wait_for_dma_here
.busy:
    mfc0 temp, dma_busy
    bnez temp, .busy
     nop
.endmacro

; Swaps lanes and registers among the eight that start at v(first), through SCRATCH.
; The RSP can only store and load diagonals, and the main one is in place already.
.macro transpose first
    .for diagonal in 1..8
        stv v(first)[diagonal], SCRATCH - DATA + 16 * (diagonal - 1)(data)
    .endfor
    .for diagonal in 1..8
        ltv v(first)[8 - diagonal], SCRATCH - DATA + 16 * (diagonal - 1)(data)
    .endfor
.endmacro

; One row of the matrix, from lane `first` of its registers, times the position.
.macro matrix_row whole, fraction, first, out
    vmudm _, ONES, fraction[first + 3]
    .for axis in 0..3
        vmadl _, v(axis), fraction[first + axis]
        .if axis < 2
            vmadn _, v(axis), whole[first + axis]
        .else
            vmadn v(8 + out + 1), v(axis), whole[first + axis]
        .endif
    .endfor
    vmadh v(8 + out), ONES, whole[first + 3]
.endmacro

; Loads the matrix into v20 to v23.
.macro load_matrix
    lqv v20, TRANSFORM + Transform.whole - DATA(data)
    lqv v21, TRANSFORM + Transform.whole + 16 - DATA(data)
    lqv v22, TRANSFORM + Transform.fraction - DATA(data)
    lqv v23, TRANSFORM + Transform.fraction + 16 - DATA(data)
.endmacro

; Takes positions in v0 to v2 to clip space: x, y and w, each as whole and fraction, in v8 to v13.
.macro apply_matrix
    matrix_row v21, v23, 0, 4
    matrix_row v20, v22, 0, 0
    matrix_row v20, v22, 4, 2
.endmacro

; Makes `inverse_high` and `inverse_low` 2^30 / w, for a w of at least 1.
; The hardware's reciprocal has nine good bits. One Newton step makes that fifteen.
.macro invert whole, fraction, estimate, correction, unread
    .for lane in 0..8
        vrcph unread[lane], whole[lane]
        vrcpl estimate[lane], fraction[lane]
    .endfor
    vmudm _, whole, estimate
    vmadl correction, fraction, estimate
    vnor correction, correction, correction
    vmudn inverse_low, correction, estimate
    vmudl inverse_high, correction, estimate
.endmacro

; coordinate / w, in 16384ths.
.macro divide out, whole, fraction
    vmudm _, whole, inverse_low
    vmadn _, fraction, inverse_high
    vmadh out, whole, inverse_high
.endmacro

; Depth is 1 - 1/w: nothing at the near plane, and full at no finite distance.
.macro find_depth out
    vmudn _, inverse_low, MINUS_TWO
    vmadh _, inverse_high, MINUS_TWO
    vmadh out, ONES, FARTHEST
.endmacro
