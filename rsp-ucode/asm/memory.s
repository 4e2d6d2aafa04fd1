; DMEM. Only the part from DATA to CLIP_MASKS outlasts a command.

; A triangle command with shade, texture and depth, as offsets from its 64th byte:
; the stores of one lane reach only 128 bytes from their base.
.const TRIANGLE_SIZE = 176
.const TRIANGLE_BIAS = 64
.const EDGES = -64
.const SHADE = -32
.const TEXTURE = 32
.const DEPTH = 96

; A vertex is clipped beyond this x/w or y/w, in 16384ths. The clipper cuts at 16384, so
; it can never cut an edge that a neighbouring triangle draws whole.
.const GUARD = 16000
; Marks a vertex that is too near: it is beyond any guard band, and its low bits are its side.
.const NEAR_BITS = 0x7FE0 + 16

.data

; Each vertex's place on the screen, in quarter pixels. It comes first so that the bytes of a
; triangle block are addresses.
;     x * 2, plus 1 if the vertex must be clipped
;     y from the centre * 32, plus 1 left, 2 right, 4 above, 8 below, 16 too near
SCREEN:     .space MAX_VERTICES * TriangleBlock.INDEX_SCALE

; Before shading, eight rows to a block of vertices: x, y and w as whole and fraction, s and t.
; After it, one row to a vertex: red, green, blue, alpha, S, T, W and depth, as the RDP has them.
.const RECORD_SIZE = 16
.const RECORD_BLOCK = LANES * RECORD_SIZE
RECORDS:    .space MAX_VERTICES * RECORD_SIZE

; Cards and rectangles wait here, beyond the records of four cards.
.const RUN = RECORDS + 2 * RECORD_BLOCK

; A cluster arrives here in one piece, with its vertex blocks at SOURCE. Once they are shaded,
; the same bytes collect commands for the RDP.
            .space MAX_TRIANGLES / LANES * TriangleBlock.SIZE
SOURCE:
OUTPUT:     .space LANES * TRIANGLE_SIZE
.assert MAX_VERTICES / LANES * VertexBlock.SIZE <= LANES * TRIANGLE_SIZE, "vertices overflow OUTPUT"
.assert MAX_RDP_BYTES <= LANES * TRIANGLE_SIZE, "RDP commands overflow OUTPUT"

; Rows pass through here to be transposed.
SCRATCH:    .space 7 * 16

.align 16
DATA:
SHADING:    .space Shading.SIZE
TRANSFORM:  .space Transform.SIZE
COMMAND:    .space Command.SIZE
JOB:        .space Job.SIZE

.align 16
.macro each_lane value
    .for lane in 0..LANES
        .half value
    .endfor
.endmacro
EACH_ONE:   each_lane 1
EACH_SIXTEEN: each_lane 16
EACH_SIZE:  each_lane TRIANGLE_SIZE
ODD_LANES:  .half 0, 1, 0, 1, 0, 1, 0, 1
ODD_PAIRS:  .half 0, 0, 1, 1, 0, 0, 1, 1
UNLIT:      .half FULL_LIGHT, FULL_LIGHT, FULL_LIGHT, 0, 0, 0, 0, 0

; vertices.s and triangles.s name these lanes.
VERTEX_CONSTANTS:
            .half 0, 2, 4, 8, NEAR_BITS, 32, -8192, 8192
            .half SCREEN_WIDTH * 8, SCREEN_HEIGHT * 8, SCREEN_WIDTH * 4, 1024, -2, 32767, 255, FULL_LIGHT
TRIANGLE_CONSTANTS:
            .half 0, 2, 0x0800, 0x4000, 0x2000, 8, -0x4000, -8
            .half 31, -1, 0x40, SCREEN_HEIGHT * 2, 0x0F40, 0, 0, 0
; So do rectangles.s and particles.s.
RECTANGLE_CONSTANTS:
            .half 0, 2, 4, 32, 256, 512, 0x2000, 0x4000
            .half 0x8000, 255, -16, SCREEN_WIDTH, SCREEN_HEIGHT, 0x2400, 0x3A00, 0x2E00
PARTICLE_CONSTANTS:
            .half 32767, 25033, 19891, 28213, 25395, 7373, 257, -2
            .half SCREEN_WIDTH * 8, SCREEN_HEIGHT * 8, SCREEN_WIDTH * 2, SCREEN_HEIGHT * 2, -0x4000, 0, 0, 0
LANE_NUMBERS:
            .half 0, 1, 2, 3, 4, 5, 6, 7

.macro corners a, b, c, d, e, f
    .byte a * 4, b * 4, c * 4, d * 4, e * 4, f * 4, 0, 0
.endmacro
.assert TriangleBlock.INDEX_SCALE == 4, "a place on the screen has four bytes"
.macro cards first, second
    .for card in 0..4
        .byte (4 * card + first) * 4, (4 * card + second) * 4
    .endfor
.endmacro
CARD_TRIANGLES:
            cards 0, 1
            cards 2, 2
            cards 1, 3
FAN_TRIANGLES:
            corners 0, 0, 0, 0, 0, 0
            corners 1, 2, 3, 4, 5, 6
            corners 2, 3, 4, 5, 6, 7

; A point's distance inside a plane is w + (coordinate & keep ^ flip).
.const PLANE_SIZE = 8
.macro plane coordinate, keep, flip
    .half coordinate, keep
    .word flip
.endmacro
PLANES:     plane 0, 0, -0x10000
            plane 0, -1, 0
            plane 0, -1, -1
            plane 4, -1, 0
            plane 4, -1, -1
PLANES_END:

; The overlays in IMEM. Loading a large one forgets the small one.
LOADED_LARGE: .half 0
LOADED_SMALL: .half 0

; Sections lie end to end in RDRAM, in the order of main.s.
.macro overlay slot, start, end, offset
    .half slot, 0x1000 + start, end - start, offset
.endmacro
GRAPHICS:   overlay LOADED_LARGE, queue_end, graphics_end, queue_end
FRONT:      overlay LOADED_SMALL, graphics_end, front_end, graphics_end
CLIP:       overlay LOADED_SMALL, graphics_end, clip_end, front_end
FLAT:       overlay LOADED_LARGE, queue_end, flat_end, front_end + clip_end - graphics_end
MIXER:      overlay LOADED_LARGE, queue_end, mixer_end, front_end + clip_end - graphics_end + flat_end - queue_end

; For each Op: its handler, where its payload goes, and the overlays that it needs.
.const HANDLER_SHIFT = 3
.align 8
HANDLERS:
.macro handler op, code, payload, large, small
    .half code, payload, large, small
.handler_end:
    .assert .handler_end - HANDLERS == (op + 1) << HANDLER_SHIFT, "handlers are out of order"
.endmacro
            handler Op.End, end_list, 0, 0, 0
            handler Op.Rdp, pass_on, OUTPUT, 0, 0
            handler Op.Transform, next_command, TRANSFORM, 0, 0
            handler Op.Shading, next_command, SHADING, 0, 0
            handler Op.Cluster, draw_cluster, 0, GRAPHICS, FRONT
            handler Op.Skip, skip, 0, 0, 0
            handler Op.Load, load, 0, 0, 0
            handler Op.Card, draw_cards, 0, GRAPHICS, FRONT
            handler Op.Rectangle, draw_rectangles, 0, FLAT, 0
            handler Op.Particles, draw_particles, RECORDS, FLAT, 0
            handler Op.Material, pass_on_material, 0, 0, 0

; Where the package is that was loaded last, or zero; and its commands, on their way to the RDP.
LAST_PACKAGE: .word 0
.align 8
PACKAGE:    .space PACKAGE_HEAD

; For each triangle block, a bit for each triangle that awaits the clipper.
CLIP_MASKS: .space MAX_TRIANGLES / LANES

; The bytes that each triangle of a block has in OUTPUT.
.align 16
SIZES:      .space 2 * LANES

; Addresses wrap, so the end of DMEM takes the places of the block before the first.
.assert SIZES + 2 * LANES <= 0x1000 - LANES * TriangleBlock.INDEX_SCALE, "rubbish lands on data"
