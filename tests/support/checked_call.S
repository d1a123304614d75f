/* checked_call(a, b, c, d, e, f, function) calls the function, and traps if a register that it must keep has changed. */
    .text
    .global checked_call
    .type checked_call, %function
#ifdef __arm__
    .syntax unified
    .thumb_func
checked_call:
    push {r4, lr}
    ldr r4, [sp, #8]
    ldr r5, [sp, #12]
    ldr r6, [sp, #16]
    mov ip, r6
    push {r4, r5}
    .irp n, 11, 10, 9, 8, 7, 6, 5, 4
    movs r4, #100 + \n
    mov r\n, r4
    .endr
    blx ip
    .irp n, 11, 10, 9, 8, 7, 6, 5, 4
    mov r1, r\n
    cmp r1, #100 + \n
    bne 1f
    .endr
    add sp, #8
    pop {r4, pc}
1:  udf #0
#elif __riscv_xlen == 32
checked_call:
    addi sp, sp, -16
    sw ra, 0(sp)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    li s\n, 100 + \n
    .endr
    jalr a6
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    addi a1, s\n, -100 - \n
    bnez a1, 1f
    .endr
    lw ra, 0(sp)
    addi sp, sp, 16
    ret
1:  unimp
#else
/* On RV64 the compiler chooses every register. */
checked_call:
    jr a6
#endif
    .size checked_call, . - checked_call
