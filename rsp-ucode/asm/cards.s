; Draws up to four cards as one block of triangles, and puts each one's texture load before its two.

.scope
.const CARD_SIZE = Command.SIZE + Card.SIZE
.assert RUN_BYTES == LANES / 2 * CARD_SIZE, "a run of cards is one block of triangles"

draw_cards:
    jal read_run
     nop

; Two cards make a block of vertices. An odd one out stands in for its partner.
expand_cards:
.scope
    .reg corner = v0, across = v1, down = v2, texture = v3, colour = v4, right = v5, below = v6
    .reg left_card = r8, right_card = r9, source = r10, lanes = r11, scratch = r12
    lqv right, ODD_LANES - DATA(data)
    lqv below, ODD_PAIRS - DATA(data)
    li left_card, RUN
    li source, SOURCE
    li records_end, RECORDS
    li scratch, SCRATCH
    li lanes, 0
.pair:
    addiu right_card, left_card, CARD_SIZE
    sll lanes, lanes, 2
    beq right_card, run_end, .odd
     ori lanes, lanes, 3
    sll lanes, lanes, 2
    b .expand
     ori lanes, lanes, 3
.odd:
    move right_card, left_card
.expand:
    .schedule
        .for half in 0..2
            ldv corner[4 * half], Command.SIZE + Card.corner(r(8 + half))
            ldv across[4 * half], Command.SIZE + Card.across(r(8 + half))
            ldv down[4 * half], Command.SIZE + Card.down(r(8 + half))
            ldv texture[4 * half], Command.SIZE + Card.texture(r(8 + half))
            lw r(13 + half), Command.SIZE + Card.colour(r(8 + half))
            sw r(13 + half), 4 * half(scratch)
        .endfor
        lpv colour, 0(scratch)
        .macro position axis, corner_part, across_part, down_part
            vmudn _, ONES, corner_part
            vmadn _, right, across_part
            vmadn v(8 + axis), below, down_part
            sqv v(8 + axis), VertexBlock.position + 16 * axis(source)
        .endmacro
        position 0, corner[0h], across[0h], down[0h]
        position 1, corner[1h], across[1h], down[1h]
        position 2, corner[2h], across[2h], down[2h]
        vmudn _, ONES, texture[0h]
        vmadn v11, right, texture[2h]
        vmudn _, ONES, texture[1h]
        vmadn v12, below, texture[3h]
        sqv v11, VertexBlock.texture(source)
        sqv v12, VertexBlock.texture + 16(source)
        vmudh v16, ONES, colour[0h]
        vmudh v17, ONES, colour[1h]
        vmudh v18, ONES, colour[2h]
        vmudh v19, ONES, colour[3h]
        .for channel in 0..4
            spv v(16 + channel), VertexBlock.colour + 8 * channel(source)
        .endfor
        addiu left_card, right_card, CARD_SIZE
        addiu records_end, records_end, RECORD_BLOCK
    .endschedule
    bne left_card, run_end, .pair
     addiu source, source, VertexBlock.SIZE

    ; The triangles of cards that are not there have no area.
    .schedule
        li first_block, SOURCE - TriangleBlock.SIZE
        li blocks_end, SOURCE
        li temp, CARD_TRIANGLES
        ctc2 lanes, vcc
        vxor v3, ONES, ONES
        .for row in 0..3
            lpv v(row), 8 * row(temp)
            vmrg v(row), v(row), v3
            spv v(row), 8 * row(first_block)
        .endfor
    .endschedule
.endscope

    jal transform
     nop
    beqz other, send_cards
     li temp, RUN + CARD_SIZE
    ; The clipper draws last, when another card's texture would have been loaded. So go one by one.
    bne run_end, temp, expand_cards
     move run_end, temp
    pass_run
    lw rdram, RUN + Command.address
    b load_package
     li ra, spill_cluster

send_cards:
.scope
    .reg card = r10, sizes = r11, start = r12, second = r13
    ; If nothing is drawn, these stay.
    vxor v0, ONES, ONES
    li masks, CLIP_MASKS
    li held, -1
    move block, first_block
    jal shade
     sqv v0, SIZES - DATA(data)
    pass_run
    li card, RUN
    li sizes, SIZES
    li start, OUTPUT
.card:
    jal load_package
     lw rdram, Command.address(card)
    lhu size, 0(sizes)
    lhu second, 2(sizes)
    addiu card, card, CARD_SIZE
    addu size, size, second
    beqz size, .sent
     move dmem, start
    jal emit_from
     addu start, start, size
.sent:
    bne card, run_end, .card
     addiu sizes, sizes, 4
    b next_command
     nop
.endscope
.endscope
