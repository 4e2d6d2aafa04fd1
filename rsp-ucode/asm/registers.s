; Registers that more than one routine knows.

; Any call may change these.
.reg temp = r1, other = r2
.reg dmem = r3, rdram = r4, size = r5   ; the operands of a DMA
.reg link = r6                          ; where a routine that calls others returns to
; So may r8 to r15, and every vector register but ONES.

; These last as long as the list.
.reg cursor = r16                       ; the next command, in RDRAM
.reg ring = r17, ring_end = r18         ; the free part of the ring's current half
.reg data = r19                         ; DATA, since vector loads reach only 1 KiB from their base

; These describe the cluster being drawn.
.reg records_end = r7                   ; the end of its part of RECORDS
.reg first_block = r20, blocks_end = r21 ; its triangle blocks
.reg block = r22                        ; the next of them
.reg masks = r23                        ; that block's byte of CLIP_MASKS
.reg to_clip = r24                      ; all those bytes, ORed
.reg held = r30                         ; -1 to leave the commands in OUTPUT, 0 to send them
; r25 is for triangles.s, and r26 to r29 are the clipper's.

; The clipper may have these: it runs last.
.reg stride = r26, run_end = r27        ; the size of a command in RUN, and the end of the last

.reg after_mixing = r30                 ; where the mixer goes on. It may have r20 to r29.

.reg ONES = v28                         ; 1 in each lane
.discard v29
