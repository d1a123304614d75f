/* UMAAL on whole blocks. The streamed operand waits in the FPU's registers, which leaves room for a sixth row. */
#define CS_KERNEL(routine) cs_fpu32_r32u32_##routine

#include "kernels/blocks_fpu.h"

#include "kernels/blocks.h"
