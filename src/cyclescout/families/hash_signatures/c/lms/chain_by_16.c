#include "lms/chain_fused.h"

FUSED_CHAIN(cs_lms_chain_by_16, 1)
