/* What the assembly for Arm shares. That named `thumb` uses only what the Cortex-M0 has, and runs on any Cortex-M. */
#ifndef CS_THUMB_H
#define CS_THUMB_H

#if defined(__GNUC__) && defined(__thumb__)
#define CS_THUMB_ASSEMBLY

#if defined(__thumb2__) && defined(__ARM_FEATURE_DSP)
#define CS_UMAAL_ASSEMBLY
#endif

/* A variable in a named register. Its value must not come from a call, which would overwrite the others. */
#define CS_REGISTER(type, name, in, value) register type name __asm__(#in) = (value)

/* Only r0 to r7 can compute. r7 may be the frame pointer, so it is saved here rather than named as clobbered. */
#define CS_THUMB(body) ".syntax unified\n mov ip, r7\n" body "mov r7, ip\n"
#define CS_THUMB_CLOBBERS "r4", "r5", "r6", "ip", "cc", "memory"

#define CS_TEXT(value) CS_TEXT_OF(value)
#define CS_TEXT_OF(value) #value
#endif

#endif
