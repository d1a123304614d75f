/* Every class of instruction, straight after a load that it needs and one that it does not. The library never divides. */
    .macro after_loads instruction:vararg
    lw t0, 0(a0)
    \instruction
    lw t3, 4(a0)
    \instruction
    add a1, a1, t2
    .endm

    .global cs_every_class
cs_every_class:
    li a1, 0
    li t1, 7
    .irp name, add, sub, xor, sltu, sll, sra
    after_loads \name t2, t0, t1
    .endr
#ifdef __riscv_mul
    .irp name, mul, mulh, mulhu, mulhsu, div, divu, rem, remu
    after_loads \name t2, t0, t1
    .endr
#endif
    after_loads sh t0, 8(a0)
    after_loads lbu t2, 9(a0)
    after_loads beq t0, t1, 1f
    lw t0, 0(a0)
    bne t0, t1, 1f
    nop
1:  j 2f
    nop
2:  mv a0, a1
    ret
