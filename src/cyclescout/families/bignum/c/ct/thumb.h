/*
 * What the assembly for Arm shares. That named `thumb` uses only what the Cortex-M0 has, and runs on any Cortex-M.
 *
 * None of it names r7 or r9 to the compiler: r7 may be the frame pointer, and r9 may belong to the platform.
 */
#ifndef CS_THUMB_H
#define CS_THUMB_H

#if defined(__GNUC__) && defined(__thumb__)
#define CS_THUMB_ASSEMBLY

#if defined(__thumb2__) && defined(__ARM_FEATURE_DSP)
#define CS_UMAAL_ASSEMBLY
#endif

/* A variable in a named register. Its value must not come from a call, which would overwrite the others. */
#define CS_REGISTER(type, name, in, value) register type name __asm__(#in) = (value)

/* Only r0 to r7 can compute. r7 waits in ip meanwhile. */
#define CS_THUMB(body) ".syntax unified\n mov ip, r7\n" body "mov r7, ip\n"
#define CS_THUMB_CLOBBERS "r4", "r5", "r6", "ip", "cc", "memory"

/*
 * To know how far a branch goes, compilers count four bytes for each line of assembly, and do not see through .rept.
 * So the preprocessor repeats the text. Instructions of two bytes leave room for one `.rept 2`.
 */
#define CS_REPEAT(times, text) CS_REPEAT_BY(times, text)
#define CS_REPEAT_BY(times, text) CS_REPEAT_##times(text)
#define CS_REPEAT_1(text) text
#define CS_REPEAT_2(text) text text
#define CS_REPEAT_4(text) text text text text
#define CS_REPEAT_NARROW(times, text) CS_REPEAT_NARROW_BY(times, text)
#define CS_REPEAT_NARROW_BY(times, text) CS_REPEAT_NARROW_##times(text)
#define CS_REPEAT_NARROW_1(text) text
#define CS_REPEAT_NARROW_4(text) ".rept 2\n" text text ".endr\n"

#define CS_TEXT(value) CS_TEXT_OF(value)
#define CS_TEXT_OF(value) #value
#endif

#endif
