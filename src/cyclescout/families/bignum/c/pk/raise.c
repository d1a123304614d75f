#include "pk/pk.h"

CS_ROUTINE void cs_pk_raise(cs_limb *memory, const cs_pk_key *key, const cs_ring_method *method,
                            const cs_power_method *power)
{
    CS_TRACE((), ());
    cs_ring ring;
    cs_limb *scratch = cs_ring_open(&ring, method, key->modulus, memory);
    method->enter(memory, &ring, scratch);
    power->power(memory, key->exponent, power, &ring, scratch);
    method->leave(memory, &ring, scratch);
}
