#include "api/internal.h"

void cyclescout_store_barrett(cs_limb *stored, cs_ring *ring, cs_limb *scratch)
{
    cs_ring_barrett_prepare_computed(ring, scratch);
    cs_mp_copy(stored, ring->reciprocal, ring->limbs);
}
