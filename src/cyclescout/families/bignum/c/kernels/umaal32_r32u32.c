/* UMAAL on whole blocks, with up to five rows to a pass. */
#define CS_KERNEL(routine) cs_umaal32_r32u32_##routine
#define CS_OWN_SELECT

#include "kernels/blocks_umaal.h"

#include "kernels/blocks.h"
