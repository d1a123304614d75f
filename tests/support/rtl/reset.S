/* Stands at address 0. It calls the function that the request names, between two marks. */
#define DEVICES 0x20000000
#define MARK 8(s0)
#define FINISH 12(s0)
#define TRAP 16(s0)
#define REQUEST 0x400 /* eight arguments, the function, the stack pointer and the global pointer */

    .option arch, +zicsr
    .option norelax
    .text
    csrr t0, mepc /* Ibex takes its exceptions here */
    li s0, DEVICES
    sw t0, TRAP

    .org 0x80
    li s0, DEVICES
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    lw a\number, REQUEST + 4 * \number(zero)
    .endr
    lw t1, REQUEST + 32(zero)
    lw sp, REQUEST + 36(zero)
    lw gp, REQUEST + 40(zero)

    /* The first two marks time a mark and a call alone, which the last two must not count. */
    lla t0, 1f
    sw zero, MARK
    jalr t0
1:  sw zero, MARK
    nop
    sw zero, MARK
    jalr t1
    sw zero, MARK
    sw a0, REQUEST(zero)
    sw zero, FINISH
2:  j 2b
