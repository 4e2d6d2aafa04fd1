; Runs a list of commands, and loads the overlays that they need.

; The CPU's signals in the status: it wants a block of sound, and it is waiting for that.
.const MIX_WANTED = 1 << 7, MIX_AWAITED = 1 << 8
; Written to the status.
.const CLEAR_MIX_WANTED = 1 << 9, INTERRUPT = 1 << 4

start_list:
    ; Consoles have misbehaved in the first cycles after a halt. The cause is unknown.
    nop
    nop
    li data, DATA
    lw cursor, JOB + Job.list
    sw zero, JOB + Job.ended
    sw zero, LAST_PACKAGE
    jal begin_half
     lw ring, JOB + Job.ring

; Every handler ends here. A handler starts with its payload in place and DMA idle.
next_command:
.scope
    .reg handler = r8
    move rdram, cursor
    li dmem, COMMAND
    jal read_rdram
     li size, Command.SIZE
    lbu handler, COMMAND + Command.op
    mfc0 temp, sp_status
    mtc0 ring, dp_end
    sll handler, handler, HANDLER_SHIFT
    lw other, HANDLERS + 4(handler)
    andi temp, temp, MIX_WANTED
    bnez temp, cut_in
     lw temp, LOADED_LARGE
    ; Most commands need no overlay, or the two that are there.
    beqz other, .ready
     addiu cursor, cursor, Command.SIZE
    beq other, temp, .ready
     srl other, other, 16
    jal require_overlay
     nop
    jal require_overlay
     lhu other, HANDLERS + 6(handler)
.ready:
    lhu dmem, HANDLERS + 2(handler)
    lhu ra, HANDLERS(handler)
    lhu size, COMMAND + Command.size
    beqz dmem, return
     lqv ONES, EACH_ONE - DATA(data)
    move rdram, cursor
    addu cursor, cursor, size
.endscope

; Copies `size` bytes from `rdram` to `dmem`, and waits for them.
read_rdram:
    mfc0 temp, dma_full
    bnez temp, read_rdram
     addiu temp, size, -1
    mtc0 dmem, dma_dmem
    mtc0 rdram, dma_rdram
    mtc0 temp, dma_read

wait_for_dma:
    mfc0 temp, dma_busy
    bnez temp, wait_for_dma
     nop
return:
    jr ra
     nop

; Starts to copy `size` bytes from `dmem` to `rdram`.
write_rdram:
    mfc0 temp, dma_full
    bnez temp, write_rdram
     addiu temp, size, -1
    mtc0 dmem, dma_dmem
    mtc0 rdram, dma_rdram
    jr ra
     mtc0 temp, dma_write

; Makes sure that the overlay at `other`, if there is one, is in IMEM.
require_overlay:
.scope
    .reg slot = r9
    beqz other, return
     lhu slot, 0(other)
    lw rdram, JOB + Job.code
    lhu dmem, 2(other)
    lhu temp, 0(slot)
    lhu size, 4(other)
    beq temp, other, return
     lhu temp, 6(other)
    sh zero, LOADED_SMALL
    sh other, 0(slot)
    b read_rdram
     addu rdram, rdram, temp
.endscope

skip:
    b next_command
     addu cursor, cursor, size

; An address that the commands are too short for is added to, but not sent.
pass_on_material:
    lw rdram, COMMAND + Command.address
    jal read_rdram
     li dmem, OUTPUT
    lw temp, OUTPUT + TEXTURE_ADDRESS
    lw other, OUTPUT + PALETTE_ADDRESS
    addu temp, temp, rdram
    addu other, other, rdram
    sw temp, OUTPUT + TEXTURE_ADDRESS
    sw other, OUTPUT + PALETTE_ADDRESS

pass_on:
    ; These commands may load a texture of their own.
    sw zero, LAST_PACKAGE
    b emit
     li ra, next_command

end_list:
    sw data, JOB + Job.ended
    b halt
     li ra, start_list

; Tells the CPU what has been emitted, and waits until it lets the RSP go on.
halt:
    addiu temp, ring_end, -RING_HALF_BYTES
    sw temp, JOB + Job.emitted
    sw ring, JOB + Job.emitted + 4
stop:
    break
    nop
    nop
    jr ra
     nop

; Where the CPU starts the RSP for sound when no list is running.
mix_alone:
    nop
    nop
    li data, DATA
    b call_mixer
     li after_mixing, stop
cut_in:
    li after_mixing, next_command
call_mixer:
    li ra, mix
    b require_overlay
     li other, MIXER
