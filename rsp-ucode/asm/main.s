; Diorama's microcode. docs/microcode.md explains the design.
;
; IMEM holds the queue, one large overlay, and one small overlay after that:
;
;     | queue | graphics | front or clip |
;     | queue | flat |
;     | queue | mixer |

.include "registers.s"
.include "memory.s"
.include "macros.s"

.code queue
.include "queue.s"
.include "ring.s"
.include "runs.s"
.align 8
queue_end:

.code graphics at queue_end
.include "vertices.s"
.include "gradients.s"
.include "triangles.s"
.align 8
graphics_end:

.code front at graphics_end
.include "front.s"
.include "cards.s"
.align 8
front_end:

.code clip at graphics_end
.include "clip.s"
.align 8
clip_end:

.code flat at queue_end
.include "rectangles.s"
.include "particles.s"
.align 8
flat_end:

.code mixer at queue_end
.include "mixer.s"
.align 8
mixer_end:
